// Checks that a loop up to and including the array's size keeps its bounds check.
// expect: deopt in clear at WriteIndex
function clear(items, last) {
  for (i = 0; i <= last; i = i + 1) {
    items[i] = 0.5;
  }
}

function main() {
  items = newArray(100, 1.5);
  for (round = 0; round < 2000; round = round + 1) {
    clear(items, 99);
  }
  println(items[99]);
  clear(items, 100);
}
