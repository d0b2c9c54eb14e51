// Checks the error for toNumber() on a number.
function main() {
  toNumber(1);
}
