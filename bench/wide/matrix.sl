// Multiplies 200 by 200 matrices of floats, held as arrays of rows.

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

function randomMatrix(random, size) {
  matrix = [];
  for (i = 0; i < size; i = i + 1) {
    row = [];
    for (j = 0; j < size; j = j + 1) {
      push(row, randomBelow(random, 1000) / 1000.0);
    }
    push(matrix, row);
  }
  return matrix;
}

function multiply(a, b) {
  size = length(a);
  product = [];
  for (i = 0; i < size; i = i + 1) {
    row = newArray(size, 0.0);
    for (j = 0; j < size; j = j + 1) {
      sum = 0.0;
      for (k = 0; k < size; k = k + 1) {
        sum = sum + a[i][k] * b[k][j];
      }
      row[j] = sum;
    }
    push(product, row);
  }
  return product;
}

function run(n) {
  random = newRandom(1);
  checksum = 0;
  for (turn = 0; turn < n; turn = turn + 1) {
    product = multiply(randomMatrix(random, 200), randomMatrix(random, 200));
    for (i = 0; i < length(product); i = i + 1) {
      checksum = mix(checksum, floor(product[i][i] * 1000.0));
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
  size = wordOr(0, 30);
  println("result " + run(size));
}
