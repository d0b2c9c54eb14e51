// Checks the error for a character index past the end.
function main() {
  charCode("né", 2);
}
