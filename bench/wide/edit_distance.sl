// The edit distance between random strings of 500 letters, by dynamic programming over two rows.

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

function min(a, b) {
  if (a < b) {
    return a;
  }
  return b;
}

function randomText(random, size) {
  letters = ["a", "c", "g", "t"];
  text = "";
  for (i = 0; i < size; i = i + 1) {
    text = text + letters[randomBelow(random, 4)];
  }
  return text;
}

function distance(a, b) {
  above = [];
  for (j = 0; j <= length(b); j = j + 1) {
    push(above, j);
  }
  row = newArray(length(above), 0);
  for (i = 0; i < length(a); i = i + 1) {
    row[0] = i + 1;
    for (j = 0; j < length(b); j = j + 1) {
      replace = above[j];
      if (charCode(a, i) != charCode(b, j)) {
        replace = replace + 1;
      }
      row[j + 1] = min(replace, min(row[j], above[j + 1]) + 1);
    }
    finished = row;
    row = above;
    above = finished;
  }
  return above[length(b)];
}

function run(n) {
  random = newRandom(1);
  checksum = 0;
  for (turn = 0; turn < n; turn = turn + 1) {
    checksum = mix(checksum, distance(randomText(random, 500), randomText(random, 500)));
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
  size = wordOr(0, 400);
  println("result " + run(size));
}
