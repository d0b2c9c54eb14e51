// A shared helper mixes up its callers' profiles: the call in fold would see add and larger.
// Splitting gives each caller its own copy of fold, in which that call has only one target.
//
//   trifle --trace-splitting --trace-call-tree examples/splitting.sl
//   trifle --no-split --trace-polymorphism examples/splitting.sl

function fold(items, combine) {
  result = items[0];
  for (i = 1; i < length(items); i = i + 1) {
    result = combine(result, items[i]);
  }
  return result;
}

function add(a, b) {
  return a + b;
}

function larger(a, b) {
  if (a > b) {
    return a;
  }
  return b;
}

function sum(items) {
  return fold(items, add);
}

function maximum(items) {
  return fold(items, larger);
}

function main() {
  items = [3, 1, 4, 1, 5, 9, 2, 6];
  total = 0;
  for (i = 0; i < 200000; i = i + 1) {
    total = total + sum(items) + maximum(items);
  }
  println(total);
}
