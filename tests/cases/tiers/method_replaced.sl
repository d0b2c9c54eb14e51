// Code that relied on a method is thrown away when it is replaced or shadowed, even while it runs.
Animal = new();
Animal.legs = function (self) { return 4; };
Bird = new(Animal);
Hen = new(Bird);

// The key is computed, so that the write itself has nothing to learn.
function count(hen, holder, legs) {
  holders = [new(), holder];
  names = ["other", "legs"];
  total = 0;
  for (i = 0; i < 20000; i = i + 1) {
    if (i % 10000 == 0) { holders[i / 10000][names[i / 10000]] = function (self) { return legs; }; }
    total = total + hen:legs();
  }
  return total;
}

function main() {
  hen = new(Hen);
  println([count(hen, new(), 0), count(hen, Animal, 3), count(hen, Bird, 2), count(hen, Hen, 1)]);
  println(count(new(Bird), new(), 0));
  println([count(hen, hen, 0), count(new(Hen), new(), 0), count(new(Animal), new(), 0)]);
}

// expect: Animal.legs was replaced
// expect: Animal.legs was shadowed by Bird
// expect: Bird.legs was shadowed by Hen
// expect: an object changed its shape from {} from Hen
// expect: deopt in count at ReadProperty
