// Checks that hot comparisons between integers and floats do not round.
function work(a, b) {
  return [a < b, a == b, a > b, b <= a, b != a];
}

// Makes work() hot on ordinary operands, then gives it these, first once and then until it is hot.
function surprise(a, b) {
  for (i = 0; i < 500; i = i + 1) { work(i, 250.0); }
  first = "" + work(a, b);
  for (i = 0; i < 500; i = i + 1) { work(a, b); }
  println(first + " " + (first == "" + work(a, b)));
}

function main() {
  surprise(3, 3.0);
  surprise(9007199254740993, 9007199254740992.0);
  surprise(4611686018427387903, 4.611686018427388e+18);
  surprise(-4611686018427387904, -4.611686018427388e+18);
  surprise(-9007199254740993, -9007199254740992.0);
  surprise(18446744073709551617, 1.8446744073709552e+19);
  surprise(1, 1e999);
}

// expect: deopt in work at Less
