// Checks the error for the floor of an infinity.
function main() {
  floor(-1e999);
}
