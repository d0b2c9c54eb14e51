// Checks that hot comparisons treat NaN as unordered, also when negated.
function work(a, b) {
  return [a < b, a <= b, a > b, a >= b, a == b, a != b, !(a < b), a == a];
}

// Makes work() hot on ordinary operands, then gives it these, first once and then until it is hot.
function surprise(a, b) {
  for (i = 0; i < 500; i = i + 1) { work(i + 0.5, 250.5); }
  first = "" + work(a, b);
  for (i = 0; i < 500; i = i + 1) { work(a, b); }
  println(first + " " + (first == "" + work(a, b)));
}

function main() {
  surprise(1.0, 2.0);
  surprise(0.0 / 0, 1.0);
  surprise(1.0, 0.0 / 0);
  surprise(0.0 / 0, 0.0 / 0);
  surprise(1e999, 1e999);
  surprise(0.0 / 0, 1);
}

// expect: deopt in work at Less
