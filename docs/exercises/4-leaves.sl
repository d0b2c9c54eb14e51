// `square` calls nothing, and `cube` calls `square`. Prints 3998665667000.
function square(x) { return x * x; }
function cube(x) { return square(x) * x; }
function both(x) { return square(x) + cube(x); }

function main() {
  sum = 0;
  for (i = 0; i < 2000; i = i + 1) {
    sum = sum + both(i);
  }
  println(sum);
}
