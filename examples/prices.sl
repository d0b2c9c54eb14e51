// A hot function is compiled with its callees inlined, and then compiled again by GCC. Both codes
// assume that a price is an integer, so the first price with a fraction sends the program back to
// the interpreter.
//
//   trifle --sync --trace-compilation --trace-inlining --trace-deopt examples/prices.sl

function tax(price) {
  return price / 5;
}

function gross(price) {
  return price + tax(price);
}

function audit(price) {
  if (price < 0 || price > 1000000) {
    println("strange price: " + price);
  }
  if (price % 10 == 9 && price > 100) {
    println("charming price: " + price);
  }
}

function sell(price, count) {
  total = 0;
  for (i = 0; i < count; i = i + 1) {
    total = total + gross(price);
    if (i % 500 == 0) {
      audit(price);
    }
  }
  return total;
}

function main() {
  println(sell(10, 200000));
  println(sell(2.5, 4));
}
