// Checks that a missing semicolon is reported at the next token, with the line that lacks it.
function main() {
  println("not printed")
  return 1;
}
