// The edit distance between random strings of 500 letters, by dynamic programming over two rows.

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

function randomText(random, size) {
  const letters = ["a", "c", "g", "t"];
  return Array.from({ length: size }, () => letters[randomBelow(random, 4)]).join("");
}

function distance(a, b) {
  let above = [];
  for (let j = 0; j <= b.length; j++) {
    above.push(j);
  }
  let row = above.slice();
  for (let i = 0; i < a.length; i++) {
    row[0] = i + 1;
    for (let j = 0; j < b.length; j++) {
      const replace = above[j] + (a.charCodeAt(i) === b.charCodeAt(j) ? 0 : 1);
      row[j + 1] = Math.min(replace, Math.min(row[j], above[j + 1]) + 1);
    }
    [row, above] = [above, row];
  }
  return above[b.length];
}

function run(n) {
  const random = newRandom(1);
  let checksum = 0;
  for (let turn = 0; turn < n; turn++) {
    checksum = mix(checksum, distance(randomText(random, 500), randomText(random, 500)));
  }
  return checksum;
}

console.log("result " + run(Number(process.argv[2]) || 400));
