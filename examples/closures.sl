// A closure that inlining removes. sumOfSquares makes a closure, and a box for total, which the
// closure assigns. Once each and the closure are inlined, nothing needs either: the graph is a plain
// loop. If each stays a call, both are allocated, and only the second graph has an `allocate`.
//
//   trifle --trace-call-tree --dump=graph --trace-only=main examples/closures.sl
//   trifle --dump=graph --trace-only=main --never-inline=each examples/closures.sl

function each(items, action) {
  for (i = 0; i < length(items); i = i + 1) {
    action(items[i]);
  }
}

function sumOfSquares(numbers) {
  total = 0;
  each(numbers, function (n) { total = total + n * n; });
  return total;
}

function main() {
  numbers = [1, 2, 3, 4, 5];
  sum = 0;
  for (round = 0; round < 500000; round = round + 1) {
    sum = sum + sumOfSquares(numbers);
  }
  println(sum);
}
