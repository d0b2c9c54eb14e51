// Inlining lets other optimizations see more. Each step makes a vector that dot reads and nobody
// keeps. With both functions inlined, the vector's fields become variables and it is never
// allocated. If dot stays a call, it needs a real object: only the second graph has an `allocate`.
//
//   trifle --dump=graph --trace-only=main examples/allocation.sl
//   trifle --dump=graph --trace-only=main --never-inline=dot examples/allocation.sl

function vector(x, y) {
  v = new();
  v.x = x;
  v.y = y;
  return v;
}

function dot(a, b) {
  return a.x * b.x + a.y * b.y;
}

function main() {
  wind = vector(3, 4);
  work = 0;
  for (step = 0; step < 3000000; step = step + 1) {
    work = work + dot(wind, vector(step, 1));
  }
  println(work);
}
