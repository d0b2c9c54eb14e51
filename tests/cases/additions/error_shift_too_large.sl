// Checks the error for a shift past the limit on an integer's size.
function main() {
  1 << (1 << 40);
}
