// Compiled code never checks that an inlined function is still the same. Instead, redefining tax
// throws away all code that contains it, which is then compiled again with the new body.
//
//   trifle --trace-compilation examples/redefinition.sl

function tax(price) {
  return price / 10;
}

function takings(customers) {
  total = 0;
  for (i = 0; i < customers; i = i + 1) {
    total = total + 200 + tax(200);
  }
  return total;
}

function main() {
  println("before: " + takings(500000));
  defineFunction("function tax(price) { return price / 4; }");
  println("after: " + takings(500000));
}
