// A call has one of each variable, so closures made in one loop share the loop's variables.
function keep(value) { return function () { return value; }; }

function main() {
  shared = [];
  apart = [];
  for (i = 0; i < 3; i = i + 1) {
    square = i * i;
    push(shared, function () { return [i, square]; });
    push(apart, keep(i));
  }
  println([shared[0](), shared[2]()]);
  println([apart[0](), apart[2]()]);

  // `return` leaves only the function expression, whose own loops may break.
  for (i = 0; i < 2; i = i + 1) {
    println(function () { while (true) { break; } return i; }());
  }
}
