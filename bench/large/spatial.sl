// A world of moving bodies in a quadtree that lives through all the rounds. Each round moves some
// of them, replaces some, resolves collisions, and answers queries by region, distance and ray.
// The size is the number of bodies, so the live heap grows with it.

// Collections

List = new();
List.create = function (class) { return class:of([]); };

List.of = function (class, items) {
  self = new(class);
  self.items = items;
  return self;
};

List.generate = function (class, count, make) {
  self = class:create();
  for (i = 0; i < count; i = i + 1) { self:add(make(i)); }
  return self;
};

List.size = function (self) { return length(self.items); };
List.at = function (self, index) { return self.items[index]; };
List.put = function (self, index, item) { self.items[index] = item; };
List.add = function (self, item) { push(self.items, item); };
List.removeLast = function (self) { return pop(self.items); };

List.each = function (self, action) {
  for (i = 0; i < self:size(); i = i + 1) { action(self:at(i)); }
};

List.map = function (self, change) {
  results = List:create();
  self:each(function (item) { results:add(change(item)); });
  return results;
};

List.filter = function (self, test) {
  results = List:create();
  self:each(function (item) { if (test(item)) { results:add(item); } });
  return results;
};

List.fold = function (self, total, combine) {
  self:each(function (item) { total = combine(total, item); });
  return total;
};

// An insertion sort, since the lists are short.
List.sort = function (self, isBefore) {
  for (i = 1; i < self:size(); i = i + 1) {
    item = self:at(i);
    for (j = i; j > 0 && isBefore(item, self:at(j - 1)); j = j - 1) { self:put(j, self:at(j - 1)); }
    self:put(j, item);
  }
};

function min(a, b) {
  if (a < b) { return a; }
  return b;
}

function max(a, b) {
  if (a > b) { return a; }
  return b;
}

// Its period is long, so that no two bodies start at one point.
Random = new();

Random.create = function (class, seed) {
  self = new(class);
  self.seed = seed + 1;
  return self;
};

Random.below = function (self, limit) {
  self.seed = self.seed * 48271 % 2147483647;
  return self.seed % limit;
};

Random.pick = function (self, items) { return items:at(self:below(items:size())); };

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

// Geometry

Vector = new();

Vector.create = function (class, x, y) {
  self = new(class);
  self.x = x;
  self.y = y;
  return self;
};

Vector.plus = function (self, other) { return Vector:create(self.x + other.x, self.y + other.y); };
Vector.minus = function (self, other) { return Vector:create(self.x - other.x, self.y - other.y); };
Vector.times = function (self, factor) { return Vector:create(self.x * factor, self.y * factor); };
Vector.turned = function (self) { return Vector:create(-self.y, self.x); };
Vector.dot = function (self, other) { return self.x * other.x + self.y * other.y; };
Vector.norm = function (self) { return sqrt(self:dot(self)); };
Vector.distanceTo = function (self, other) { return self:minus(other):norm(); };

Vector.withNorm = function (self, wanted) {
  norm = self:norm();
  if (norm == 0.0) { return self; }
  return self:times(wanted / norm);
};

Vector.limited = function (self, most) {
  if (self:norm() > most) { return self:withNorm(most); }
  return self;
};

ZERO = Vector:create(0.0, 0.0);

function clamp(value, low, high) {
  return max(low, min(value, high));
}

// An integer for the checksum, which does not depend on how floats are printed.
function quantize(value) {
  return floor(abs(value) * 1024.0);
}

// A region says which points it contains, and which boxes may hold such points.
Region = new();
Region.create = function (class) { return new(class); };
Region.without = function (self, hole) { return Difference:create(self, hole); };
Region.within = function (self, other) { return Intersection:create(self, other); };

Box = new(Region);
Box.create = function (class, left, bottom, right, top) {
  self = Region.create(class);
  self.left = left;
  self.bottom = bottom;
  self.right = right;
  self.top = top;
  return self;
};

Box.width = function (self) { return self.right - self.left; };

Box.centre = function (self) {
  return Vector:create((self.left + self.right) * 0.5, (self.bottom + self.top) * 0.5);
};

