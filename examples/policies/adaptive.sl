// Has no budget. Instead, the benefit that a call must bring rises as the compilation grows, so a
// very hot call gets in even late.

function parameters() {
  p = new();
  p.threshold = 0.002;
  p.scale = 150;
  return p;
}

function decide(call, p) {
  benefit = call.frequency / call.size / (1 + call.recursion);
  growth = toFloat(call.used + call.size) / (1 + p.scale);
  if (benefit < p.threshold * growth * growth) { return "too little benefit"; }
  return benefit;
}
