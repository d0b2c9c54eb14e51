// Checks the error for popping an empty array.
function main() {
  pop([]);
}
