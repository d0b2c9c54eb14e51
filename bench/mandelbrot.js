// Draws the Mandelbrot set at one bit a pixel. The time goes to a short loop over floats in local
// variables, where there is little left for any compiler to remove.

"use strict";

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function isInSet(real, imaginary) {
  let x = 0;
  let y = 0;
  for (let step = 0; step < 50; step++) {
    const xx = x * x;
    const yy = y * y;
    if (xx + yy > 4) {
      return false;
    }
    y = 2 * x * y + imaginary;
    x = xx - yy + real;
  }
  return true;
}

// Draws n rows of 800 pixels, packed eight to a byte. The seed shifts the picture a little.
function run(n, seed) {
  const left = -1.5 + (seed % 100) / 100000;
  let checksum = seed;
  for (let row = 0; row < n; row++) {
    const imaginary = 2 * row / n - 1;
    let bits = 0;
    for (let column = 0; column < 800; column++) {
      bits <<= 1;
      if (isInSet(left + column / 400, imaginary)) {
        bits |= 1;
      }
      if ((column & 7) === 7) {
        checksum = mix(checksum, bits);
        bits = 0;
      }
    }
  }
  return checksum;
}

function main() {
  const size = Number(process.argv[2]) || 600;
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
