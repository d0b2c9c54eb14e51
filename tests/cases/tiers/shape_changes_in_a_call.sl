// Compiled code keeps a stable shape across calls, so it must go when a callee changes that shape:
// by adding a property that hides an inherited one, by spilling, by ending a field of floats, or by
// turning a record into a table.
// expect: an object changed its shape from {size} from Shape
// expect: an object changed its shape from {ratio}
// expect: an object changed its shape from {a}
// expect: an object changed its shape from {word}
Shape = new();
Shape.area = function (self) { return self.size; };

// It is recursive, and so stays a call. The keys are computed, so the write has nothing to learn.
function put(object, key, value, depth) {
  if (depth > 0) { return put(object, key, value, depth - 1) + 1; }
  object[key] = value;
  return 0;
}

function areas(shape, other) {
  total = 0;
  for (i = 0; i < 20000; i = i + 1) {
    total = total + shape:area();
    put([other, shape][i / 19990], "area", function (self) { return 1000; }, 5);
    total = total + shape:area();
  }
  return total;
}

function ratios(box, other) {
  before = after = null;
  for (i = 0; i < 19991; i = i + 1) {
    before = box.ratio;
    put([other, box][i / 19990], "ratio", "none", 5);
    after = box.ratio;
  }
  return [before, after];
}

function spills(pair, other) {
  total = 0;
  for (i = 0; i < 20000; i = i + 1) {
    total = total + pair.a;
    put([other, pair][i / 19990], "no name", i, 5);
    total = total + pair.a;
  }
  return total;
}

function tables(record, other) {
  total = 0;
  for (i = 0; i < 20000; i = i + 1) {
    total = total + record.word;
    put([other, record][i / 19990], "no name", i, 5);
    total = total + record.word;
  }
  return total;
}

function main() {
  shape = new(Shape);
  shape.size = 1;
  println(areas(shape, new()));
  box = new();
  box.ratio = 0.25;
  box.ratio = 0.5;
  other = new();
  other[0] = 0;
  println(ratios(box, other));
  pair = new();
  pair.a = 1;
  println(spills(pair, other));
  record = new();
  put(record, "word", 1, 0);
  println(tables(record, other));
}
