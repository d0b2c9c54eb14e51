// Checks hot shifts as the count and the result outgrow a machine word.
function work(a, b) {
  return [a << b, a >> b];
}

// Makes work() hot on ordinary operands, then gives it these, first once and then until it is hot.
function surprise(a, b) {
  for (i = 0; i < 500; i = i + 1) { work(i, i % 8); }
  first = "" + work(a, b);
  for (i = 0; i < 500; i = i + 1) { work(a, b); }
  println(first + " " + (first == "" + work(a, b)));
}

function main() {
  surprise(1, 61);
  surprise(-1, 62);
  surprise(0, 64);
  surprise(1, 62);
  surprise(3, 61);
  surprise(1, 63);
  surprise(1, 64);
  surprise(-5, 65);
  surprise(4611686018427387903, 128);
  surprise(1180591620717411303424, 8);
}

// expect: deopt in work at ShiftLeft
