// Multiplies 200 by 200 matrices of floats, held as arrays of rows.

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

function randomMatrix(random, size) {
  const matrix = [];
  for (let i = 0; i < size; i++) {
    const row = [];
    for (let j = 0; j < size; j++) {
      row.push(randomBelow(random, 1000) / 1000);
    }
    matrix.push(row);
  }
  return matrix;
}

function multiply(a, b) {
  const size = a.length;
  const product = [];
  for (let i = 0; i < size; i++) {
    const row = new Array(size).fill(0);
    for (let j = 0; j < size; j++) {
      let sum = 0;
      for (let k = 0; k < size; k++) {
        sum += a[i][k] * b[k][j];
      }
      row[j] = sum;
    }
    product.push(row);
  }
  return product;
}

function run(n) {
  const random = newRandom(1);
  let checksum = 0;
  for (let turn = 0; turn < n; turn++) {
    const product = multiply(randomMatrix(random, 200), randomMatrix(random, 200));
    for (let i = 0; i < product.length; i++) {
      checksum = mix(checksum, Math.floor(product[i][i] * 1000));
    }
  }
  return checksum;
}

console.log("result " + run(Number(process.argv[2]) || 30));
