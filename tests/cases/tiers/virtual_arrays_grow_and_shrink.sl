// Checks small arrays from newArray() and push() that are never allocated, in both forms, and exits
// that have to rebuild them.
// expect: deopt in values at Multiply
// expect: deopt in floats at Multiply
// expect: deopt in drain at Add
function values(i, factor) {
  items = newArray(2, i);
  push(items, 7);
  items[0] = pop(items) + length(items);
  scaled = factor * 2;
  push(items, scaled);
  return items;
}

function floats(x, factor) {
  point = newArray(3, x * 0.5);
  point[1] = x + 0.25;
  list = [];
  push(list, point[1]);
  push(list, pop(point));
  scaled = factor * 2;
  push(list, scaled);
  return [point, list];
}

// Once it is empty, an array may take the other form.
function drain(x, count) {
  list = [];
  push(list, x + 0.5);
  pop(list);
  push(list, "text");
  push(list, count);
  return list[count] + pop(list);
}

function long(i) {
  list = newArray(8, 0);
  push(list, i);
  push(list, i + 1);
  push(list, i + 2);
  return list[8] + list[10] + length(list) + length(newArray(0, 0.5));
}

function main() {
  sum = 0;
  for (i = 0; i < 20000; i = i + 1) {
    sum = sum + values(i, 3)[0] + floats(i * 1.0, 3)[1][1] + long(i);
    drain(1.0, 0);
  }
  println(sum);
  println(values(1, 0.25));
  println(floats(1e300, 0.25));
  println(drain(1.0, 1));
}
