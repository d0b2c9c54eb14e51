// Folding a constant's tiny float makes a box that the code does not need, and must not hold on to.
LIMITS = new();
LIMITS.low = 1e-200;
LIMITS.high = 1e200;

function width(scale) { return (LIMITS.high - LIMITS.low) * scale * LIMITS.low; }

function main() {
  lines = [];
  for (i = 0; i < 3000; i = i + 1) { push(lines, "" + width(i)); }
  println(lines[2999]);
}
