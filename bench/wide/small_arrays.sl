// Makes many arrays of a few elements, whose sizes vary: the leaves of a tree, and slices of them.

function nextRandom(random) {
  random.seed = (random.seed * 1599 + 1598) % 1048573;
  return random.seed;
}

function grow(random, depth) {
  if (depth == 0) {
    return newArray(nextRandom(random) % 8 + 2, nextRandom(random) % 100);
  }
  children = newArray(nextRandom(random) % 3 + 2, null);
  for (i = 0; i < length(children); i = i + 1) {
    children[i] = grow(random, depth - 1);
  }
  return children;
}

// Weighs each leaf without its first element, and each branch without its last.
function weigh(tree, depth) {
  if (depth == 0) {
    rest = slice(tree, 1, length(tree));
    return rest[0] * length(rest);
  }
  kept = slice(tree, 0, length(tree) - 1);
  total = 0;
  for (i = 0; i < length(kept); i = i + 1) {
    total = total + weigh(kept[i], depth - 1);
  }
  return total;
}

function run(n) {
  random = new();
  random.seed = 1;
  checksum = 0;
  for (turn = 0; turn < n; turn = turn + 1) {
    tree = grow(random, 6);
    for (pass = 0; pass < 8; pass = pass + 1) {
      checksum = (checksum * 31 + weigh(tree, 6)) % 1000003;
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
  size = wordOr(0, 6000);
  println("result " + run(size));
}
