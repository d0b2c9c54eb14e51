// A world of moving bodies in a quadtree that lives through all the rounds. Each round moves some
// of them, replaces some, resolves collisions, and answers queries by region, distance and ray.
// The size is the number of bodies, so the live heap grows with it.

"use strict";

function generate(count, make) {
  const items = [];
  for (let i = 0; i < count; i++) items.push(make(i));
  return items;
}

// Its period is long, so that no two bodies start at one point.
class Random {
  constructor(seed) {
    this.seed = seed + 1;
  }

  below(limit) {
    this.seed = this.seed * 48271 % 2147483647;
    return this.seed % limit;
  }

  pick(items) { return items[this.below(items.length)]; }
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

// Geometry

class Vector {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }

  plus(other) { return new Vector(this.x + other.x, this.y + other.y); }
  minus(other) { return new Vector(this.x - other.x, this.y - other.y); }
  times(factor) { return new Vector(this.x * factor, this.y * factor); }
  turned() { return new Vector(-this.y, this.x); }
  dot(other) { return this.x * other.x + this.y * other.y; }
  norm() { return Math.sqrt(this.dot(this)); }
  distanceTo(other) { return this.minus(other).norm(); }

  withNorm(wanted) {
    const norm = this.norm();
    return norm === 0.0 ? this : this.times(wanted / norm);
  }

  limited(most) { return this.norm() > most ? this.withNorm(most) : this; }
}

const ZERO = new Vector(0.0, 0.0);

function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

// An integer for the checksum, which does not depend on how floats are printed.
function quantize(value) {
  return Math.floor(Math.abs(value) * 1024.0);
}

// A region says which points it contains, and which boxes may hold such points.
class Region {
  without(hole) { return new Difference(this, hole); }
  within(other) { return new Intersection(this, other); }
}

class Box extends Region {
  constructor(left, bottom, right, top) {
    super();
    this.left = left;
    this.bottom = bottom;
    this.right = right;
    this.top = top;
  }

  width() { return this.right - this.left; }
  centre() { return new Vector((this.left + this.right) * 0.5, (this.bottom + this.top) * 0.5); }

  contains(point) {
    if (point.x < this.left || point.x >= this.right) return false;
    return point.y >= this.bottom && point.y < this.top;
  }

  touches(box) {
    if (box.right < this.left || box.left > this.right) return false;
    return box.top >= this.bottom && box.bottom <= this.top;
  }

  closestTo(point) {
    return new Vector(clamp(point.x, this.left, this.right), clamp(point.y, this.bottom, this.top));
  }

  distanceTo(point) { return this.closestTo(point).distanceTo(point); }

  quarters() {
    const middle = this.centre();
    return [
      new Box(this.left, this.bottom, middle.x, middle.y),
      new Box(middle.x, this.bottom, this.right, middle.y),
      new Box(this.left, middle.y, middle.x, this.top),
      new Box(middle.x, middle.y, this.right, this.top),
    ];
  }
}

function squareAround(point, reach) {
  return new Box(point.x - reach, point.y - reach, point.x + reach, point.y + reach);
}

class Circle extends Region {
  constructor(origin, radius) {
    super();
    this.origin = origin;
    this.radius = radius;
  }

  contains(point) { return point.distanceTo(this.origin) <= this.radius; }
  touches(box) { return box.distanceTo(this.origin) <= this.radius; }
}

// The part of a circle that lies within 45 degrees of a direction.
class Cone extends Circle {
  constructor(origin, radius, direction) {
    super(origin, radius);
    this.direction = direction.withNorm(1.0);
  }

  contains(point) {
    const offset = point.minus(this.origin);
    return super.contains(point) && offset.dot(this.direction) >= 0.7071 * offset.norm();
  }
}

// The points near a line segment.
class Corridor extends Region {
  constructor(start, span, radius) {
    super();
    this.start = start;
    this.span = span;
    this.radius = radius;
  }

  progress(point) {
    return clamp(point.minus(this.start).dot(this.span) / this.span.dot(this.span), 0.0, 1.0);
  }

