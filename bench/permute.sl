// Visits every permutation of an array, by swapping. The time goes to shallow recursive calls and
// to moving integers between elements.

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function swap(items, i, j) {
  held = items[i];
  items[i] = items[j];
  items[j] = held;
}

function isDerangement(items) {
  for (i = 0; i < length(items); i = i + 1) {
    if (items[i] == i) {
      return false;
    }
  }
  return true;
}

// Among the orders of the first `count` items, how many leave no item in its own place.
function permute(items, count) {
  if (count == 1) {
    if (isDerangement(items)) {
      return 1;
    }
    return 0;
  }
  found = 0;
  for (i = 0; i < count; i = i + 1) {
    swap(items, i, count - 1);
    found = found + permute(items, count - 1);
    swap(items, i, count - 1);
  }
  return found;
}

function countDerangements(size) {
  items = [];
  for (i = 0; i < size; i = i + 1) {
    push(items, i);
  }
  return permute(items, size);
}

// Cycles through three sizes. The seed changes their order but not the amount of work.
function run(n, seed) {
  checksum = seed;
  for (i = 0; i < n; i = i + 1) {
    checksum = mix(checksum, countDerangements(6 + (seed + i) % 3));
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
  size = wordOr(0, 141);
  rounds = wordOr(1, 20);
  checksum = 1;
  for (round = 0; round < rounds; round = round + 1) {
    start = nanoTime();
    checksum = mix(checksum, run(size, checksum));
    elapsed = nanoTime() - start;
    println("round " + elapsed / 1000);
  }
  println("derangements of 7 items: " + countDerangements(7));
  println("result " + checksum);
}
