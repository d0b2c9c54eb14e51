// A closure that escapes only now and then goes on sharing its variables.
Kept = new();

function run(n) {
  count = 0;
  step = function () { count = count + n; return count; };
  for (i = 0; i < 4; i = i + 1) {
    step();
    if (n % 1000 == 0 && i == 2) { Kept.step = step; }
  }
  return count;
}

function main() {
  total = 0;
  for (n = 1; n <= 20500; n = n + 1) { total = total + run(n); }
  println(total);
  println(Kept.step());
}
