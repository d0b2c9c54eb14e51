// Checks the error for `!` on a number.
function main() {
  !1;
}
