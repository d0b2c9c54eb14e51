// A thousand closures of one expression are one callee. Many expressions make a site indirect.
function adder(n) { return function (x) { return x + n; }; }

function apply(functions, i) { return functions[i % length(functions)](i, 1, 2, 3, 4, 5, 6); }

function total(functions) {
  sum = 0;
  for (i = 0; i < 10000; i = i + 1) { sum = sum + apply(functions, i); }
  return sum;
}

function main() {
  adders = [];
  for (n = 0; n < 1000; n = n + 1) { push(adders, adder(n)); }
  println(total(adders));
  k = 1;
  println(total([
    function () { return k; }, function (a) { return k; }, function (a, b) { return b + k; },
    function () { return 0; }, function (a, b, c, d, e, f, g) { return g + k; },
    function (a, b, c, d, e, f, g, h) { if (h == null) { return k; } }, function () { return -k; },
    function (a, b, c, d, e) { return e + k; }, function () { return k = 1; }, adder(0)
  ]));
}

// expect: deopt in apply at Call
// expect: indirect call in apply
