// Checks that a hot array write rejects a negative index.
function work(data, n) {
  return data[n] = n;
}

function main() {
  data = [1, 2, 3];
  for (i = 0; i < 5000; i = i + 1) { work(data, i % 3); }
  println(work(data, 1));
  println(work(data, -1));
}

// expect: deopt in work at WriteIndex
