// Compiled code assumes what the profile has seen. The product in factorial has always fitted a
// machine word, so it is compiled as one multiplication and a guard. For 30! the guard fails: the
// interpreter takes over in mid-loop, and the node rewrites itself to allow big integers.
//
//   trifle --trace-deopt --trace-compilation examples/overflow.sl

function factorial(n) {
  product = 1;
  for (i = 2; i <= n; i = i + 1) {
    product = product * i;
  }
  return product;
}

function repeat(n) {
  for (i = 0; i < 50000; i = i + 1) {
    factorial(n);
  }
  println(n + "! = " + factorial(n));
}

function main() {
  repeat(10);
  repeat(30);
}
