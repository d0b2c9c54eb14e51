// Checks that hot arithmetic keeps the sign of zero.
function work(a, b) {
  return [a * b, a + b, a - b, -a, a + 0, 0 - a, abs(a), a == b, 1.0 / a];
}

// Makes work() hot on ordinary operands, then gives it these, first once and then until it is hot.
function surprise(a, b) {
  for (i = 0; i < 500; i = i + 1) { work(i + 0.5, 2.0); }
  first = "" + work(a, b);
  for (i = 0; i < 500; i = i + 1) { work(a, b); }
  println(first + " " + (first == "" + work(a, b)));
}

function main() {
  surprise(0.0, -1.0);
  surprise(-0.0, -0.0);
  surprise(-0.0, 0.0);
  surprise(0.0, 0.0);
  surprise(-0.0, 0);
  surprise(0, -1.0);
}

// expect: deopt in work at Multiply