  distanceTo(point) {
    return this.start.plus(this.span.times(this.progress(point))).distanceTo(point);
  }

  contains(point) { return this.distanceTo(point) <= this.radius; }
  touches(box) { return this.distanceTo(box.centre()) <= this.radius + 0.7072 * box.width(); }
}

class Combination extends Region {
  constructor(first, second) {
    super();
    this.first = first;
    this.second = second;
  }

  touches(box) { return this.first.touches(box); }
}

class Difference extends Combination {
  contains(point) { return this.first.contains(point) && !this.second.contains(point); }
}

class Intersection extends Combination {
  contains(point) { return this.first.contains(point) && this.second.contains(point); }
  touches(box) { return super.touches(box) && this.second.touches(box); }
}

// A binary heap that gives the entry of least priority first.

class Entry {
  constructor(priority, item) {
    this.priority = priority;
    this.item = item;
  }
}

class Heap {
  constructor() {
    this.entries = [];
  }

  isEmpty() { return this.entries.length === 0; }

  offer(priority, item) {
    const entries = this.entries;
    const entry = new Entry(priority, item);
    let place = entries.length;
    entries.push(entry);
    while (place > 0) {
      const above = Math.trunc((place - 1) / 2);
      if (entries[above].priority <= priority) break;
      entries[place] = entries[above];
      place = above;
    }
    entries[place] = entry;
  }

  take() {
    const entries = this.entries;
    const least = entries[0];
    const moved = entries.pop();
    const count = entries.length;
    let place = 0;
    while (2 * place + 1 < count) {
      let child = 2 * place + 1;
      if (child + 1 < count && entries[child + 1].priority < entries[child].priority) child++;
      if (moved.priority <= entries[child].priority) break;
      entries[place] = entries[child];
      place = child;
    }
    if (count > 0) entries[place] = moved;
    return least.item;
  }
}

// The quadtree. Adding or removing a body gives the node that takes this one's place.

const LEAF_CAPACITY = 8;
const SMALLEST_WIDTH = 0.01;

class Quad {
  constructor(bounds) {
    this.bounds = bounds;
  }

  search(region, action) {
    if (region.touches(this.bounds)) this.searchInside(region, action);
  }
}

class Leaf extends Quad {
  constructor(bounds) {
    super(bounds);
    this.bodies = [];
  }

  population() { return this.bodies.length; }
  depthAt(point) { return 1; }

  adding(body) {
    this.bodies.push(body);
    body.leaf = this;
    if (this.population() <= LEAF_CAPACITY || this.bounds.width() < SMALLEST_WIDTH) return this;
    return this.bodies.reduce((node, member) => node.adding(member), new Branch(this.bounds));
  }

  removing(body) {
    this.bodies = this.bodies.filter((member) => member !== body);
    return this;
  }

  eachBody(action) {
    for (const body of this.bodies) action(body);
  }

  searchInside(region, action) {
    for (const body of this.bodies) {
      if (region.contains(body.position)) action(body);
    }
  }

  expand(search) {
    for (const body of this.bodies) search.consider(body, body.position.distanceTo(search.point));
  }

  crowding(point) {
    return this.bodies.reduce((total, body) => total + falloff(body.position, point), 0.0);
  }
}

class Branch extends Quad {
  constructor(bounds) {
    super(bounds);
    this.middle = bounds.centre();
    this.children = bounds.quarters().map((quarter) => new Leaf(quarter));
    this.count = 0;
  }

  population() { return this.count; }
  depthAt(point) { return 1 + this.children[this.quarterOf(point)].depthAt(point); }

  quarterOf(point) {
    const column = point.x < this.middle.x ? 0 : 1;
    return point.y < this.middle.y ? column : column + 2;
  }

  adding(body) {
    const quarter = this.quarterOf(body.position);
    this.children[quarter] = this.children[quarter].adding(body);
    this.count++;
    return this;
  }

