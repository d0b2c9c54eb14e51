// Checks the error for a negative shift count.
function main() {
  1 << -1;
}
