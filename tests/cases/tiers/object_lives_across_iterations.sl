// Checks objects that a loop carries without allocating them: one replaced in each iteration, one
// with two names, two that swap, and one that escapes late. Compiled code is left in mid-loop.
function pair(x, y) {
  p = new();
  p.x = x;
  p.y = y;
  return p;
}

function accumulate(n, step, at) {
  sum = pair(0, 0);
  for (i = 0; i < n; i = i + 1) {
    add = i;
    if (i == at) { add = step; }
    sum = pair(sum.x + add, sum.y + sum.x % 7);
  }
  return sum.x + " " + sum.y;
}

function alias(n, at) {
  a = pair(0, 0);
  b = a;
  for (i = 0; i < n; i = i + 1) {
    a.x = a.x + 1;
    b.x = b.x + 2;
    if (i == at) { b = pair(1000, 0); }
  }
  return a.x + " " + b.x + " " + (a == b);
}

function swap(n) {
  a = pair(1, 0);
  b = pair(2, 0);
  for (i = 0; i < n; i = i + 1) {
    a.x = a.x + i;
    c = a;
    a = b;
    b = c;
  }
  return a.x + " " + b.x;
}

function escape(n, at) {
  kept = [];
  p = pair(0, 0);
  for (i = 0; i < n; i = i + 1) {
    p.x = p.x + i;
    if (i == at) { push(kept, p); }
    if (i % 100 == 99) { p = pair(p.x + 1, 0); }
  }
  if (length(kept) == 0) { return p.x + " []"; }
  return p.x + " " + [kept[0].x];
}

function all(at, step) {
  return accumulate(301, step, at) + ", " + alias(301, at) + ", " + swap(301) + ", " +
      escape(301, at);
}

function main() {
  for (round = 0; round < 200; round = round + 1) { all(-1, 0); }
  println(all(-1, 0));
  println(all(150, 5));
  for (round = 0; round < 200; round = round + 1) { all(round, 5); }
  println(all(250, 5));
  println(all(120, 4611686018427387000));
}

// expect: deopt in accumulate at If
// expect: deopt in alias at If
// expect: deopt in escape at If
