// Checks the error for an integer remainder by zero.
function main() {
  5 % 0;
}
