// Checks that mixing gives a float, and that comparisons between the kinds are exact.
function main() {
  println(1 + 0.5);
  println(0.5 * 4);
  println(3 - 3.0);
  println(7 / 2.0);
  println(7 / 2);
  println(1 / 0.0);
  println(-1.0 / 0);
  println(1 / -0.0);
  println((1 << 100) * 1.0);
  println(1e-200 * 1e-100);
  println(1e200 * 1e200);
  println(1 == 1.0);
  println(0.0 == -0.0);
  println(9007199254740993 == 9007199254740992.0);
  println(9007199254740993 > 9007199254740992.0);
  println((1 << 100) == 1267650600228229401496703205376.0);
  println((1 << 100) + 1 > 1267650600228229401496703205376.0);
  println((1 << 2000) < 1e999);
  println(9007199254740993 + 0.0);
  println(18446744073709553665 + 0.0);
  println(1e300 == 1e300);
  println(0.0 / 0 == 0.0 / 0);
  println(0.0 / 0 != 0.0 / 0);
  println(0.0 / 0 < 1);
  println(0.0 / 0 >= 1);
  println(1.0 == "1.0");
}
