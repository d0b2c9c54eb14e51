// Carves mazes by Kruskal's algorithm with a union-find forest, and walks them breadth first.

// A linear congruential generator.
Random = new();
Random.below = function (self, limit) {
  self.seed = self.seed * 48271 % 2147483647;
  return self.seed % limit;
};

function newRandom() {
  random = new(Random);
  random.seed = 1;
  return random;
}

function find(room) {
  while (room.leader != room) {
    room.leader = room.leader.leader;
    room = room.leader;
  }
  return room;
}

function unite(a, b) {
  a = find(a);
  b = find(b);
  if (a == b) { return false; }
  if (a.size < b.size) { return unite(b, a); }
  b.leader = a;
  a.size = a.size + b.size;
  return true;
}

function shuffle(items, random) {
  for (i = length(items) - 1; i > 0; i = i - 1) {
    j = random:below(i + 1);
    kept = items[i];
    items[i] = items[j];
    items[j] = kept;
  }
}

function each(items, action) {
  for (i = 0; i < length(items); i = i + 1) { action(items[i]); }
}

function carve(side, random) {
  rooms = [];
  walls = [];
  for (i = 0; i < side * side; i = i + 1) {
    room = new();
    room.leader = room;
    room.size = 1;
    room.doors = [];
    room.distance = -1;
    push(rooms, room);
    if (i % side > 0) { push(walls, [room, rooms[i - 1]]); }
    if (i >= side) { push(walls, [room, rooms[i - side]]); }
  }
  shuffle(walls, random);
  each(walls, function (wall) {
    if (unite(wall[0], wall[1])) {
      push(wall[0].doors, wall[1]);
      push(wall[1].doors, wall[0]);
    }
  });
  return rooms;
}

function farthest(start) {
  start.distance = 0;
  queue = [start];
  each(queue, function (room) {
    each(room.doors, function (next) {
      if (next.distance < 0) {
        next.distance = room.distance + 1;
        push(queue, next);
      }
    });
  });
  return pop(queue).distance;
}

function main() {
  random = newRandom();
  total = 0;
  for (maze = 0; maze < 25; maze = maze + 1) { total = total + farthest(carve(48, random)[0]); }
  println("result " + total);
}
