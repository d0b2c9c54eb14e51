// No integer is between 1 and 2, but the range of its tagged word is not empty.
function between(x, low, high) { if (x > low && x < high) { return typeOf(x + 0); } return null; }
function main() {
  c = 0;
  for (n = 0; n < 30000; n = n + 1) {
    if (between(n % 10, 0, 5) != null) { c = c + 1; }
    if (between(n % 7, 1, 2) != null) { c = c + 1; }
  }
  println(c);
}
