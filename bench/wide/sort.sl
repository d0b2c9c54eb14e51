// Merge sort of records, with the comparison passed as a function. One sort serves three orders,
// so its call site has three targets unless the sort is split.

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

function merge(from, to, low, middle, high, isBefore) {
  left = low;
  right = middle;
  for (i = low; i < high; i = i + 1) {
    if (left == middle || right < high && isBefore(from[right], from[left])) {
      to[i] = from[right];
      right = right + 1;
    } else {
      to[i] = from[left];
      left = left + 1;
    }
  }
}

// Both arrays hold the same items, and `to` gets them in order.
function sortInto(from, to, low, high, isBefore) {
  if (high - low > 1) {
    middle = (low + high) >> 1;
    sortInto(to, from, low, middle, isBefore);
    sortInto(to, from, middle, high, isBefore);
    merge(from, to, low, middle, high, isBefore);
  }
}

function sort(items, isBefore) {
  copy = [];
  for (i = 0; i < length(items); i = i + 1) {
    push(copy, items[i]);
  }
  sortInto(copy, items, 0, length(items), isBefore);
}

function isYounger(a, b) {
  return a.age < b.age;
}

function scoresMore(a, b) {
  return a.score > b.score;
}

function isInEarlierTeam(a, b) {
  return a.team < b.team || a.team == b.team && a.age < b.age;
}

function run(n) {
  random = newRandom(1);
  checksum = 0;
  for (turn = 0; turn < n; turn = turn + 1) {
    players = [];
    for (i = 0; i < 20000; i = i + 1) {
      player = new();
      player.age = randomBelow(random, 80);
      player.score = randomBelow(random, 100000);
      player.team = randomBelow(random, 500);
      push(players, player);
    }
    sort(players, isYounger);
    sort(players, scoresMore);
    sort(players, isInEarlierTeam);
    for (i = 0; i < length(players); i = i + 1) {
      checksum = mix(checksum, players[i].score);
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
  size = wordOr(0, 20);
  println("result " + run(size));
}
