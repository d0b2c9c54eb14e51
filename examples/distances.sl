// Sums distances between points. Once point() and squared() are inlined, no point is allocated.
// docs/simulator.md uses this program.
function point(x, y) {
  p = new();
  p.x = x;
  p.y = y;
  return p;
}

function squared(a, b) {
  dx = a.x - b.x;
  dy = a.y - b.y;
  return dx * dx + dy * dy;
}

function row(y) {
  sum = 0;
  for (x = 0; x < 1000; x = x + 1) {
    sum = sum + squared(point(x, y), point(y, x));
  }
  return sum;
}

function main() {
  total = 0;
  for (y = 0; y < 2000; y = y + 1) {
    total = total + row(y);
  }
  println(total);
}
