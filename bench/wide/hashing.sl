// Counts distinct numbers in a hash set with open addressing, under Jenkins's one-at-a-time hash.
// The time goes to shifts and exclusive ors on 32 bits.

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

function wrap(value) {
  return value & 4294967295;
}

function hash(key) {
  h = 0;
  for (shift = 0; shift < 32; shift = shift + 8) {
    h = wrap(h + (key >> shift & 255));
    h = wrap(h + (h << 10));
    h = h ^ h >> 6;
  }
  h = wrap(h + (h << 3));
  h = h ^ h >> 11;
  return wrap(h + (h << 15));
}

// Tells whether the key is new. The number of slots is a power of two, and -1 marks a free one.
function insert(slots, key) {
  mask = length(slots) - 1;
  place = hash(key) & mask;
  while (slots[place] != -1) {
    if (slots[place] == key) {
      return false;
    }
    place = (place + 1) & mask;
  }
  slots[place] = key;
  return true;
}

function run(n) {
  random = newRandom(1);
  checksum = 0;
  for (turn = 0; turn < n; turn = turn + 1) {
    slots = newArray(65536, -1);
    distinct = 0;
    for (i = 0; i < 60000; i = i + 1) {
      if (insert(slots, randomBelow(random, 50000) * 20011)) {
        distinct = distinct + 1;
      }
    }
    checksum = mix(checksum, distinct + hash(distinct) % 1000);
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
  size = wordOr(0, 200);
  println("result " + run(size));
}
