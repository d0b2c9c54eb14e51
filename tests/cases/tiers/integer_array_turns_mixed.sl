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

// The first iteration is peeled, and always tests its element. So that one is an integer.
function padded(items) {
  items[0] = 1;
  while (length(items) < 40) { push(items, 1); }
  return items;
}

function copied(value) {
  from = stored(value);
  to = newArray(40, 0);
  for (i = 0; i < 40; i = i + 1) { to[i] = from[i]; }
  return to;
}

// Pushing a plain double leaves the flag as it is, so the change of form has to set it.
function halves(value) {
  floats = slice([1], 0, 0); // Empty, and not virtual.
  for (i = 0; i < 3; i = i + 1) { push(floats, i * 0.5); }
  floats[0] = 1;
  return padded([[1], floats][floor(value * 2) % 2]);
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

// Each way gets a `sum` of its own, which has met only integers so far. It has a new name too,
// since a function that keeps being redefined is no longer compiled at once.
function check(fresh, make, value) {
  defineFunction("function " + fresh + "(items) { total = 0; " +
    "for (i = 0; i < length(items); i = i + 1) { total = total + items[i]; } return total; }");
  for (round = 0; round < 300; round = round + 1) { fresh(make(round)); }
  return fresh(make(value));
}

function main() {
  big = 1 << 70;
  println(check(sum1, stored, big));
  println(check(sum2, pushed, 0.5));
  println(check(sum3, copied, big));
  println(check(sum4, function (x) { return padded([1, x]); }, big));
  println(check(sum5, function (x) { return padded([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, x]); }, big));
  println(check(sum6, function (x) { return padded(newArray(3, x)); }, big));
  println(check(sum7, function (x) { return padded(newArray(length(upTo(3)), x)); }, big));
  println(check(sum8, function (x) { return padded(newArray(40, x)); }, big));
  println(check(sum9, function (x) { return padded(slice(stored(x), 28, 32)); }, big));
  println(check(sum10, function (x) { return slice(stored(x), 1, 40); }, big));
  println(check(sum11, function (x) { return padded(newArray(40, x)); }, 0.5));
  println(check(sum12, halves, 0.5));
  for (round = 0; round < 300; round = round + 1) {
    items = upTo(40);
    spoiled(items, items, sum(items));
  }
  items = upTo(40);
  println(spoiled(items, items, big));
}
