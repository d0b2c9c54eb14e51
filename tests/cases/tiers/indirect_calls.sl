// Checks calls with too many callees to test for: missing and extra arguments, more than fit in
// registers, a builtin, and at last an undefined function.
function plus1(x) { return x + 1; }
function plus2(x) { return x + 2; }
function plus3(x) { return x + 3; }
function plus4(x) { return x + 4; }
function plus5(x) { return x + 5; }
function plus6(x) { return x + 6; }
function plus7(x) { return x + 7; }
function plus8(x) { return x + 8; }
function nine() { return 9; }

function weigh(a, b, c, d, e, f, g, h) {
  if (isNull(b)) { return -a; }
  if (isNull(h)) { return a + 2 * b; }
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}

function callAll(f, i, sums) {
  sums[0] = sums[0] + f(-i);
  sums[1] = sums[1] + f(i, 3);
  sums[2] = sums[2] + f(i, 1, 2, 3, 4, 5, 6, 7, 8);
}

function main() {
  all = [plus1, plus2, plus3, plus4, plus5, plus6, plus7, plus8, nine, weigh, abs];
  sums = [0, 0, 0];
  for (i = 0; i < 11000; i = i + 1) {
    callAll(all[i % 11], i, sums);
  }
  println(sums);
  callAll(missing, 0, sums);
}

// expect: indirect call in callAll
