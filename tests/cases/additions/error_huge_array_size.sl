// Checks the error for an array past the limit on size.
function main() {
  newArray(1 << 40, 0);
}
