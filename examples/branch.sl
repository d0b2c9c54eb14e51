// Where two paths join, a variable that they set differently becomes a phi in the graph.
//
//   trifle --compile-threshold=100 --dump=graph --trace-only=scale examples/branch.sl

function scale(x) {
  if (x < 50) {
    x = x * 3;
  }
  return x;
}

function main() {
  sum = 0;
  for (i = 0; i < 200; i = i + 1) {
    sum = sum + scale(i);
  }
  println(sum);
}
