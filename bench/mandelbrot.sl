// Draws the Mandelbrot set at one bit a pixel. The time goes to a short loop over floats in local
// variables, where there is little left for any compiler to remove.

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function isInSet(real, imaginary) {
  x = 0.0;
  y = 0.0;
  for (step = 0; step < 50; step = step + 1) {
    xx = x * x;
    yy = y * y;
    if (xx + yy > 4.0) {
      return false;
    }
    y = 2.0 * x * y + imaginary;
    x = xx - yy + real;
  }
  return true;
}

// Draws n rows of 800 pixels, packed eight to a byte. The seed shifts the picture a little.
function run(n, seed) {
  left = -1.5 + toFloat(seed % 100) / 100000.0;
  checksum = seed;
  for (row = 0; row < n; row = row + 1) {
    imaginary = 2.0 * row / n - 1.0;
    bits = 0;
    for (column = 0; column < 800; column = column + 1) {
      bits = bits << 1;
      if (isInSet(left + column / 400.0, imaginary)) {
        bits = bits | 1;
      }
      if (column & 7 == 7) {
        checksum = mix(checksum, bits);
        bits = 0;
      }
    }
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
  size = wordOr(0, 600);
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
