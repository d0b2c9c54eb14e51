// Sites with more classes than a node caches still see each change to them.
Base = new();
Base.create = function (class, n) {
  self = new(class);
  self.n = n;
  self.half = 0.5;
  return self;
};
Base.value = function (self) { return self.n + self.half; };
Base.bonus = 0;

function total(objects) {
  sum = 0;
  for (i = 0; i < 20000; i = i + 1) {
    object = objects[i % 20];
    object.n = object.n + 0;
    sum = sum + object:value() + object.bonus;
  }
  return sum;
}

function main() {
  classes = [];
  objects = [];
  for (i = 0; i < 20; i = i + 1) {
    class = new(Base);
    class.own = main;
    push(classes, class);
    push(objects, class:create(i));
  }
  println(total(objects));
  Base.bonus = 1;
  println(total(objects));
  classes[19].value = function (self) { return 0; };
  println(total(objects));
  for (i = 0; i < 70; i = i + 1) { Base["extra" + i] = i; }
  Base.bonus = 2.5;
  classes[18].bonus = 0;
  println(total(objects));
}
