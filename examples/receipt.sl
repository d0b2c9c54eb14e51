// A short program that gives every listener something to say: it gets hot, shares a helper between
// numbers and strings, and then meets a price that is not an integer.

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
  println(add("whole: ", sum));
  item.price = 2.5;
  println(add("with cents: ", total(item, 4)));
}
