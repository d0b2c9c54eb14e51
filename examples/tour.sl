// The program of the guide to the source, docs/guide.md. Its two small functions run on integers
// until they are compiled, and then get a float.
//
//   trifle --compile-threshold=100 --trace-compilation --trace-deopt examples/tour.sl

function twice(x) { return x + x; }
function f(a) { return 1 + twice(a) + a; }

function main() {
  for (i = 0; i < 200; i = i + 1) {
    f(i);
  }
  println(f(2.5));
}
