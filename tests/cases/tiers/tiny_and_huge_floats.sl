// Checks hot arithmetic on floats too small or large to fit in a tagged value.
function work(a, b) {
  return [a * b, a / b, a + b, a == b, a < b];
}

// Makes work() hot on ordinary operands, then gives it these, first once and then until it is hot.
function surprise(a, b) {
  for (i = 0; i < 500; i = i + 1) { work(i + 0.5, 2.0); }
  first = "" + work(a, b);
  for (i = 0; i < 500; i = i + 1) { work(a, b); }
  println(first + " " + (first == "" + work(a, b)));
}

function main() {
  surprise(1e+30, 1e+30);
  surprise(1e-30, 1e-30);
  surprise(1e+300, 1e+300);
  surprise(1e-300, 1e+300);
  surprise(5e-324, 2.0);
  surprise(-1e+38, 3.5);
  surprise(1e-39, 1e+39);
}
