// Checks the error for has() on an array.
function main() {
  has([1], 0);
}
