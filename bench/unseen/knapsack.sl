// Packs knapsacks by dynamic programming, and counts the ways to give change.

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

function max(a, b) {
  if (a > b) { return a; }
  return b;
}

function bestValue(items, capacity) {
  best = newArray(capacity + 1, 0);
  for (i = 0; i < length(items); i = i + 1) {
    item = items[i];
    for (room = capacity; room >= item.weight; room = room - 1) {
      best[room] = max(best[room], best[room - item.weight] + item.value);
    }
  }
  return best[capacity];
}

function addModulo(a, b) { return (a + b) % 1000003; }

function waysToPay(items, amount) {
  ways = newArray(amount + 1, 0);
  ways[0] = 1;
  for (i = 0; i < length(items); i = i + 1) {
    coin = items[i].weight;
    for (paid = coin; paid <= amount; paid = paid + 1) {
      ways[paid] = addModulo(ways[paid], ways[paid - coin]);
    }
  }
  return ways[amount];
}

function main() {
  random = newRandom();
  checksum = 0;
  for (trip = 0; trip < 20; trip = trip + 1) {
    items = [];
    for (i = 0; i < 50; i = i + 1) {
      item = new();
      item.weight = 10 + random:below(150);
      item.value = item.weight + random:below(60);
      push(items, item);
    }
    checksum = addModulo(checksum, bestValue(items, 2000) + waysToPay(items, 2000));
  }
  println("result " + checksum);
}
