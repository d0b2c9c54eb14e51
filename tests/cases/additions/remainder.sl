// Checks that a remainder has the sign of the dividend, for every kind of number.
function main() {
  println(7 % 3);
  println(-7 % 3);
  println(7 % -3);
  println(-7 % -3);
  println(0 % 5);
  println(6 % 3);
  println(-4611686018427387904 % -1);
  println(-9223372036854775808 % -1);
  println(1000000000000000000000000000007 % 1000);
  println(-1000000000000000000000000000007 % 1000);
  println(5 % 1000000000000000000000000000000);
  println(7.5 % 2);
  println(-7.5 % 2);
  println(7 % 2.5);
  println(-4.0 % 2);
  println(1.0 % 0);
  println(1 % 0.0);
  println(2 + 7 % 4 * 2);
  println(2 * 7 % 4);
}
