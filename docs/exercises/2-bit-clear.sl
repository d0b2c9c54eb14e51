// Once `a &^ b` clears the bits of b in a, this prints 4000, 8, and then true twice.
function clear(a, b) { return a &^ b; }

function main() {
  sum = 0;
  for (i = 0; i < 2000; i = i + 1) {
    sum = sum + clear(i % 8, 3);
  }
  println(sum);
  println(clear(12, 6));
  huge = 1 << 200;
  println(clear(huge + 5, 7) == huge);
  println(clear(huge + 5, huge) == 5);
}
