// Checks the error for reading past an array's end.
function main() {
  [1, 2][2];
}
