// The whole way of a program: fib starts in the interpreter, gets hot, is inlined into itself a few
// levels deep, and ends up as machine code. The policy has to say where the inlining stops.
//
//   trifle --trace-compilation --trace-inlining examples/fib.sl
//   trifle --trace-call-tree --inline=default:max-recursion=1 examples/fib.sl

function fib(n) {
  if (n < 2) {
    return n;
  }
  return fib(n - 1) + fib(n - 2);
}

function main() {
  println("fib(35) = " + fib(35));
}
