// A short program that gives every listener something to say: it gets hot, meets an item with
// another shape and a price in cents, gets hot again, and at last adds to a string.

function add(a, b) {
  return a + b;
}

function cost(item) {
  return item.price * item.count;
}

function total(item, n) {
  if (n == 0) {
    return 0;
  }
  return add(cost(item), total(item, n - 1));
}

function main() {
  item = new();
  item.price = 3;
  item.count = 2;
  sum = 0;
  for (i = 0; i < 500; i = i + 1) {
    sum = total(item, 4);
  }
  item = new();
  item.count = 2;
  item.price = 2.5;
  for (i = 0; i < 500; i = i + 1) {
    sum = total(item, 4);
  }
  println(add("sum: ", sum));
}
