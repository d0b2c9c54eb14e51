// Checks the error for the keys of null.
function main() {
  keys(null);
}
