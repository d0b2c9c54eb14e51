// Call-site clustering, in outline after Prokopec, Duboscq, Leopoldseder and Würthinger (CGO 2019).
// The formulas and constants are this example's own.
//
// A call's benefit is how often it runs, times what inlining it removes. Its cost is its size.
// Some calls pay only together, such as a helper and the closure that it calls. So a call first
// takes into its cluster those below it that raise its benefit per cost. The best cluster is then
// inlined whole, as long as it beats a threshold that rises as the compilation grows.
// The budget is there because a trial takes longer the larger the plan is.

function parameters() {
  p = new();
  p.threshold = 0.01;
  p.budget = 600;
  p.scale = 300;
  p.levels = 3;
  p.callCost = 4;
  return p;
}

function ratio(cluster) {
  return cluster.benefit / cluster.cost;
}

function takeBest(clusters) {
  best = 0;
  for (i = 1; i < length(clusters); i = i + 1) {
    if (ratio(clusters[i]) > ratio(clusters[best])) { best = i; }
  }
  taken = clusters[best];
  clusters[best] = clusters[length(clusters) - 1];
  pop(clusters);
  return taken;
}

function pushAll(to, from) {
  for (i = 0; i < length(from); i = i + 1) { push(to, from[i]); }
}

// Trials are costly, so a call keeps its cluster.
function clusterOf(call, levels, p) {
  if (has(call, "cluster")) { return call.cluster; }
  cluster = new();
  cluster.calls = [call];
  cluster.benefit = call.frequency * (p.callCost + call.saved) / (1 + call.recursion);
  cluster.cost = call.size;
  cluster.front = []; // The clusters right below it.
  children = [];
  if (levels > 1 && call.recursion == 0) { children = call.children; }
  for (i = 0; i < length(children); i = i + 1) {
    push(cluster.front, clusterOf(children[i], levels - 1, p));
  }
  while (length(cluster.front) > 0) {
    best = takeBest(cluster.front);
    if (ratio(best) <= ratio(cluster)) {
      push(cluster.front, best);
      break;
    }
    cluster.benefit = cluster.benefit + best.benefit;
    cluster.cost = cluster.cost + best.cost;
    pushAll(cluster.calls, best.calls);
    pushAll(cluster.front, best.front);
  }
  call.cluster = cluster;
  return cluster;
}

function decide(call, p) {
  if (call.recursion > 1) { return "recursion too deep"; }
  if (call.used + call.size > p.budget) { return "over budget"; }
  cluster = clusterOf(call, p.levels, p);
  growth = toFloat(call.used + cluster.cost) / (1 + p.scale);
  if (ratio(cluster) < p.threshold * (1 + growth * growth)) { return "too little benefit"; }
  cluster.priority = ratio(cluster);
  return cluster;
}
