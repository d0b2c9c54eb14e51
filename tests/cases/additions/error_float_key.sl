// Checks the error for a float as a property key.
function main() {
  new()[1.5];
}
