// Merge sort of records, with the comparison passed as a function. One sort serves three orders,
// so its call site has three targets unless the sort is split.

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

function merge(from, to, low, middle, high, isBefore) {
  let left = low;
  let right = middle;
  for (let i = low; i < high; i++) {
    if (left === middle || right < high && isBefore(from[right], from[left])) {
      to[i] = from[right++];
    } else {
      to[i] = from[left++];
    }
  }
}

// Both arrays hold the same items, and `to` gets them in order.
function sortInto(from, to, low, high, isBefore) {
  if (high - low > 1) {
    const middle = (low + high) >> 1;
    sortInto(to, from, low, middle, isBefore);
    sortInto(to, from, middle, high, isBefore);
    merge(from, to, low, middle, high, isBefore);
  }
}

function sort(items, isBefore) {
  sortInto(items.slice(), items, 0, items.length, isBefore);
}

function isYounger(a, b) {
  return a.age < b.age;
}

function scoresMore(a, b) {
  return a.score > b.score;
}

function isInEarlierTeam(a, b) {
  return a.team < b.team || a.team === b.team && a.age < b.age;
}

function run(n) {
  const random = newRandom(1);
  let checksum = 0;
  for (let turn = 0; turn < n; turn++) {
    const players = [];
    for (let i = 0; i < 20000; i++) {
      players.push({
        age: randomBelow(random, 80),
        score: randomBelow(random, 100000),
        team: randomBelow(random, 500),
      });
    }
    sort(players, isYounger);
    sort(players, scoresMore);
    sort(players, isInEarlierTeam);
    for (const player of players) {
      checksum = mix(checksum, player.score);
    }
  }
  return checksum;
}

console.log("result " + run(Number(process.argv[2]) || 20));
