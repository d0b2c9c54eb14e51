// Checks that the hint for an increment uses the variable's name.
function main() {
  for (row = 0; row < 8; row++) { }
}
