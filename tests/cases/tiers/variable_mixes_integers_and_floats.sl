// Checks a loop variable that goes back and forth between an integer and a float.
function main() {
  x = 0;
  for (i = 0; i < 6000; i = i + 1) {
    x = x + i / 3;
    if (i % 1000 == 499) { x = x * 0.75; }
    if (i % 1000 == 999) {
      println(x);
      if (i % 2000 == 999) { x = floor(x); } else { x = 1; }
      println(x);
    }
  }
}

// expect: deopt in main at If
