// Checks hot bit operations on negative and big operands.
function work(a, b) {
  return [a & b, a | b, a ^ b];
}

// Makes work() hot on ordinary operands, then gives it these, first once and then until it is hot.
function surprise(a, b) {
  for (i = 0; i < 500; i = i + 1) { work(i, 85); }
  first = "" + work(a, b);
  for (i = 0; i < 500; i = i + 1) { work(a, b); }
  println(first + " " + (first == "" + work(a, b)));
}

function main() {
  surprise(-1, 255);
  surprise(-4611686018427387904, 4611686018427387903);
  surprise(4611686018427387904, -1);
  surprise(-1180591620717411303424, 1180591620717411303424);
  surprise(1180591620717411303429, 7);
}

// expect: deopt in work at BitAnd
