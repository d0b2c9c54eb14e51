// Checks that a syntax error is reported before a misplaced break above it.
function main() {
  break;
  return (1 + 2;
}
