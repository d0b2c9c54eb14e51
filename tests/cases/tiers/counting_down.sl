// A loop that counts down has a version without bounds checks, if it starts within the array.
// expect: deopt in weigh at ReadIndex
function weigh(items, first) {
  sum = 0;
  for (i = first; i >= 0; i = i - 1) {
    if (i < first) { sum = sum + items[i + 2] * i; }
  }
  return sum;
}

// This counter also rises, so where it starts says nothing.
function zigzag(items, jump) {
  sum = 0;
  for (i = 30; i >= 0; i = i - 1) {
    sum = sum + items[i];
    if (i == 3 && jump > 0) {
      i = jump;
      jump = 0;
    }
  }
  return sum;
}

function main() {
  items = [];
  for (i = 0; i < 40; i = i + 1) { push(items, i); }
  sum = 0;
  for (round = 0; round < 2000; round = round + 1) {
    sum = sum + weigh(items, 38) + weigh(items, 20) + zigzag(items, round % 2 * 40);
  }
  println(sum);
  println(weigh(items, 39));
}