Box.contains = function (self, point) {
  if (point.x < self.left || point.x >= self.right) { return false; }
  return point.y >= self.bottom && point.y < self.top;
};

Box.touches = function (self, box) {
  if (box.right < self.left || box.left > self.right) { return false; }
  return box.top >= self.bottom && box.bottom <= self.top;
};

Box.closestTo = function (self, point) {
  return Vector:create(clamp(point.x, self.left, self.right),
    clamp(point.y, self.bottom, self.top));
};

Box.distanceTo = function (self, point) { return self:closestTo(point):distanceTo(point); };

Box.quarters = function (self) {
  middle = self:centre();
  return List:of([
    Box:create(self.left, self.bottom, middle.x, middle.y),
    Box:create(middle.x, self.bottom, self.right, middle.y),
    Box:create(self.left, middle.y, middle.x, self.top),
    Box:create(middle.x, middle.y, self.right, self.top)
  ]);
};

function squareAround(point, reach) {
  return Box:create(point.x - reach, point.y - reach, point.x + reach, point.y + reach);
}

Circle = new(Region);
Circle.create = function (class, origin, radius) {
  self = Region.create(class);
  self.origin = origin;
  self.radius = radius;
  return self;
};

Circle.contains = function (self, point) { return point:distanceTo(self.origin) <= self.radius; };
Circle.touches = function (self, box) { return box:distanceTo(self.origin) <= self.radius; };

// The part of a circle that lies within 45 degrees of a direction.
Cone = new(Circle);
Cone.create = function (class, origin, radius, direction) {
  self = Circle.create(class, origin, radius);
  self.direction = direction:withNorm(1.0);
  return self;
};

Cone.contains = function (self, point) {
  offset = point:minus(self.origin);
  return Circle.contains(self, point) && offset:dot(self.direction) >= 0.7071 * offset:norm();
};

// The points near a line segment.
Corridor = new(Region);
Corridor.create = function (class, start, span, radius) {
  self = Region.create(class);
  self.start = start;
  self.span = span;
  self.radius = radius;
  return self;
};

Corridor.progress = function (self, point) {
  return clamp(point:minus(self.start):dot(self.span) / self.span:dot(self.span), 0.0, 1.0);
};

Corridor.distanceTo = function (self, point) {
  return self.start:plus(self.span:times(self:progress(point))):distanceTo(point);
};

Corridor.contains = function (self, point) { return self:distanceTo(point) <= self.radius; };

Corridor.touches = function (self, box) {
  return self:distanceTo(box:centre()) <= self.radius + 0.7072 * box:width();
};

Combination = new(Region);
Combination.create = function (class, first, second) {
  self = Region.create(class);
  self.first = first;
  self.second = second;
  return self;
};

Combination.touches = function (self, box) { return self.first:touches(box); };

Difference = new(Combination);
Difference.contains = function (self, point) {
  return self.first:contains(point) && !self.second:contains(point);
};

Intersection = new(Combination);
Intersection.contains = function (self, point) {
  return self.first:contains(point) && self.second:contains(point);
};

Intersection.touches = function (self, box) {
  return Combination.touches(self, box) && self.second:touches(box);
};

// A binary heap that gives the entry of least priority first.

Entry = new();

Entry.create = function (class, priority, item) {
  self = new(class);
  self.priority = priority;
  self.item = item;
  return self;
};

Heap = new();

Heap.create = function (class) {
  self = new(class);
  self.entries = List:create();
  return self;
};

Heap.isEmpty = function (self) { return self.entries:size() == 0; };

Heap.offer = function (self, priority, item) {
  entries = self.entries;
  entry = Entry:create(priority, item);
  place = entries:size();
  entries:add(entry);
  while (place > 0) {
    above = (place - 1) / 2;
    if (entries:at(above).priority <= priority) { break; }
    entries:put(place, entries:at(above));
    place = above;
  }
  entries:put(place, entry);
};

Heap.take = function (self) {
  entries = self.entries;
  least = entries:at(0);
  moved = entries:removeLast();
  count = entries:size();
  place = 0;
  while (2 * place + 1 < count) {
    child = 2 * place + 1;
    if (child + 1 < count && entries:at(child + 1).priority < entries:at(child).priority) {
      child = child + 1;
    }
    if (moved.priority <= entries:at(child).priority) { break; }
    entries:put(place, entries:at(child));
    place = child;
  }
  if (count > 0) { entries:put(place, moved); }
  return least.item;
};

