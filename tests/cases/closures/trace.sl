// An error's trace names function expressions.
function main() {
  function () { return 1 / 0; }();
}
