// The orbits of the four giant planets around the Sun. The time goes to arithmetic on floats that
// live in the fields of objects, so this shows whether they stay unboxed.

"use strict";

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

// Takes astronomical units, days and solar masses; keeps years, and a mass that includes G.
class Body {
  constructor(x, y, z, vx, vy, vz, mass) {
    this.x = x;
    this.y = y;
    this.z = z;
    this.vx = vx * 365.24;
    this.vy = vy * 365.24;
    this.vz = vz * 365.24;
    this.mass = mass * (4 * Math.PI * Math.PI);
  }
}

// The Sun gets the velocity that makes the total momentum zero.
function newSystem() {
  const sun = new Body(0, 0, 0, 0, 0, 0, 1);
  const bodies = [
    sun,
    new Body(4.84143144246472090, -1.16032004402742839, -1.03622044471123109e-1,
             1.66007664274403694e-3, 7.69901118419740425e-3, -6.90460016972063023e-5,
             9.54791938424326609e-4),
    new Body(8.34336671824457987, 4.12479856412430479, -4.03523417114321381e-1,
             -2.76742510726862411e-3, 4.99852801234917238e-3, 2.30417297573763929e-5,
             2.85885980666130812e-4),
    new Body(12.8943695621391310, -15.1111514016986312, -2.23307578892655734e-1,
             2.96460137564761618e-3, 2.37847173959480950e-3, -2.96589568540237556e-5,
             4.36624404335156298e-5),
    new Body(15.3796971148509165, -25.9193146099879641, 1.79258772950371181e-1,
             2.68067772490389322e-3, 1.62824170038242295e-3, -9.51592254519715870e-5,
             5.15138902046611451e-5),
  ];
  for (const planet of bodies.slice(1)) {
    accelerate(sun, planet.vx, planet.vy, planet.vz, -planet.mass / sun.mass);
  }
  return bodies;
}

function accelerate(body, x, y, z, scale) {
  body.vx += x * scale;
  body.vy += y * scale;
  body.vz += z * scale;
}

function squaredLength(x, y, z) {
  return x * x + y * y + z * z;
}

function attract(a, b, dt) {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const dz = b.z - a.z;
  const squared = squaredLength(dx, dy, dz);
  const pull = dt / (squared * Math.sqrt(squared));
  accelerate(a, dx, dy, dz, b.mass * pull);
  accelerate(b, dx, dy, dz, -a.mass * pull);
}

function advance(bodies, dt) {
  for (let i = 0; i < bodies.length; i++) {
    const body = bodies[i];
    for (let j = i + 1; j < bodies.length; j++) {
      attract(body, bodies[j], dt);
    }
    body.x += body.vx * dt;
    body.y += body.vy * dt;
    body.z += body.vz * dt;
  }
}

function energy(bodies) {
  let total = 0;
  for (let i = 0; i < bodies.length; i++) {
    const a = bodies[i];
    total += 0.5 * a.mass * squaredLength(a.vx, a.vy, a.vz);
    for (let j = i + 1; j < bodies.length; j++) {
      const b = bodies[j];
      total -= a.mass * b.mass / Math.sqrt(squaredLength(a.x - b.x, a.y - b.y, a.z - b.z));
    }
  }
  return total;
}

// Minus the energy after so many steps, in billionths.
function bindingAfter(steps) {
  const bodies = newSystem();
  for (let step = 0; step < steps; step++) {
    advance(bodies, 0.01);
  }
  return Math.floor(0.5 - energy(bodies) * 1e9);
}

function run(n, seed) {
  return bindingAfter(n + seed % 64);
}

function main() {
  const size = Number(process.argv[2]) || 320000;
  const rounds = Number(process.argv[3]) || 20;
  let checksum = 1;
  for (let round = 0; round < rounds; round++) {
    const start = process.hrtime.bigint();
    checksum = mix(checksum, run(size, checksum));
    const elapsed = process.hrtime.bigint() - start;
    console.log("round " + elapsed / 1000n);
  }
  console.log("binding energy in billionths: " + bindingAfter(0) + ", then " + bindingAfter(1000));
  console.log("result " + checksum);
}

main();
