// Once `distance` is inlined, both operands of its subtraction are the same value. Prints 2000.
function distance(a, b) { return a - b; }
function one(x) { return distance(x, x) + 1; }

function main() {
  sum = 0;
  for (i = 0; i < 2000; i = i + 1) {
    sum = sum + one(i);
  }
  println(sum);
}
