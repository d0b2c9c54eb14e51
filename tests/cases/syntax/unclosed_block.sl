// Checks that a missing brace is reported with the line of the brace that is still open.
function helper() {
  return 1;

function main() { }
