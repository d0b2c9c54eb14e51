// Checks the hint for a declared variable.
function main() {
  var count = 0;
}
