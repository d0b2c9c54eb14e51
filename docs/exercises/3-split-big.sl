// One caller of `add` only counts, and the other needs big integers. Prints 200 and 61.
function add(a, b) { return a + b; }

function main() {
  count = 0;
  power = 1;
  for (i = 0; i < 200; i = i + 1) {
    count = add(count, 1);
    power = add(power, power);
  }
  println(count);
  println(length("" + power));
}
