// Checks that a hot remainder rejects a zero divisor.
function work(data, n) {
  return data % n;
}

function main() {
  data = 40;
  for (i = 0; i < 5000; i = i + 1) { work(data, i + 1); }
  println(work(data, 1));
  println(work(data, 0));
}

// expect: deopt in work at Remainder