  removing(body) {
    const quarter = this.quarterOf(body.position);
    this.children[quarter] = this.children[quarter].removing(body);
    this.count--;
    if (2 * this.count > LEAF_CAPACITY) return this;
    const leaf = new Leaf(this.bounds);
    this.eachBody((member) => leaf.adding(member));
    return leaf;
  }

  eachBody(action) {
    for (const child of this.children) child.eachBody(action);
  }

  searchInside(region, action) {
    for (const child of this.children) child.search(region, action);
  }

  expand(search) {
    for (const child of this.children) {
      if (child.population() > 0) search.consider(child, child.bounds.distanceTo(search.point));
    }
  }

  // From far enough away, all its bodies count as being in the middle.
  crowding(point) {
    if (this.middle.distanceTo(point) > this.bounds.width()) {
      return this.count * falloff(this.middle, point);
    }
    return this.children.reduce((total, child) => total + child.crowding(point), 0.0);
  }
}

function falloff(source, point) {
  const offset = source.minus(point);
  return 100.0 / (1.0 + offset.dot(offset));
}

// Opens nodes and bodies in order of distance, so the bodies come out nearest first.
class NearestSearch {
  constructor(point, isWanted) {
    this.point = point;
    this.isWanted = isWanted;
    this.frontier = new Heap();
    this.found = [];
  }

  consider(item, distance) { this.frontier.offer(distance, item); }

  reach(body) {
    if (this.isWanted(body)) this.found.push(body);
  }

  gather(root, count) {
    this.consider(root, 0.0);
    while (this.found.length < count && !this.frontier.isEmpty()) this.frontier.take().expand(this);
    return this.found;
  }
}

class Index {
  constructor(bounds) {
    this.root = new Leaf(bounds);
  }

  enter(body) { this.root = this.root.adding(body); }
  withdraw(body) { this.root = this.root.removing(body); }

  move(body, position) {
    if (body.leaf.bounds.contains(position)) {
      body.position = position;
    } else {
      this.withdraw(body);
      body.position = position;
      this.enter(body);
    }
  }

  inside(region) {
    const bodies = [];
    this.root.search(region, (body) => { bodies.push(body); });
    return bodies;
  }

  nearest(point, count, isWanted) {
    return new NearestSearch(point, isWanted).gather(this.root, count);
  }
}

// Bodies

const LARGEST_RADIUS = 2.0;

class Body {
  constructor(id, position, velocity) {
    this.id = id;
    this.position = position;
    this.velocity = velocity;
    this.leaf = null;
    this.hits = 0;
  }

  radius() { return 1.0; }
  mass() { return this.radius() * this.radius(); }
  topSpeed() { return 4.0; }
  isPrey() { return false; }
  steering(world) { return ZERO; }
  energy() { return 0.5 * this.mass() * this.velocity.dot(this.velocity); }
  expand(search) { search.reach(this); }
  accelerate(change) { this.velocity = this.velocity.plus(change).limited(this.topSpeed()); }

  advance(world) {
    const field = world.fields.reduce((total, force) => total.plus(force(this)), ZERO);
    this.accelerate(this.steering(world).plus(field));
    const target = this.position.plus(this.velocity);
    if (world.bounds.contains(target)) {
      world.index.move(this, target);
    } else {
      this.velocity = this.velocity.times(-1.0);
    }
  }

  overlaps(other) {
    return this.position.distanceTo(other.position) < this.radius() + other.radius();
  }

  strike(impulse) {
    this.hits++;
    this.accelerate(impulse.times(1.0 / this.mass()));
  }
}

class Dust extends Body {
  radius() { return 0.5; }
}

class Rock extends Body {
  constructor(id, position, velocity, girth) {
    super(id, position, velocity);
    this.girth = girth;
  }

  radius() { return this.girth; }
  mass() { return 3.0 * super.mass(); }
  topSpeed() { return 1.5; }

  strike(impulse) {
    super.strike(impulse);
    this.girth = Math.max(0.75, this.girth * 0.95);
  }
}

