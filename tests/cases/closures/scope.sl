// A function expression's body is a block inside the blocks around it.
function counter() {
  count = 0;
  return [function () { return count = count + 1; }, function () { return count; }];
}

function adder(a) { return function (b) { return function (c) { return a + b + c; }; }; }

function main() {
  // Variables live as long as the closures, which share them. Each call has its own.
  first = counter();
  second = counter();
  first[0]();
  first[0]();
  second[0]();
  println([first[1](), second[1]()]);
  println(adder(100)(20)(3));

  // A parameter hides a variable.
  x = 1;
  println(function (x) { x = x + 10; return x; }(5));
  println(x);

  // An assignment shows on both sides.
  read = function () { return x; };
  x = 2;
  println(read());
  function () { x = 3; }();
  println(x);

  // A name that no block around it has is its own, afresh in each call.
  fresh = function () { before = own; own = 1; return before; };
  println([fresh(), fresh()]);
  println(own);

  // A variable is in scope above its first assignment, and is null until then.
  early = function () { return late; };
  println(early());
  late = 4;
  println(early());

  // One of a sibling block is not.
  if (true) { inner = 5; }
  println(function () { return inner; }());

  factorial = function (n) { if (n < 2) { return 1; } return n * factorial(n - 1); };
  println(factorial(10));
}
