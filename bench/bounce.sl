// Balls bouncing in a box. The time goes to walking an array of small objects and updating their
// integer fields, with branches that are hard to predict.

// A linear congruential generator.
function newRandom(seed) {
  random = new();
  random.seed = seed;
  return random;
}

function randomBelow(random, limit) {
  random.seed = (random.seed * 1599 + 1598) % 1048573;
  return random.seed % limit;
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function newBall(random) {
  ball = new();
  ball.x = randomBelow(random, 500);
  ball.y = randomBelow(random, 500);
  ball.vx = randomBelow(random, 100) - 50;
  ball.vy = randomBelow(random, 100) - 50;
  return ball;
}

// Moves the ball one step, and tells whether it hit a wall.
function move(ball) {
  bounced = false;
  ball.x = ball.x + ball.vx;
  ball.y = ball.y + ball.vy;
  if (ball.x > 500) {
    ball.x = 500;
    ball.vx = -abs(ball.vx);
    bounced = true;
  } else if (ball.x < 0) {
    ball.x = 0;
    ball.vx = abs(ball.vx);
    bounced = true;
  }
  if (ball.y > 500) {
    ball.y = 500;
    ball.vy = -abs(ball.vy);
    bounced = true;
  } else if (ball.y < 0) {
    ball.y = 0;
    ball.vy = abs(ball.vy);
    bounced = true;
  }
  return bounced;
}

function countBounces(random) {
  balls = [];
  for (i = 0; i < 100; i = i + 1) {
    push(balls, newBall(random));
  }
  bounces = 0;
  for (step = 0; step < 50; step = step + 1) {
    for (i = 0; i < length(balls); i = i + 1) {
      if (move(balls[i])) {
        bounces = bounces + 1;
      }
    }
  }
  return bounces;
}

function run(n, seed) {
  random = newRandom(seed);
  checksum = seed;
  for (i = 0; i < n; i = i + 1) {
    checksum = mix(checksum, countBounces(random));
  }
  return checksum;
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
  size = wordOr(0, 1600);
  rounds = wordOr(1, 20);
  checksum = 1;
  for (round = 0; round < rounds; round = round + 1) {
    start = nanoTime();
    checksum = mix(checksum, run(size, checksum));
    elapsed = nanoTime() - start;
    println("round " + elapsed / 1000);
  }
  println("result " + checksum);
}
