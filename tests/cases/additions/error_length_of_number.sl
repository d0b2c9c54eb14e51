// Checks the error for the length of a number.
function main() {
  length(5);
}
