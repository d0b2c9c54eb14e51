// Checks the error for reading a property of an array.
function main() {
  [1].length;
}
