// Closures, constants and methods together.
LIMIT = 100;

Shape = new();
Shape.isLarge = function (self) { return self:area() > LIMIT; };

Square = new(Shape);
Square.area = function (self) { return self.side * self.side; };

function each(items, action) {
  for (i = 0; i < length(items); i = i + 1) { action(items[i]); }
}

function main() {
  square = new(Square);
  square.side = 12;
  count = 0;
  each([square, square], function (shape) { if (shape:isLarge()) { count = count + 1; } });
  println(count);
}
