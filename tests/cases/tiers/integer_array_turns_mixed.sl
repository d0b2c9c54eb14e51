// A long loop skips the tag tests for an array of small integers. Each way of giving an array
// something else must send it to the loop's other version, whose test then fails.
function sum(items) {
  total = 0;
  for (i = 0; i < length(items); i = i + 1) { total = total + items[i]; }
  return total;
}

function upTo(count) {
  items = [];
  for (i = 0; i < count; i = i + 1) { push(items, i); }
  return items;
}

function stored(value) {
  items = upTo(40);
  items[30] = value;
  return items;
}

function pushed(value) {
  items = upTo(40);
  push(items, value);
  return items;
}

function padded(items) {
  while (length(items) < 40) { push(items, 1); }
  return items;
}

function copied(value) {
  from = stored(value);
  to = newArray(40, 0);
  for (i = 0; i < 40; i = i + 1) { to[i] = from[i]; }
  return to;
}

// The loop that adds also writes, through another name for the same array.
function spoiled(items, alias, value) {
  total = 0;
  for (i = 0; i < 39; i = i + 1) {
    total = total + items[i];
    alias[i + 1] = [i, value][i / 20];
  }
  return total;
}

// Each way gets a `sum` of its own, which has met only integers so far.
function check(make, value) {
  defineFunction("function fresh(items) { total = 0; " +
    "for (i = 0; i < length(items); i = i + 1) { total = total + items[i]; } return total; }");
  for (round = 0; round < 300; round = round + 1) { fresh(make(round)); }
  return fresh(make(value));
}

function main() {
  big = 1 << 70;
  println(check(stored, big));
  println(check(pushed, 0.5));
  println(check(copied, big));
  println(check(function (value) { return padded([1, value]); }, big));
  println(check(function (value) { return padded([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, value]); }, big));
  println(check(function (value) { return padded(newArray(3, value)); }, big));
  println(check(function (value) { return padded(newArray(length(upTo(3)), value)); }, big));
  println(check(function (value) { return newArray(40, value); }, big));
  println(check(function (value) { return padded(slice(stored(value), 28, 32)); }, big));
  println(check(function (value) { return slice(stored(value), 1, 40); }, big));
  println(check(function (value) { items = newArray(40, value); items[0] = 1; return items; }, 0.5));
  for (round = 0; round < 300; round = round + 1) {
    items = upTo(40);
    spoiled(items, items, sum(items));
  }
  items = upTo(40);
  println(spoiled(items, items, big));
}
