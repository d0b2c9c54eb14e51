// Once `*` repeats a string, this prints "ababab", an empty line, and 6.
function times(a, b) { return a * b; }

function main() {
  println(times("ab", 3));
  println(times("ab", 0));
  println(times(2, 3));
}
