// Checks stacktrace when compiled code calls it: its branch is first taken before the loop is hot.
function inner(n, point) {
  unused = n * 3;
  if (n % 100000 == 0) {
    println(stacktrace());
  }
  return point.x + 1;
}

function outer(n) {
  point = new();
  point.x = n;
  half = n / 2.0;
  return inner(n, point) + point.x;
}

function main() {
  sum = 0;
  for (i = 0; i < 300000; i = i + 1) {
    sum = sum + outer(i);
  }
  println(sum);
}