// The quadtree. Adding or removing a body gives the node that takes this one's place.

LEAF_CAPACITY = 8;
SMALLEST_WIDTH = 0.01;

Quad = new();

Quad.create = function (class, bounds) {
  self = new(class);
  self.bounds = bounds;
  return self;
};

Quad.search = function (self, region, action) {
  if (region:touches(self.bounds)) { self:searchInside(region, action); }
};

Leaf = new(Quad);
Leaf.create = function (class, bounds) {
  self = Quad.create(class, bounds);
  self.bodies = List:create();
  return self;
};

Leaf.population = function (self) { return self.bodies:size(); };
Leaf.depthAt = function (self, point) { return 1; };

Leaf.adding = function (self, body) {
  self.bodies:add(body);
  body.leaf = self;
  if (self:population() <= LEAF_CAPACITY || self.bounds:width() < SMALLEST_WIDTH) { return self; }
  return self.bodies:fold(Branch:create(self.bounds), function (node, member) {
    return node:adding(member);
  });
};

Leaf.removing = function (self, body) {
  self.bodies = self.bodies:filter(function (member) { return member != body; });
  return self;
};

Leaf.eachBody = function (self, action) {
  self.bodies:each(function (body) { action(body); });
};

Leaf.searchInside = function (self, region, action) {
  self.bodies:each(function (body) {
    if (region:contains(body.position)) { action(body); }
  });
};

Leaf.expand = function (self, search) {
  self.bodies:each(function (body) {
    search:consider(body, body.position:distanceTo(search.point));
  });
};

Leaf.crowding = function (self, point) {
  return self.bodies:fold(0.0, function (total, body) {
    return total + falloff(body.position, point);
  });
};

Branch = new(Quad);
Branch.create = function (class, bounds) {
  self = Quad.create(class, bounds);
  self.middle = bounds:centre();
  self.children = bounds:quarters():map(function (quarter) { return Leaf:create(quarter); });
  self.count = 0;
  return self;
};

Branch.population = function (self) { return self.count; };

Branch.depthAt = function (self, point) {
  return 1 + self.children:at(self:quarterOf(point)):depthAt(point);
};

Branch.quarterOf = function (self, point) {
  column = 1;
  if (point.x < self.middle.x) { column = 0; }
  if (point.y < self.middle.y) { return column; }
  return column + 2;
};

Branch.adding = function (self, body) {
  quarter = self:quarterOf(body.position);
  self.children:put(quarter, self.children:at(quarter):adding(body));
  self.count = self.count + 1;
  return self;
};

Branch.removing = function (self, body) {
  quarter = self:quarterOf(body.position);
  self.children:put(quarter, self.children:at(quarter):removing(body));
  self.count = self.count - 1;
  if (2 * self.count > LEAF_CAPACITY) { return self; }
  leaf = Leaf:create(self.bounds);
  self:eachBody(function (member) { return leaf:adding(member); });
  return leaf;
};

Branch.eachBody = function (self, action) {
  self.children:each(function (child) { child:eachBody(action); });
};

Branch.searchInside = function (self, region, action) {
  self.children:each(function (child) { child:search(region, action); });
};

Branch.expand = function (self, search) {
  self.children:each(function (child) {
    if (child:population() > 0) { search:consider(child, child.bounds:distanceTo(search.point)); }
  });
};

// From far enough away, all its bodies count as being in the middle.
Branch.crowding = function (self, point) {
  if (self.middle:distanceTo(point) > self.bounds:width()) {
    return self.count * falloff(self.middle, point);
  }
  return self.children:fold(0.0, function (total, child) { return total + child:crowding(point); });
};

function falloff(source, point) {
  offset = source:minus(point);
  return 100.0 / (1.0 + offset:dot(offset));
}

// Opens nodes and bodies in order of distance, so the bodies come out nearest first.
NearestSearch = new();

