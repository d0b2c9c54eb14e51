// A method call goes from one receiver to many. With one class, animal:legs() is a shape check and
// an inlined method. With three it is a chain of those. With twelve, the method is looked up in a
// table and called indirectly.
//
//   trifle --trace-rewrites --trace-only=countLegs examples/methods.sl
//   trifle --specialization-stats examples/methods.sl

Animal = new();

function animalWith(legs) {
  class = new(Animal);
  class.legs = legs;
  return new(class);
}

ZOO = [
  animalWith(function (self) { return 0; }), animalWith(function (self) { return 2; }),
  animalWith(function (self) { return 4; }), animalWith(function (self) { return 5; }),
  animalWith(function (self) { return 6; }), animalWith(function (self) { return 8; }),
  animalWith(function (self) { return 10; }), animalWith(function (self) { return 14; }),
  animalWith(function (self) { return 16; }), animalWith(function (self) { return 30; }),
  animalWith(function (self) { return 100; }), animalWith(function (self) { return 750; })
];

function countLegs(kinds) {
  legs = 0;
  for (i = 0; i < 120000; i = i + 1) {
    animal = ZOO[i % kinds];
    legs = legs + animal:legs();
  }
  return legs;
}

function main() {
  println("one kind: " + countLegs(1));
  println("three kinds: " + countLegs(3));
  println("twelve kinds: " + countLegs(12));
}
