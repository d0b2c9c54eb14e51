// Checks that a float shows as the shortest text that reads back the same.
function main() {
  println(1.5);
  println(2.0);
  println(2e-3);
  println(1E3);
  println(1e+2);
  println(0.1 + 0.2);
  println(1e15);
  println(9999999999999998.0);
  println(1e16);
  println(1.5e16);
  println(0.0001);
  println(0.00001);
  println(1.25e-7);
  println(1e100);
  println(5e-324);
  println(1.7976931348623157e308);
  println(1e999);
  println(-1e999);
  println(-0.0);
  println(1e-999);
  println(0.0 / 0);
  println("x" + 1.0);
  println(typeOf(1.5));
}
