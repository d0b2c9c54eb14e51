// Makes many arrays of a few elements, whose sizes vary: the leaves of a tree, and slices of them.

"use strict";

function nextRandom(random) {
  random.seed = (random.seed * 1599 + 1598) % 1048573;
  return random.seed;
}

function grow(random, depth) {
  if (depth === 0) {
    return new Array(nextRandom(random) % 8 + 2).fill(nextRandom(random) % 100);
  }
  const children = new Array(nextRandom(random) % 3 + 2);
  for (let i = 0; i < children.length; i++) {
    children[i] = grow(random, depth - 1);
  }
  return children;
}

// Weighs each leaf without its first element, and each branch without its last.
function weigh(tree, depth) {
  if (depth === 0) {
    const rest = tree.slice(1);
    return rest[0] * rest.length;
  }
  const kept = tree.slice(0, tree.length - 1);
  let total = 0;
  for (let i = 0; i < kept.length; i++) {
    total += weigh(kept[i], depth - 1);
  }
  return total;
}

function run(n) {
  const random = {seed: 1};
  let checksum = 0;
  for (let turn = 0; turn < n; turn++) {
    const tree = grow(random, 6);
    for (let pass = 0; pass < 8; pass++) {
      checksum = (checksum * 31 + weigh(tree, 6)) % 1000003;
    }
  }
  return checksum;
}

console.log("result " + run(Number(process.argv[2]) || 6000));
