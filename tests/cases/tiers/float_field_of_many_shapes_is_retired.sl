// A write that has met too many shapes is compiled for a receiver whose shape is known. Once new
// objects no longer keep a plain double there, that code must go, as the simulator expects.
function mark(object, value) { object.mark = value; }

function marked(value) {
  object = new();
  object.kind = 0;
  mark(object, value);
  return object;
}

function markOf(object) { return object.mark; }

function markMany() {
  last = null;
  for (i = 0; i < 5000; i = i + 1) { last = marked(0.5); }
  return last;
}

function main() {
  for (i = 0; i < 12; i = i + 1) {
    other = new();
    other["key" + i] = i;
    mark(other, i);
  }
  for (i = 0; i < 10; i = i + 1) { markMany(); }
  odd = new();
  odd.kind = 0;
  odd.mark = "text";
  println(markOf(odd) + " " + markOf(markMany()));
}