class Satellite extends Body {
  constructor(id, position, velocity) {
    super(id, position, velocity);
    this.anchor = position.plus(velocity.turned().times(5.0));
  }

  steering(world) { return this.anchor.minus(this.position).withNorm(0.4); }
}

class Courier extends Body {
  constructor(id, position, velocity, route) {
    super(id, position, velocity);
    this.route = route;
    this.stage = 0;
  }

  topSpeed() { return 6.0; }

  steering(world) {
    const remaining = this.route[this.stage].minus(this.position);
    if (remaining.norm() < 8.0) this.stage = (this.stage + 1) % this.route.length;
    return remaining.limited(this.topSpeed()).minus(this.velocity).times(0.5);
  }
}

function meanOf(bodies, vectorOf) {
  const sum = bodies.reduce((total, body) => total.plus(vectorOf(body)), ZERO);
  return sum.times(1.0 / bodies.length);
}

// Flies with the birds that it can see.
class Bird extends Body {
  isPrey() { return true; }

  steering(world) {
    const seen = world.index.inside(new Cone(this.position, 18.0, this.velocity));
    const flock = seen.filter((body) => body !== this && body.isPrey());
    if (flock.length === 0) return this.velocity.turned().times(0.1);
    const cohesion = meanOf(flock, (bird) => bird.position).minus(this.position);
    const alignment = meanOf(flock, (bird) => bird.velocity).minus(this.velocity);
    return cohesion.times(0.05).plus(alignment.times(0.3));
  }
}

class Hawk extends Body {
  radius() { return 1.5; }
  topSpeed() { return 7.0; }

  steering(world) {
    const prey = world.index.nearest(this.position, 1, (body) => body.isPrey());
    if (prey.length === 0) return ZERO;
    return prey[0].position.plus(prey[0].velocity).minus(this.position).limited(2.0);
  }
}

class Contact {
  constructor(first, second) {
    this.first = first;
    this.second = second;
    this.normal = second.position.minus(first.position).withNorm(1.0);
  }

  resolve() {
    const closing = this.first.velocity.minus(this.second.velocity).dot(this.normal);
    if (closing <= 0.0) return 0.0;
    const strength = 1.8 * closing / (1.0 / this.first.mass() + 1.0 / this.second.mass());
    this.first.strike(this.normal.times(-strength));
    this.second.strike(this.normal.times(strength));
    return strength;
  }
}

// Forces

function wind(velocity) {
  return (body) => velocity.minus(body.velocity).times(0.02 / body.mass());
}

function vortex(eye, strength) {
  return (body) => body.position.minus(eye).turned().withNorm(strength);
}

// Queries. Each gives an integer.

class Query {
  constructor(world) {
    this.index = world.index;
    this.point = world.anyPoint();
  }
}

class Census extends Query {
  region() { return squareAround(this.point, 30.0); }

  answer() {
    let energy = 0.0;
    this.index.root.search(this.region(), (body) => { energy += body.energy(); });
    return quantize(energy);
  }
}

class RingCensus extends Census {
  region() { return new Circle(this.point, 35.0).without(new Circle(this.point, 20.0)); }
}

class LensCensus extends Census {
  region() {
    const beside = this.point.plus(new Vector(25.0, 10.0));
    return new Circle(this.point, 40.0).within(squareAround(beside, 25.0));
  }
}

class Neighbours extends Query {
  answer() {
    const bodies = this.index.nearest(this.point, 10, (body) => body.radius() >= 1.0);
    return bodies.reduce((total, body) => mix(total, body.id + body.hits), 0);
  }
}

class RayCast extends Query {
  constructor(world) {
    super(world);
    this.path = new Corridor(this.point, world.anyVector(150.0), LARGEST_RADIUS);
  }

  answer() {
    const near = this.index.inside(this.path);
    const struck = near.filter((body) => this.path.distanceTo(body.position) <= body.radius());
    const depths = struck.map((body) => quantize(this.path.progress(body.position)));
    depths.sort((a, b) => a - b);
    return depths.reduce(mix, near.length);
  }
}

