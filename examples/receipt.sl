// A short program that gives every listener something to say: it gets hot, meets a price that is
// not an integer, gets hot again, and at last uses its adding helper on a string.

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
  item.price = 2.5;
  for (i = 0; i < 500; i = i + 1) {
    sum = total(item, 4);
  }
  println(add("sum: ", sum));
}
