// Checks the kind and value of each numeric builtin's result.
function main() {
  println(sqrt(16));
  println(sqrt(2.0));
  println(sqrt(-1));
  println(sin(0));
  println(cos(0));
  println(sin(1.0));
  println(abs(-3));
  println(abs(-3.5));
  println(abs(-0.0));
  println(abs(-4611686018427387904));
  println(abs(-(1 << 80)));
  println(floor(2.7));
  println(floor(-2.1));
  println(floor(-0.0));
  println(floor(7));
  println(floor(1e30));
  println(toFloat(3));
  println(toFloat(2.5));
  println(toFloat(1 << 70));
  println(toFloat(1 << 2000));
}
