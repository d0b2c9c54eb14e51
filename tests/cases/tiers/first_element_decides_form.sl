// Checks newArray() and a first push() whose value compiled code knows nothing about. A float, even
// a boxed one, must give an array of floats, as it does in the interpreter.
// expect: deopt in first at ReadIndex
function first(list) {
  return list[0];
}

function filled(values, i) {
  return newArray(2, values[i]);
}

function pushed(list, values, i) {
  push(list, values[i]);
  return list;
}

function main() {
  values = [1, "a", null, [2], true, 0.5, 1e300];
  count = 0;
  for (i = 0; i < 20000; i = i + 1) {
    count = count + (length(filled(values, i % 7)) + length(pushed([], values, i % 7)));
    first(pushed([], values, i % 5));
  }
  println(count);
  for (i = 0; i < 7; i = i + 1) {
    println(first(filled(values, i)) + " " + pushed(pushed([], values, i), values, 6 - i));
    println(pushed(filled(values, 5), values, i));
  }
}
