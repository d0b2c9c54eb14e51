// Checks the error for a float as an array index.
function main() {
  [1, 2][1.0];
}