class Crowding extends Query {
  answer() {
    return quantize(this.index.root.crowding(this.point)) + this.index.root.depthAt(this.point);
  }
}

const QUERIES = [
  (world) => new Census(world),
  (world) => new RingCensus(world),
  (world) => new LensCensus(world),
  (world) => new Neighbours(world),
  (world) => new RayCast(world),
  (world) => new Crowding(world),
];

// The world

class World {
  constructor(size) {
    const side = 10.0 * Math.sqrt(size);
    this.random = new Random(1);
    this.bounds = new Box(0.0, 0.0, side, side);
    this.index = new Index(this.bounds);
    this.fields = [];
    this.births = 0;
    this.turn = 0;
    this.bodies = generate(size, () => this.spawn());
  }

  fraction() { return (this.random.below(1000000) + 0.5) / 1000000.0; }
  anyPoint() { return new Vector(this.fraction(), this.fraction()).times(this.bounds.width()); }

  anyVector(reach) {
    return new Vector(this.fraction() - 0.5, this.fraction() - 0.5).times(2.0 * reach);
  }

  anyBody(id, position, velocity) {
    const choice = this.random.below(100);
    if (choice < 30) return new Dust(id, position, velocity);
    if (choice < 50) return new Rock(id, position, velocity, 1.0 + this.fraction());
    if (choice < 65) return new Satellite(id, position, velocity);
    if (choice < 82) return new Bird(id, position, velocity);
    if (choice < 85) return new Hawk(id, position, velocity);
    const route = generate(3, () => position.plus(this.anyVector(20.0)));
    return new Courier(id, position, velocity, route);
  }

  spawn() {
    this.births++;
    const body = this.anyBody(this.births, this.anyPoint(), this.anyVector(3.0));
    this.index.enter(body);
    return body;
  }

  portion(divisor) { return Math.trunc(this.bodies.length / divisor) + 1; }

  changeWeather(seed) {
    this.random = new Random(seed);
    this.fields = [wind(this.anyVector(2.0)), vortex(this.anyPoint(), 0.05)];
  }

  // The bodies take turns to move.
  nextMovers() {
    return generate(this.portion(375), () => {
      this.turn = (this.turn + 1) % this.bodies.length;
      return this.bodies[this.turn];
    });
  }

  contactsOf(movers) {
    const contacts = [];
    for (const body of movers) {
      const reach = squareAround(body.position, body.radius() + LARGEST_RADIUS);
      this.index.root.search(reach, (other) => {
        if (other !== body && body.overlaps(other)) contacts.push(new Contact(body, other));
      });
    }
    return contacts;
  }

  replaceOne() {
    const place = this.random.below(this.bodies.length);
    this.index.withdraw(this.bodies[place]);
    this.bodies[place] = this.spawn();
  }

  anyQuery() {
    const makeQuery = this.random.pick(QUERIES);
    return makeQuery(this);
  }
}

function run(world, seed) {
  world.changeWeather(seed);
  const movers = world.nextMovers();
  for (const body of movers) body.advance(world);
  const contacts = world.contactsOf(movers);
  const impact = contacts.reduce((total, contact) => total + contact.resolve(), 0.0);
  for (let i = 0; i < world.portion(900); i++) world.replaceOne();
  const queries = generate(world.portion(2200), () => world.anyQuery());
  const checksum = mix(mix(seed, quantize(impact)), world.index.root.population());
  return queries.reduce((total, query) => mix(total, query.answer()), checksum);
}

function main() {
  const size = Number(process.argv[2]) || 300000;
  const rounds = Number(process.argv[3]) || 20;
  const world = new World(size);
  let checksum = 1;
  for (let round = 0; round < rounds; round++) {
    const start = process.hrtime.bigint();
    checksum = mix(checksum, run(world, checksum));
    const elapsed = process.hrtime.bigint() - start;
    console.log("round " + elapsed / 1000n);
  }
  console.log("result " + checksum);
}

main();
