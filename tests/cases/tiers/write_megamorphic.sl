// A write that has met more shapes than it caches still tells each field what it now holds.
Base = new();

function set(object, value) { object.x = value; }
function get(object) { return object.x; }

function fill(objects, values) {
  for (i = 0; i < 24000; i = i + 1) { set(objects[i % 12], values[i % length(values)]); }
  return [get(objects[0]), get(objects[10]), get(objects[11])];
}

function sum(object) {
  total = 0;
  for (i = 0; i < 5000; i = i + 1) { total = total + object.x; }
  return total;
}

function main() {
  objects = [];
  for (i = 0; i < 12; i = i + 1) {
    push(objects, new(new(Base)));
    for (j = 0; j < i; j = j + 1) { objects[i]["p" + j] = 0; }
  }
  for (i = 0; i < 11; i = i + 1) { objects[i].x = 0; }
  objects[11].x = 0.5;
  println(fill(objects, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1.5]));
  println(sum(objects[10]));
  println(fill(objects, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0.25, 12]));
  println(sum(objects[10]));
  println(fill(objects, [[1], "b"]));
}
