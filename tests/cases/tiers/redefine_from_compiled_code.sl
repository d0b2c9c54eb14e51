// Checks that compiled code which redefines a function it has inlined calls the new body next.
function rate() {
  return 0;
}

function review(i) {
  if (i % 100000 == 0) {
    defineFunction("function rate() { return " + (i / 100000 + 1) + "; }");
  }
  return 0;
}

function main() {
  total = 0;
  for (i = 0; i < 300000; i = i + 1) {
    total = total + rate() + review(i) + 1000 * rate();
  }
  println(total);
}

// expect: rate was redefined
// expect: deopt in review after invalidation
