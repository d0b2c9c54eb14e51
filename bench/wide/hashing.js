// Counts distinct numbers in a hash set with open addressing, under Jenkins's one-at-a-time hash.
// The time goes to shifts and exclusive ors on 32 bits.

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

function hash(key) {
  let h = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    h = (h + (key >>> shift & 255)) | 0;
    h = (h + (h << 10)) | 0;
    h ^= h >>> 6;
  }
  h = (h + (h << 3)) | 0;
  h ^= h >>> 11;
  return (h + (h << 15)) | 0;
}

// Tells whether the key is new. The number of slots is a power of two, and -1 marks a free one.
function insert(slots, key) {
  const mask = slots.length - 1;
  let place = hash(key) & mask;
  while (slots[place] !== -1) {
    if (slots[place] === key) {
      return false;
    }
    place = (place + 1) & mask;
  }
  slots[place] = key;
  return true;
}

function run(n) {
  const random = newRandom(1);
  let checksum = 0;
  for (let turn = 0; turn < n; turn++) {
    const slots = new Array(65536).fill(-1);
    let distinct = 0;
    for (let i = 0; i < 60000; i++) {
      if (insert(slots, randomBelow(random, 50000) * 20011)) {
        distinct++;
      }
    }
    checksum = mix(checksum, distinct + (hash(distinct) >>> 0) % 1000);
  }
  return checksum;
}

console.log("result " + run(Number(process.argv[2]) || 200));
