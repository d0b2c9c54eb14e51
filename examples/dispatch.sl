// A call site remembers the functions it has called. The one in apply starts as a direct call,
// becomes a short chain of direct calls, and at last gives up and calls indirectly. Only direct
// calls can be inlined.
//
//   trifle --trace-rewrites --trace-only=apply examples/dispatch.sl
//   trifle --trace-call-tree --trace-polymorphism examples/dispatch.sl

function add(a, b) { return a + b; }
function subtract(a, b) { return a - b; }
function multiply(a, b) { return a * b; }
function divide(a, b) { return a / b; }
function remainder(a, b) { return a % b; }
function both(a, b) { return a & b; }
function either(a, b) { return a | b; }
function differ(a, b) { return a ^ b; }
function average(a, b) { return (a + b) / 2; }

function apply(operation, a, b) {
  return operation(a, b);
}

function main() {
  operations = [add, subtract, multiply, divide, remainder, both, either, differ, average];
  for (count = 1; count <= length(operations); count = count * 3) {
    sum = 0;
    for (i = 0; i < 200000; i = i + 1) {
      sum = sum + apply(operations[i % count], i, 7);
    }
    println("with the first " + count + ": " + sum);
  }
}
