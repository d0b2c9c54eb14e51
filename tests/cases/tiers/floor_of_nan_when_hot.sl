// Checks that a hot floor() rejects NaN.
function work(data, n) {
  return floor(data * n);
}

function main() {
  data = 2.5;
  for (i = 0; i < 5000; i = i + 1) { work(data, i + 0.5); }
  println(work(data, 1));
  println(work(data, 0.0 / 0));
}

// expect: deopt in work at Multiply
