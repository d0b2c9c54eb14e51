// Checks that continue runs the step of hot nested for loops, even a step that overflows.
function main() {
  total = 0;
  for (i = 0; i < 200; i = i + 1) {
    if (i % 3 == 0) { continue; }
    for (j = 0; j < 200; j = j + 1) {
      if ((i + j) % 2 == 0) { continue; }
      if (j > i) { break; }
      total = total + j;
    }
    total = total + j * 1000;
  }
  println(total);

  even = 0;
  for (n = (1 << 62) - 5000; n < (1 << 62) + 10; n = n + 1) {
    if (n & 1 == 1) { continue; }
    even = even + 1;
  }
  println(even + " " + n);
}

// expect: deopt in main at Add