NearestSearch.create = function (class, point, isWanted) {
  self = new(class);
  self.point = point;
  self.isWanted = isWanted;
  self.frontier = Heap:create();
  self.found = List:create();
  return self;
};

NearestSearch.consider = function (self, item, distance) { self.frontier:offer(distance, item); };

NearestSearch.reach = function (self, body) {
  if (self.isWanted(body)) { self.found:add(body); }
};

NearestSearch.gather = function (self, root, count) {
  self:consider(root, 0.0);
  while (self.found:size() < count && !self.frontier:isEmpty()) {
    self.frontier:take():expand(self);
  }
  return self.found;
};

Index = new();

Index.create = function (class, bounds) {
  self = new(class);
  self.root = Leaf:create(bounds);
  return self;
};

Index.enter = function (self, body) { self.root = self.root:adding(body); };
Index.withdraw = function (self, body) { self.root = self.root:removing(body); };

Index.move = function (self, body, position) {
  if (body.leaf.bounds:contains(position)) {
    body.position = position;
  } else {
    self:withdraw(body);
    body.position = position;
    self:enter(body);
  }
};

Index.inside = function (self, region) {
  bodies = List:create();
  self.root:search(region, function (body) { bodies:add(body); });
  return bodies;
};

Index.nearest = function (self, point, count, isWanted) {
  return NearestSearch:create(point, isWanted):gather(self.root, count);
};

// Bodies

LARGEST_RADIUS = 2.0;

Body = new();

Body.create = function (class, id, position, velocity) {
  self = new(class);
  self.id = id;
  self.position = position;
  self.velocity = velocity;
  self.leaf = null;
  self.hits = 0;
  return self;
};

Body.radius = function (self) { return 1.0; };
Body.mass = function (self) { return self:radius() * self:radius(); };
Body.topSpeed = function (self) { return 4.0; };
Body.isPrey = function (self) { return false; };
Body.steering = function (self, world) { return ZERO; };
Body.energy = function (self) { return 0.5 * self:mass() * self.velocity:dot(self.velocity); };
Body.expand = function (self, search) { search:reach(self); };

Body.accelerate = function (self, change) {
  self.velocity = self.velocity:plus(change):limited(self:topSpeed());
};

Body.advance = function (self, world) {
  field = world.fields:fold(ZERO, function (total, force) { return total:plus(force(self)); });
  self:accelerate(self:steering(world):plus(field));
  target = self.position:plus(self.velocity);
  if (world.bounds:contains(target)) {
    world.index:move(self, target);
  } else {
    self.velocity = self.velocity:times(-1.0);
  }
};

Body.overlaps = function (self, other) {
  return self.position:distanceTo(other.position) < self:radius() + other:radius();
};

Body.strike = function (self, impulse) {
  self.hits = self.hits + 1;
  self:accelerate(impulse:times(1.0 / self:mass()));
};

Dust = new(Body);
Dust.radius = function (self) { return 0.5; };

Rock = new(Body);
Rock.create = function (class, id, position, velocity, girth) {
  self = Body.create(class, id, position, velocity);
  self.girth = girth;
  return self;
};

Rock.radius = function (self) { return self.girth; };
Rock.mass = function (self) { return 3.0 * Body.mass(self); };
Rock.topSpeed = function (self) { return 1.5; };

Rock.strike = function (self, impulse) {
  Body.strike(self, impulse);
  self.girth = max(0.75, self.girth * 0.95);
};

Satellite = new(Body);
Satellite.create = function (class, id, position, velocity) {
  self = Body.create(class, id, position, velocity);
  self.anchor = position:plus(velocity:turned():times(5.0));
  return self;
};

Satellite.steering = function (self, world) {
  return self.anchor:minus(self.position):withNorm(0.4);
};

Courier = new(Body);
Courier.create = function (class, id, position, velocity, route) {
  self = Body.create(class, id, position, velocity);
  self.route = route;
  self.stage = 0;
  return self;
};

Courier.topSpeed = function (self) { return 6.0; };

Courier.steering = function (self, world) {
  remaining = self.route:at(self.stage):minus(self.position);
  if (remaining:norm() < 8.0) { self.stage = (self.stage + 1) % self.route:size(); }
  return remaining:limited(self:topSpeed()):minus(self.velocity):times(0.5);
};

