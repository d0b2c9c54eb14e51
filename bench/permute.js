// Visits every permutation of an array, by swapping. The time goes to shallow recursive calls and
// to moving integers between elements.

"use strict";

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function swap(items, i, j) {
  const held = items[i];
  items[i] = items[j];
  items[j] = held;
}

function isDerangement(items) {
  for (let i = 0; i < items.length; i++) {
    if (items[i] === i) {
      return false;
    }
  }
  return true;
}

// Among the orders of the first `count` items, how many leave no item in its own place.
function permute(items, count) {
  if (count === 1) {
    return isDerangement(items) ? 1 : 0;
  }
  let found = 0;
  for (let i = 0; i < count; i++) {
    swap(items, i, count - 1);
    found += permute(items, count - 1);
    swap(items, i, count - 1);
  }
  return found;
}

function countDerangements(size) {
  const items = [];
  for (let i = 0; i < size; i++) {
    items.push(i);
  }
  return permute(items, size);
}

// Cycles through three sizes. The seed changes their order but not the amount of work.
function run(n, seed) {
  let checksum = seed;
  for (let i = 0; i < n; i++) {
    checksum = mix(checksum, countDerangements(6 + (seed + i) % 3));
  }
  return checksum;
}

function main() {
  const size = Number(process.argv[2]) || 141;
  const rounds = Number(process.argv[3]) || 20;
  let checksum = 1;
  for (let round = 0; round < rounds; round++) {
    const start = process.hrtime.bigint();
    checksum = mix(checksum, run(size, checksum));
    const elapsed = process.hrtime.bigint() - start;
    console.log("round " + elapsed / 1000n);
  }
  console.log("derangements of 7 items: " + countDerangements(7));
  console.log("result " + checksum);
}

main();
