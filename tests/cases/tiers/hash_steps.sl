// Products that pass 63 bits on their way to a mask or a remainder, which then meet other operands.
// expect: deopt in masked at Multiply
// expect: deopt in reduced at Add

function masked(a, b, c, m) { return a * b + c & m; }
function reduced(a, b, c, m) { return (a * b + c) % m; }
function addendFirst(a, b, c, m) { return (c + a * b) % m; }
function bare(a, b, c, m) { h = a * b & m; return h; }

function count(n) {
  for (i = 0; i < n % 4; i = i + 1) { n = n + 4; }
  return n;
}

// The product waits while a loop runs.
function aroundLoop(a, b, c, m) { return (a * b + count(c)) % m; }

function pick(values, i) { return values[i % length(values)]; }

function run(step, factors, addends, moduli) {
  sum = 0;
  for (i = 0; i < 3000; i = i + 1) {
    sum = sum + step(pick(factors, i), pick(factors, i / 7), pick(addends, i / 3), pick(moduli, i / 5));
  }
  return sum;
}

function main() {
  top = (1 << 62) - 1;
  factors = [1099511628211, top, -top - 1, 0, -1, 6364136223846793, -987654321987];
  addends = [12345, 0, -7, 1 << 61, -(1 << 61)];
  moduli = [1000000007, top, 1 << 32, 1, 4294967295];
  steps = [masked, reduced, addendFirst, bare, aroundLoop];
  for (s = 0; s < length(steps); s = s + 1) {
    println(run(steps[s], factors, addends, moduli));
  }
  println(masked(1 << 70, 3, 5, 255));
  println(reduced(top, top, 1 << 70, 1000000007));
  println(addendFirst(top, top, 1, 1 << 100));
  for (s = 0; s < length(steps); s = s + 1) {
    println(run(steps[s], factors, addends, [-1000003, 97, -1]));
    println(run(steps[s], factors, addends, moduli));
  }
}
