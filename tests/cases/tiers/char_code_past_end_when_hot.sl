// Checks that a hot charCode() rejects an index at the end.
function work(data, n) {
  return charCode(data, n);
}

function main() {
  data = "abc";
  for (i = 0; i < 5000; i = i + 1) { work(data, i % 3); }
  println(work(data, 1));
  println(work(data, 3));
}

// expect: deopt in work at Call
