// Prints a million lines. In node, each call of console.log is a system call, so that twin joins
// its lines first.

function run(n) {
  for (i = 0; i < n; i = i + 1) {
    println("line " + i + " of " + n);
  }
  return n;
}

function main() {
  println("result " + run(1000000));
}
