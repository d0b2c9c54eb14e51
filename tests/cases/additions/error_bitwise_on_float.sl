// Checks the error for a bit operation on a float.
function main() {
  1.0 & 1;
}
