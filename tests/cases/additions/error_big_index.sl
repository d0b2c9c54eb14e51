// Checks the error for an index past 64 bits.
function main() {
  [1, 2][1 << 64];
}
