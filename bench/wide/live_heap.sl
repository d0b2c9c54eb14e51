// Keeps two million tree nodes alive while it replaces them, a tree at a time. The time goes to a
// collector that finds most of the heap still in use.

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

function newTree(depth, value) {
  if (depth == 0) {
    return null;
  }
  tree = new();
  tree.value = value;
  tree.left = newTree(depth - 1, value + 1);
  tree.right = newTree(depth - 1, value + 2);
  return tree;
}

function total(tree) {
  if (tree == null) {
    return 0;
  }
  return tree.value + total(tree.left) + total(tree.right);
}

function run(n) {
  random = newRandom(1);
  forest = [];
  for (i = 0; i < n; i = i + 1) {
    push(forest, newTree(10, i));
  }
  checksum = 0;
  for (i = 0; i < 2 * n; i = i + 1) {
    place = randomBelow(random, n);
    checksum = mix(checksum, total(forest[place]));
    forest[place] = newTree(10, i);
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
  size = wordOr(0, 2000);
  println("result " + run(size));
}
