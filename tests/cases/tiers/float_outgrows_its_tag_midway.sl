// Floats that need a box in the interpreter, and none in compiled code, teach a node nothing.
// The simulator therefore sees the same rewrites as a real run.
function vanish(x) { return x * x * 0.0; }

function shrink(x, times) {
  for (i = 0; i < times; i = i + 1) { x = -sqrt(abs(x * x)) / 10.0; }
  return x;
}

function choose(x, keeps) {
  y = x * 2.0;
  if (keeps) { y = x; }
  return [y, y == x];
}

function main() {
  for (round = 0; round < 3; round = round + 1) {
    x = [1.5, 1e30, 1e-100][round];
    results = null;
    for (i = 0; i < 500; i = i + 1) {
      results = [vanish(x), shrink(x, 5), choose(x, i % 2 == 0), choose(x, i % 2 == 1)];
    }
    println(results);
  }
  // A cell that is no box does not pass for a float.
  println(vanish(100000000000000000000));
}

// expect: deopt in vanish at Multiply
