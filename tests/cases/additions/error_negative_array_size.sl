// Checks the error for a negative array size.
function main() {
  newArray(-1, 0);
}
