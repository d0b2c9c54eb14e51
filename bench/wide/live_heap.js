// Keeps two million tree nodes alive while it replaces them, a tree at a time. The time goes to a
// collector that finds most of the heap still in use.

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

function newTree(depth, value) {
  if (depth === 0) {
    return null;
  }
  return { value, left: newTree(depth - 1, value + 1), right: newTree(depth - 1, value + 2) };
}

function total(tree) {
  return tree === null ? 0 : tree.value + total(tree.left) + total(tree.right);
}

function run(n) {
  const random = newRandom(1);
  const forest = [];
  for (let i = 0; i < n; i++) {
    forest.push(newTree(10, i));
  }
  let checksum = 0;
  for (let i = 0; i < 2 * n; i++) {
    const place = randomBelow(random, n);
    checksum = mix(checksum, total(forest[place]));
    forest[place] = newTree(10, i);
  }
  return checksum;
}

console.log("result " + run(Number(process.argv[2]) || 2000));
