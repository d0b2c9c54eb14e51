// Checks the error for indexing a string.
function main() {
  "abc"[0];
}
