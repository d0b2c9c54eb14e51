// A closure outlives the function that made it, and text may hold function expressions.
function make(n) { return function () { return n; }; }

function main() {
  old = make(1);
  defineFunction("function make(n) { return function () { return -n; }; }");
  println([old(), make(2)(), old]);
}
