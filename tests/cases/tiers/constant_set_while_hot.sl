// Code that is compiled while the settings run may meet a constant that is not set yet.
function sum(n, more) {
  total = 0;
  for (i = 0; i < n; i = i + 1) { total = total + i; }
  for (i = 0; i < more; i = i + 1) { total = LATE; }
  return total;
}

function warm() {
  total = 0;
  for (i = 0; i < 300; i = i + 1) { total = sum(100, 0); }
  return total;
}

EARLY = warm();
LATE = 7;

function main() { println([EARLY, sum(100, 1)]); }
