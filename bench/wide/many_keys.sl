// Fills one object with a million string keys, looks up keys of which half are there, and walks
// them all.

function run(n) {
  table = new();
  for (i = 0; i < n; i = i + 1) {
    table["key" + 2 * i] = i;
  }
  total = 0;
  for (i = 0; i < n; i = i + 1) {
    key = "key" + i;
    if (has(table, key)) {
      total = total + table[key];
    }
  }
  names = keys(table);
  for (i = 0; i < length(names); i = i + 1) {
    total = total + length(names[i]);
  }
  return total;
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
  size = wordOr(0, 1000000);
  println("result " + run(size));
}
