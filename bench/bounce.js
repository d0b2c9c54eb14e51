// Balls bouncing in a box. The time goes to walking an array of small objects and updating their
// integer fields, with branches that are hard to predict.

"use strict";

// A linear congruential generator.
function newRandom(seed) {
  return { seed };
}

function randomBelow(random, limit) {
  random.seed = (random.seed * 1599 + 1598) % 1048573;
  return random.seed % limit;
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

class Ball {
  constructor(random) {
    this.x = randomBelow(random, 500);
    this.y = randomBelow(random, 500);
    this.vx = randomBelow(random, 100) - 50;
    this.vy = randomBelow(random, 100) - 50;
  }

  // Moves the ball one step, and tells whether it hit a wall.
  move() {
    let bounced = false;
    this.x += this.vx;
    this.y += this.vy;
    if (this.x > 500) {
      this.x = 500;
      this.vx = -Math.abs(this.vx);
      bounced = true;
    } else if (this.x < 0) {
      this.x = 0;
      this.vx = Math.abs(this.vx);
      bounced = true;
    }
    if (this.y > 500) {
      this.y = 500;
      this.vy = -Math.abs(this.vy);
      bounced = true;
    } else if (this.y < 0) {
      this.y = 0;
      this.vy = Math.abs(this.vy);
      bounced = true;
    }
    return bounced;
  }
}

function countBounces(random) {
  const balls = [];
  for (let i = 0; i < 100; i++) {
    balls.push(new Ball(random));
  }
  let bounces = 0;
  for (let step = 0; step < 50; step++) {
    for (let i = 0; i < balls.length; i++) {
      if (balls[i].move()) {
        bounces++;
      }
    }
  }
  return bounces;
}

function run(n, seed) {
  const random = newRandom(seed);
  let checksum = seed;
  for (let i = 0; i < n; i++) {
    checksum = mix(checksum, countBounces(random));
  }
  return checksum;
}

function main() {
  const size = Number(process.argv[2]) || 1600;
  const rounds = Number(process.argv[3]) || 20;
  let checksum = 1;
  for (let round = 0; round < rounds; round++) {
    const start = process.hrtime.bigint();
    checksum = mix(checksum, run(size, checksum));
    const elapsed = process.hrtime.bigint() - start;
    console.log("round " + elapsed / 1000n);
  }
  console.log("result " + checksum);
}

main();
