// Each evaluation of a function expression gives a new Function, equal only to itself.
function make() { return function () { return 1; }; }

function main() {
  f = make();
  println(f == f);
  println(f == make());
  println(f != make());
  println(typeOf(f));
  println(isExecutable(f));
  println(isInstance(typeOf(main), f));
  println(function (a, b) { return [a, b]; }(1));
  println(function (a) { return a; }(1, println(2)));
  function () { println("a statement"); }();
  println(function () { }());
  registerShutdownHook(function () { println(f); });
}
