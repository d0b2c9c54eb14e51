// Two objects with the same properties have different shapes if they got them in another order. A
// node that reads from both keeps an entry for each shape in its inline cache.
//
//   trifle --trace-rewrites --trace-only=width examples/layouts.sl

function width(box) { return box.w; }

function main() {
  first = new();
  first.w = 3;
  first.h = 4;
  second = new();
  second.h = 4;
  second.w = 5;
  println(width(first) + width(first) + width(second));
}
