// The orbits of the four giant planets around the Sun. The time goes to arithmetic on floats that
// live in the fields of objects, so this shows whether they stay unboxed.

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

// Takes astronomical units, days and solar masses; keeps years, and a mass that includes G.
function newBody(x, y, z, vx, vy, vz, mass) {
  pi = 3.141592653589793;
  body = new();
  body.x = x;
  body.y = y;
  body.z = z;
  body.vx = vx * 365.24;
  body.vy = vy * 365.24;
  body.vz = vz * 365.24;
  body.mass = mass * (4.0 * pi * pi);
  return body;
}

// The Sun gets the velocity that makes the total momentum zero.
function newSystem() {
  sun = newBody(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0);
  bodies = [
    sun,
    newBody(4.84143144246472090, -1.16032004402742839, -1.03622044471123109e-1,
            1.66007664274403694e-3, 7.69901118419740425e-3, -6.90460016972063023e-5,
            9.54791938424326609e-4),
    newBody(8.34336671824457987, 4.12479856412430479, -4.03523417114321381e-1,
            -2.76742510726862411e-3, 4.99852801234917238e-3, 2.30417297573763929e-5,
            2.85885980666130812e-4),
    newBody(12.8943695621391310, -15.1111514016986312, -2.23307578892655734e-1,
            2.96460137564761618e-3, 2.37847173959480950e-3, -2.96589568540237556e-5,
            4.36624404335156298e-5),
    newBody(15.3796971148509165, -25.9193146099879641, 1.79258772950371181e-1,
            2.68067772490389322e-3, 1.62824170038242295e-3, -9.51592254519715870e-5,
            5.15138902046611451e-5)
  ];
  for (i = 1; i < length(bodies); i = i + 1) {
    planet = bodies[i];
    accelerate(sun, planet.vx, planet.vy, planet.vz, -planet.mass / sun.mass);
  }
  return bodies;
}

function accelerate(body, x, y, z, scale) {
  body.vx = body.vx + x * scale;
  body.vy = body.vy + y * scale;
  body.vz = body.vz + z * scale;
}

function squaredLength(x, y, z) {
  return x * x + y * y + z * z;
}

function attract(a, b, dt) {
  dx = b.x - a.x;
  dy = b.y - a.y;
  dz = b.z - a.z;
  squared = squaredLength(dx, dy, dz);
  pull = dt / (squared * sqrt(squared));
  accelerate(a, dx, dy, dz, b.mass * pull);
  accelerate(b, dx, dy, dz, -a.mass * pull);
}

function advance(bodies, dt) {
  for (i = 0; i < length(bodies); i = i + 1) {
    body = bodies[i];
    for (j = i + 1; j < length(bodies); j = j + 1) {
      attract(body, bodies[j], dt);
    }
    body.x = body.x + body.vx * dt;
    body.y = body.y + body.vy * dt;
    body.z = body.z + body.vz * dt;
  }
}

function energy(bodies) {
  total = 0.0;
  for (i = 0; i < length(bodies); i = i + 1) {
    a = bodies[i];
    total = total + 0.5 * a.mass * squaredLength(a.vx, a.vy, a.vz);
    for (j = i + 1; j < length(bodies); j = j + 1) {
      b = bodies[j];
      total = total - a.mass * b.mass / sqrt(squaredLength(a.x - b.x, a.y - b.y, a.z - b.z));
    }
  }
  return total;
}

// Minus the energy after so many steps, in billionths.
function bindingAfter(steps) {
  bodies = newSystem();
  for (step = 0; step < steps; step = step + 1) {
    advance(bodies, 0.01);
  }
  return floor(0.5 - energy(bodies) * 1e9);
}

function run(n, seed) {
  return bindingAfter(n + seed % 64);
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
  size = wordOr(0, 320000);
  rounds = wordOr(1, 20);
  checksum = 1;
  for (round = 0; round < rounds; round = round + 1) {
    start = nanoTime();
    checksum = mix(checksum, run(size, checksum));
    elapsed = nanoTime() - start;
    println("round " + elapsed / 1000);
  }
  println("binding energy in billionths: " + bindingAfter(0) + ", then " + bindingAfter(1000));
  println("result " + checksum);
}
