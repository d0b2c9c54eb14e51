// Checks that a hot loop's bounds check follows an array that shrinks while it runs.
function main() {
  a = newArray(6000, 1);
  total = 0;
  for (i = 0; i < 6000; i = i + 1) {
    total = total + a[i];
    if (i >= 5000) { pop(a); }
    if (i % 2500 == 0) { println(total); }
  }
}

// expect: deopt in main at ReadIndex