function meanOf(bodies, vectorOf) {
  sum = bodies:fold(ZERO, function (total, body) { return total:plus(vectorOf(body)); });
  return sum:times(1.0 / bodies:size());
}

// Flies with the birds that it can see.
Bird = new(Body);
Bird.isPrey = function (self) { return true; };

Bird.steering = function (self, world) {
  seen = world.index:inside(Cone:create(self.position, 18.0, self.velocity));
  flock = seen:filter(function (body) { return body != self && body:isPrey(); });
  if (flock:size() == 0) { return self.velocity:turned():times(0.1); }
  cohesion = meanOf(flock, function (bird) { return bird.position; }):minus(self.position);
  alignment = meanOf(flock, function (bird) { return bird.velocity; }):minus(self.velocity);
  return cohesion:times(0.05):plus(alignment:times(0.3));
};

Hawk = new(Body);
Hawk.radius = function (self) { return 1.5; };
Hawk.topSpeed = function (self) { return 7.0; };

Hawk.steering = function (self, world) {
  prey = world.index:nearest(self.position, 1, function (body) { return body:isPrey(); });
  if (prey:size() == 0) { return ZERO; }
  return prey:at(0).position:plus(prey:at(0).velocity):minus(self.position):limited(2.0);
};

Contact = new();

Contact.create = function (class, first, second) {
  self = new(class);
  self.first = first;
  self.second = second;
  self.normal = second.position:minus(first.position):withNorm(1.0);
  return self;
};

Contact.resolve = function (self) {
  closing = self.first.velocity:minus(self.second.velocity):dot(self.normal);
  if (closing <= 0.0) { return 0.0; }
  strength = 1.8 * closing / (1.0 / self.first:mass() + 1.0 / self.second:mass());
  self.first:strike(self.normal:times(-strength));
  self.second:strike(self.normal:times(strength));
  return strength;
};

// Forces

function wind(velocity) {
  return function (body) { return velocity:minus(body.velocity):times(0.02 / body:mass()); };
}

function vortex(eye, strength) {
  return function (body) { return body.position:minus(eye):turned():withNorm(strength); };
}

// Queries. Each gives an integer.

Query = new();

Query.create = function (class, world) {
  self = new(class);
  self.index = world.index;
  self.point = world:anyPoint();
  return self;
};

Census = new(Query);
Census.region = function (self) { return squareAround(self.point, 30.0); };

Census.answer = function (self) {
  energy = 0.0;
  self.index.root:search(self:region(), function (body) { energy = energy + body:energy(); });
  return quantize(energy);
};

RingCensus = new(Census);
RingCensus.region = function (self) {
  return Circle:create(self.point, 35.0):without(Circle:create(self.point, 20.0));
};

LensCensus = new(Census);
LensCensus.region = function (self) {
  beside = self.point:plus(Vector:create(25.0, 10.0));
  return Circle:create(self.point, 40.0):within(squareAround(beside, 25.0));
};

Neighbours = new(Query);
Neighbours.answer = function (self) {
  bodies = self.index:nearest(self.point, 10, function (body) { return body:radius() >= 1.0; });
  return bodies:fold(0, function (total, body) { return mix(total, body.id + body.hits); });
};

RayCast = new(Query);
RayCast.create = function (class, world) {
  self = Query.create(class, world);
  self.path = Corridor:create(self.point, world:anyVector(150.0), LARGEST_RADIUS);
  return self;
};

RayCast.answer = function (self) {
  near = self.index:inside(self.path);
  struck = near:filter(function (body) {
    return self.path:distanceTo(body.position) <= body:radius();
  });
  depths = struck:map(function (body) { return quantize(self.path:progress(body.position)); });
  depths:sort(function (a, b) { return a < b; });
  return depths:fold(near:size(), mix);
};

Crowding = new(Query);
Crowding.answer = function (self) {
  return quantize(self.index.root:crowding(self.point)) + self.index.root:depthAt(self.point);
};

