// Checks the error for an array as a property key.
function main() {
  new()[[1]] = 1;
}
