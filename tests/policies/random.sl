// Inlines at random, for differential testing: --inline=tests/policies/random.sl:seed=7
// The same seed gives the same decisions for the same call tree.

function parameters() {
  p = new();
  p.seed = 1;
  p.percent = 60;
  p.budget = 400;
  return p;
}

function mix(hash, value) {
  hash = (hash ^ value) * 16777619 % 2147483647;
  return hash ^ hash >> 13;
}

function decide(call, p) {
  hash = mix(mix(mix(mix(mix(p.seed, 1), call.line), call.column), call.depth), call.size);
  hash = mix(hash, call.rootSize);
  if (call.used + call.size > p.budget) { return "over budget"; }
  if (hash % 100 >= p.percent) { return "unlucky"; }
  return hash / 100;
}
