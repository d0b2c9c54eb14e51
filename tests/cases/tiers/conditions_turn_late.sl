// Checks conditions made of &&, || and ! and of inlined predicates, each part of which has only
// gone one way when the function is compiled.
function isSmall(x) { return x < 1000; }
function isInside(x) { return x >= 0 && isSmall(x); }

function classify(x, y) {
  class = 0;
  if (isInside(x) && isInside(y)) { class = class + 1; }
  if (!isSmall(x) || y == 7777) { class = class + 2; }
  if (!(x == -5 || !isInside(y))) { class = class + 4; }
  isAbove = x > y && !isSmall(y);
  if (isAbove) { class = class + 8; }
  while (!isSmall(x) && (x % 2 == 0 || y < 0)) {
    x = x / 2;
    class = class + 16;
  }
  return class;
}

function warmThenClassify(x, y) {
  sum = 0;
  for (i = 0; i < 20000; i = i + 1) { sum = sum + classify(i % 1000, 999); }
  println(sum + " " + classify(x, y));
}

function main() {
  warmThenClassify(1, 7777);
  warmThenClassify(-5, 1);
  warmThenClassify(4000, 1);
  warmThenClassify(4001, -1);
  warmThenClassify(3001, 2000);
  warmThenClassify(-1, -1);
}
