// Ignores the counts, as a compiler without a profile must. A callee may be larger for each loop
// around the call and for each constant argument, and any size if nothing else calls it.

function parameters() {
  p = new();
  p.size = 20;
  p.loopBonus = 40;
  p.constantBonus = 10;
  return p;
}

function decide(call, p) {
  if (call.recursion > 0) { return "recursive"; }
  limit = p.size + p.loopBonus * call.loopDepth + p.constantBonus * call.constantArguments;
  if (call.size > limit && call.calleeSites > 1) { return "larger than " + limit; }
  return call.loopDepth;
}
