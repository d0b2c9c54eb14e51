// A closure and its box that were never allocated are rebuilt, still shared, at an exit.
function each(items, action) {
  for (i = 0; i < length(items); i = i + 1) { action(items[i]); }
}

function fold(items, total, combine) {
  each(items, function (item) { total = combine(total, item); });
  return total;
}

function weigh(items, weight) {
  calls = 0;
  sum = fold(items, 0, function (a, b) { calls = calls + 1; return a + b * weight; });
  return sum + calls;
}

function main() {
  total = 0;
  for (i = 0; i < 20000; i = i + 1) { total = total + weigh([1, 2, 3, 4], i); }
  println(total);
  println(weigh([1, 2, 0.5, 4], 2));
}

// expect: deopt in weigh$1 at Multiply