QUERIES = List:of([
  function (world) { return Census:create(world); },
  function (world) { return RingCensus:create(world); },
  function (world) { return LensCensus:create(world); },
  function (world) { return Neighbours:create(world); },
  function (world) { return RayCast:create(world); },
  function (world) { return Crowding:create(world); }
]);

// The world

World = new();

World.create = function (class, size) {
  self = new(class);
  side = 10.0 * sqrt(size);
  self.random = Random:create(1);
  self.bounds = Box:create(0.0, 0.0, side, side);
  self.index = Index:create(self.bounds);
  self.fields = List:create();
  self.births = 0;
  self.turn = 0;
  self.bodies = List:generate(size, function () { return self:spawn(); });
  return self;
};

World.fraction = function (self) { return (self.random:below(1000000) + 0.5) / 1000000.0; };

World.anyPoint = function (self) {
  return Vector:create(self:fraction(), self:fraction()):times(self.bounds:width());
};

World.anyVector = function (self, reach) {
  return Vector:create(self:fraction() - 0.5, self:fraction() - 0.5):times(2.0 * reach);
};

World.anyBody = function (self, id, position, velocity) {
  choice = self.random:below(100);
  if (choice < 30) { return Dust:create(id, position, velocity); }
  if (choice < 50) { return Rock:create(id, position, velocity, 1.0 + self:fraction()); }
  if (choice < 65) { return Satellite:create(id, position, velocity); }
  if (choice < 82) { return Bird:create(id, position, velocity); }
  if (choice < 85) { return Hawk:create(id, position, velocity); }
  route = List:generate(3, function () { return position:plus(self:anyVector(20.0)); });
  return Courier:create(id, position, velocity, route);
};

World.spawn = function (self) {
  self.births = self.births + 1;
  body = self:anyBody(self.births, self:anyPoint(), self:anyVector(3.0));
  self.index:enter(body);
  return body;
};

World.portion = function (self, divisor) { return self.bodies:size() / divisor + 1; };

World.changeWeather = function (self, seed) {
  self.random = Random:create(seed);
  self.fields = List:of([wind(self:anyVector(2.0)), vortex(self:anyPoint(), 0.05)]);
};

// The bodies take turns to move.
World.nextMovers = function (self) {
  return List:generate(self:portion(375), function () {
    self.turn = (self.turn + 1) % self.bodies:size();
    return self.bodies:at(self.turn);
  });
};

World.contactsOf = function (self, movers) {
  contacts = List:create();
  movers:each(function (body) {
    reach = squareAround(body.position, body:radius() + LARGEST_RADIUS);
    self.index.root:search(reach, function (other) {
      if (other != body && body:overlaps(other)) { contacts:add(Contact:create(body, other)); }
    });
  });
  return contacts;
};

World.replaceOne = function (self) {
  place = self.random:below(self.bodies:size());
  self.index:withdraw(self.bodies:at(place));
  self.bodies:put(place, self:spawn());
};

World.anyQuery = function (self) {
  makeQuery = self.random:pick(QUERIES);
  return makeQuery(self);
};

function run(world, seed) {
  world:changeWeather(seed);
  movers = world:nextMovers();
  movers:each(function (body) { body:advance(world); });
  contacts = world:contactsOf(movers);
  impact = contacts:fold(0.0, function (total, contact) { return total + contact:resolve(); });
  for (i = 0; i < world:portion(900); i = i + 1) { world:replaceOne(); }
  queries = List:generate(world:portion(2200), function () { return world:anyQuery(); });
  checksum = mix(mix(seed, quantize(impact)), world.index.root:population());
  return queries:fold(checksum, function (total, query) { return mix(total, query:answer()); });
}

// The number that the command line gives at this index, if it gives one.
function wordOr(index, fallback) {
  words = arguments();
  if (index >= length(words) || isNull(toNumber(words[index]))) {
    return fallback;
  }
  return toNumber(words[index]);
}

function main() {
  size = wordOr(0, 300000);
  rounds = wordOr(1, 20);
  world = World:create(size);
  checksum = 1;
  for (round = 0; round < rounds; round = round + 1) {
    start = nanoTime();
    checksum = mix(checksum, run(world, checksum));
    elapsed = nanoTime() - start;
    println("round " + elapsed / 1000);
  }
  println("result " + checksum);
}
