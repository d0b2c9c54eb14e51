// Checks the error for negating a string.
function main() {
  -"a";
}
