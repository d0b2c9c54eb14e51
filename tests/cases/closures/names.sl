// A function expression is named after its place, or after the setting that it is all of.
Square = new();
Square.area = function (self) { return function () { }; };
Square.corner = new();
Square.corner.turn = (function () { });
twice = function () { };
PAIR = [function () { }, function () { }];

function main() {
  outer = function () { return [function () { }, function () { }]; };
  println(outer);
  println(outer());
  step = null;
  for (i = 0; i < 1; step = function () { }) {
    println(function () { });
    i = 1;
  }
  println(step);
  println([Square.area, Square:area(), Square.corner.turn]);
  println([twice, PAIR]);
  println(outer == main$1);

  // The name defines no function.
  main$1();
}
