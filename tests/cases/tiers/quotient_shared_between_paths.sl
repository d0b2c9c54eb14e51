// Where d is known to be 4, x / d is the same instruction as x / 4. Elsewhere it is not.
function scale(x, d) {
  q = x / 4;
  t = 0;
  if (d == 4) { t = x / d; }
  return q * d + t;
}

function main() {
  sum = 0;
  for (i = 0; i < 3000; i = i + 1) { sum = sum + scale(i, 3 + i % 3); }
  println(sum);
}
