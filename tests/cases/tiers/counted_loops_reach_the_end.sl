// Checks long counted loops, which have a version without bounds checks, with limits on both sides
// of the last that is safe. A loop that ends early must stay in compiled code, and one that does not
// must fail at the very index.
// expect: deopt in shift at ReadIndex
function find(items, last, wanted) {
  for (i = 0; i <= last; i = i + 1) {
    if (items[i] == wanted) {
      return i;
    }
  }
  return -1;
}

function differences(items) {
  sum = 0;
  for (i = 1; i < length(items); i = i + 1) {
    sum = sum + (items[i] - items[i - 1]);
  }
  return sum;
}

function firstForty(items) {
  sum = 0;
  for (i = 0; i < 40 && items[i] < 35; i = i + 1) {
    sum = sum + items[i + 1];
  }
  return sum;
}

function shift(from, to, count) {
  for (i = 0; i < count; i = i + 1) {
    to[i] = from[i] + from[i + 2];
  }
  return to[count - 1];
}

function upTo(count) {
  items = [];
  for (i = 0; i < count; i = i + 1) {
    push(items, i);
  }
  return items;
}

function main() {
  long = upTo(100);
  short = upTo(36);
  sum = 0;
  for (round = 0; round < 2000; round = round + 1) {
    sum = sum + find(long, 99, 100) + find(long, 99 + round % 3, 99) + differences(long);
    sum = sum + firstForty(long) + firstForty(short) + shift(long, newArray(98, 0), 98);
  }
  println(sum);
  println(shift(long, newArray(99, 0), 99));
}
