// Once `a &^ b` clears the bits of b in a, this prints 4000, 8 and 1180591620717411303424.
function clear(a, b) { return a &^ b; }

function main() {
  sum = 0;
  for (i = 0; i < 2000; i = i + 1) {
    sum = sum + clear(i % 8, 3);
  }
  println(sum);
  println(clear(12, 6));
  println(clear((1 << 70) + 5, 7));
}
