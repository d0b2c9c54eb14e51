// Inlining has a budget. Each function here calls the next four times, so inlining everything would
// put 256 copies of stir into stir256. The default policy stops early, since a call of stir64 costs
// little beside the code that it would bring. Without that test it inlines until the budget runs
// out, and the other calls stay calls.
//
//   trifle --histogram=reasons --inline=default:min-benefit=0 examples/budget.sl
//   trifle explain --inline=default:min-benefit=0 examples/budget.sl stir256
//   trifle --trace-inlining --inline=default:budget=100 examples/budget.sl
//   trifle explain examples/budget.sl

function stir(x) {
  x = (x * 75 + 74) % 65537;
  return x ^ x >> 7;
}

function stir4(x) {
  return stir(stir(stir(stir(x) + 1) + 2) + 3);
}

function stir16(x) {
  return stir4(stir4(stir4(stir4(x) + 1) + 2) + 3);
}

function stir64(x) {
  return stir16(stir16(stir16(stir16(x) + 1) + 2) + 3);
}

function stir256(x) {
  return stir64(stir64(stir64(stir64(x) + 1) + 2) + 3);
}

function main() {
  x = 1;
  for (i = 0; i < 20000; i = i + 1) {
    x = stir256(x + i);
  }
  println(x);
}
