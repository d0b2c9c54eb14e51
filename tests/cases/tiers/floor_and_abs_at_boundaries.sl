// Checks hot floor and abs where their results stop being small integers.
function work(a, b) {
  return [floor(a), abs(a), abs(b), -b, floor(b), toFloat(b)];
}

// Makes work() hot on ordinary operands, then gives it these, first once and then until it is hot.
function surprise(a, b) {
  for (i = 0; i < 500; i = i + 1) { work(i - 250.5, i - 250); }
  first = "" + work(a, b);
  for (i = 0; i < 500; i = i + 1) { work(a, b); }
  println(first + " " + (first == "" + work(a, b)));
}

function main() {
  surprise(-0.5, 0);
  surprise(-0.0, -4611686018427387903);
  surprise(4.6116860184273874e+18, 4611686018427387903);
  surprise(-4.611686018427388e+18, -1);
  surprise(4.611686018427388e+18, -4611686018427387904);
  surprise(-4.611686018427389e+18, 4611686018427387904);
  surprise(9.223372036854776e+18, -9223372036854775808);
  surprise(-1e-300, 1);
  surprise(1e+40, 9007199254740993);
}

// expect: deopt in work at Call
