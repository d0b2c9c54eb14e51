// Peeling makes i 0, so a path that never runs has the constant index -6.
function shift(keep, x) {
  b = [x, x]; a = [x, x + 1, x + 2, x + 3, 4, 5, 6, 7, 8];
  for (i = 0; i < 9; i = i + 1) {
    if (keep[i]) { a[i - 6] = a[i]; }
  }
  return a[0] + a[1] + a[2] + b[0];
}
function main() {
  keep = [false, false, false, false, false, false, true, true, true];
  s = 0;
  for (n = 0; n < 30000; n = n + 1) { s = s + shift(keep, n); }
  println(s);
}
