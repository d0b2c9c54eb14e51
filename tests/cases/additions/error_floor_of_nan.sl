// Checks the error for the floor of NaN.
function main() {
  floor(0.0 / 0);
}
