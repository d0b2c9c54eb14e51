// Traces rays among spheres and a chequered floor, with shadows and reflections.

Vector = new();
Vector.plus = function (a, b) { return vector(a.x + b.x, a.y + b.y, a.z + b.z); };
Vector.minus = function (a, b) { return vector(a.x - b.x, a.y - b.y, a.z - b.z); };
Vector.times = function (a, k) { return vector(a.x * k, a.y * k, a.z * k); };
Vector.dot = function (a, b) { return a.x * b.x + a.y * b.y + a.z * b.z; };
Vector.unit = function (a) { return a:times(1.0 / sqrt(a:dot(a))); };

function vector(x, y, z) {
  v = new(Vector);
  v.x = x;
  v.y = y;
  v.z = z;
  return v;
}

Sphere = new();
Sphere.distance = function (self, from, direction) {
  offset = self.centre:minus(from);
  along = offset:dot(direction);
  square = self.radius * self.radius - offset:dot(offset) + along * along;
  if (square < 0.0) { return -1.0; }
  return along - sqrt(square);
};
Sphere.normal = function (self, point) { return point:minus(self.centre):unit(); };
Sphere.shade = function (self, point) { return 0.8; };

Floor = new();
Floor.distance = function (self, from, direction) {
  if (direction.y > -0.001) { return -1.0; }
  return -from.y / direction.y;
};
Floor.normal = function (self, point) { return vector(0.0, 1.0, 0.0); };
Floor.shade = function (self, point) {
  if ((floor(point.x) + floor(point.z)) & 1 == 0) { return 0.9; }
  return 0.2;
};

function nearestHit(things, from, direction) {
  hit = null;
  for (i = 0; i < length(things); i = i + 1) {
    distance = things[i]:distance(from, direction);
    if (distance > 0.001 && (isNull(hit) || distance < hit.distance)) {
      hit = new();
      hit.thing = things[i];
      hit.distance = distance;
    }
  }
  return hit;
}

function brightness(things, from, direction, bounces) {
  hit = nearestHit(things, from, direction);
  if (isNull(hit)) { return 0.1; }
  point = from:plus(direction:times(hit.distance));
  normal = hit.thing:normal(point);
  light = vector(-4.0, 9.0, -3.0):minus(point):unit();
  sum = 0.0;
  if (isNull(nearestHit(things, point, light))) {
    sum = hit.thing:shade(point) * abs(normal:dot(light));
  }
  if (bounces == 0) { return sum; }
  mirrored = direction:minus(normal:times(2.0 * normal:dot(direction)));
  return sum + 0.4 * brightness(things, point, mirrored, bounces - 1);
}

function main() {
  things = [new(Floor)];
  for (i = 0; i < 6; i = i + 1) {
    ball = new(Sphere);
    ball.radius = 0.5 + 0.1 * i;
    ball.centre = vector(1.5 * i - 4.0, ball.radius, 2.0 + i % 3 * 1.5);
    push(things, ball);
  }
  side = 200;
  total = 0.0;
  for (row = 0; row < side; row = row + 1) {
    for (column = 0; column < side; column = column + 1) {
      direction = vector(toFloat(column) / side - 0.5, 0.3 - toFloat(row) / side, 0.8):unit();
      total = total + brightness(things, vector(0.0, 2.0, -4.0), direction, 3);
    }
  }
  println("result " + floor(total));
}
