// Checks unary minus and not, and that they bind tighter than `*`.
function main() {
  println(-5);
  println(- -5);
  println(3 - -2);
  println(3--2);
  println(-2 * -3);
  println(-(2 + 3));
  println(-(-4611686018427387904));
  println(-(1 << 62));
  println(-(-9223372036854775808));
  println(-(0.0));
  println(-(1.5 + 1));
  println(!true);
  println(!!true);
  println(!(1 < 2) == false);
  println(!false && false);
  println(-7 / 2);
}
