// Takes the calls that run most often for their size, until a budget is spent.

function parameters() {
  p = new();
  p.budget = 300;
  return p;
}

function decide(call, p) {
  if (call.recursion > 0) { return "recursive"; }
  if (call.used + call.size > p.budget) { return "over budget"; }
  return call.frequency / call.size;
}
