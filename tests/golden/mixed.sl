// Direct, polymorphic, indirect and recursive calls, and a polymorphic read.
function one(x) { return x + 1; }
function two(x) { return x + 2; }
function three(x) { return x + 3; }
function four(x) { return x + 4; }
function five(x) { return x + 5; }
function six(x) { return x + 6; }
function seven(x) { return x + 7; }
function eight(x) { return x + 8; }
function nine(x) { return x + 9; }

function down(n) {
  if (n < 1) { return 0; }
  return down(n - 1);
}

function step(few, many, box) {
  return few(box.v) + many(1) + down(2);
}

function main() {
  all = [one, two, three, four, five, six, seven, eight, nine];
  a = new();
  a.v = 1;
  b = new();
  b.w = 0;
  b.v = 2;
  boxes = [a, b];
  sum = 0;
  for (i = 0; i < 200; i = i + 1) {
    sum = sum + step(all[i % 2], all[i % 9], boxes[i % 2]);
  }
  println(sum);
}
