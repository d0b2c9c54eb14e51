// Checks the error for writing at a negative index.
function main() {
  [1, 2][-1] = 0;
}
