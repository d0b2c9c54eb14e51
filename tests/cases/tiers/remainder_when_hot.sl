// Checks hot remainders as the operands turn wide, negative, big and fractional.
function work(a, b) {
  return [a % b, a / b, a % 8, a % 7, a % -3];
}

// Makes work() hot on ordinary operands, then gives it these, first once and then until it is hot.
function surprise(a, b) {
  for (i = 0; i < 500; i = i + 1) { work(i, 7); }
  first = "" + work(a, b);
  for (i = 0; i < 500; i = i + 1) { work(a, b); }
  println(first + " " + (first == "" + work(a, b)));
}

function main() {
  surprise(2147483648, 3);
  surprise(4294967301, 2147483648);
  surprise(4611686018427387903, 10);
  surprise(-9, 4);
  surprise(9, -4);
  surprise(-16, 8);
  surprise(-4611686018427387904, -1);
  surprise(-1180591620717411303425, 1000);
  surprise(-7.5, 2);
}

// expect: deopt in work at Remainder
