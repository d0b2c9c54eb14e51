// On-stack replacement. main is called only once, so compiling it for its next call would be no
// use. Its loop is compiled instead, and the running call jumps into the new code.
//
//   trifle --trace-compilation examples/loop.sl
//   trifle --trace-compilation --osr-threshold=1000000000 examples/loop.sl

function main() {
  sum = 0.0;
  sign = 1.0;
  for (i = 1; i < 20000000; i = i + 2) {
    sum = sum + sign / i;
    sign = -sign;
  }
  println("pi is about " + 4 * sum);
}
