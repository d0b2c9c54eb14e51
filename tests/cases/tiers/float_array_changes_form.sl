// Checks arrays of plain doubles that take other values, or are emptied and refilled, in hot code.
// expect: deopt in put at WriteIndex
function put(array, index, value) {
  array[index] = value;
}

function total(array) {
  sum = 0.0;
  for (i = 0; i < length(array); i = i + 1) {
    sum = sum + array[i];
  }
  return sum;
}

function refill(array, value) {
  while (length(array) > 0) {
    pop(array);
  }
  push(array, value);
  push(array, value);
  push(array, value);
  return pop(array);
}

function main() {
  floats = newArray(4, 0.5);
  stack = [];
  sum = 0.0;
  for (i = 0; i < 100000; i = i + 1) {
    put(floats, i % 4, i * 0.25);
    sum = sum + total(floats) + refill(stack, 1.5);
  }
  println(sum);
  put(floats, 0, 1e300);
  put(floats, 1, -0.0);
  println(floats);
  put(floats, 2, 7);
  println(floats + " " + total(floats));
  println(refill(stack, "text") + stack);
  println(refill(stack, 1e-60) + " " + stack);
  push(stack, null);
  println(stack);
}
