// Settings run in order, after the functions are defined and before main.
FIRST = println(double(2));
function double(n) { return 2 * n; }
SECOND = println(FIRST + 1);
Config = new();
Config.limits = new();
Config.limits.depth = SECOND;
sqrt = "a constant wins over a builtin";

function hides(FIRST) {
  FIRST = FIRST + 1;
  return function () { return FIRST = FIRST * 2; }();
}

function main() {
  println([FIRST, SECOND, LAST, Config.limits.depth]);
  println(hides(10));
  println(sqrt);
  Config.limits.depth = 7;
  println(Config.limits.depth);
  println(eval("sl", "function main() { return LAST; }"));
  defineFunction("function double(n) { return n * FIRST; }");
  println(double(3));
}

LAST = 6;
