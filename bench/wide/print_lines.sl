// Prints a million lines. In node, each call of console.log is a system call, so that twin joins
// its lines first.

function run(n) {
  for (i = 0; i < n; i = i + 1) {
    println("line " + i + " of " + n);
  }
  return n;
}

// The number that the command line gives at this index, if it gives one.
function wordOr(index, fallback) {
  words = arguments();
  if (index >= length(words) || isNull(toNumber(words[index]))) {
    return fallback;
  }
  return toNumber(words[index]);
}

function main() {
  size = wordOr(0, 1000000);
  println("result " + run(size));
}
