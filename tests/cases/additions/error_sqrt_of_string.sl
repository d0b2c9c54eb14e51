// Checks the error for the square root of a string.
function main() {
  sqrt("4");
}
