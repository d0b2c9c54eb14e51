// Checks that a hot shift rejects a negative count.
function work(data, n) {
  return data >> n;
}

function main() {
  data = 40;
  for (i = 0; i < 5000; i = i + 1) { work(data, i % 3); }
  println(work(data, 1));
  println(work(data, -1));
}

// expect: deopt in work at ShiftRight
