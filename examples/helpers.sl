// Small helpers cost nothing once they are inlined. The chain from countInCircle down to square
// becomes one piece of code without a call in it.
//
//   trifle --trace-call-tree examples/helpers.sl
//   trifle --trace-call-tree --inline=none examples/helpers.sl
//   trifle compare examples/helpers.sl

function square(x) {
  return x * x;
}

function squaredDistance(x, y) {
  return square(x) + square(y);
}

function isInCircle(x, y, radius) {
  return squaredDistance(x, y) <= square(radius);
}

function countInCircle(radius) {
  count = 0;
  for (y = -radius; y <= radius; y = y + 1) {
    for (x = -radius; x <= radius; x = x + 1) {
      if (isInCircle(x, y, radius)) {
        count = count + 1;
      }
    }
  }
  return count;
}

function main() {
  println("pi is about " + countInCircle(1000) / 1e6);
}
