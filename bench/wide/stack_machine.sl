// A bytecode interpreter that picks its instruction with a chain of comparisons. The program it
// runs counts the steps of Collatz sequences.

// An instruction is an operation and an operand. The operations are 0 constant, 1 load, 2 store,
// 3 add, 4 multiply, 5 shift right, 6 and, 7 less, 8 jump, 9 jump if zero, and 10 halt.
function newProgram() {
  return [
    1, 0, 2, 1,                   //  0: x = n
    0, 1, 1, 1, 7, 0, 9, 52,      //  4: if not 1 < x, go to 52
    1, 2, 0, 1, 3, 0, 2, 2,       // 12: steps = steps + 1
    1, 1, 6, 1, 9, 44,            // 20: if x is even, go to 44
    1, 1, 0, 3, 4, 0, 0, 1, 3, 0, // 26: 3 * x + 1 ...
    5, 1, 6, 1048575, 2, 1, 8, 4, // 36: ... halved and cut to 20 bits is x; go to 4
    1, 1, 5, 1, 2, 1, 8, 4,       // 44: x = x / 2; go to 4
    1, 0, 0, -1, 3, 0, 2, 0,      // 52: n = n - 1
    1, 0, 9, 66, 8, 0,            // 60: unless n is 0, go to 0
    1, 2, 10, 0                   // 66: halt with steps
  ];
}

function execute(code, variables) {
  stack = newArray(16, 0);
  top = 0;
  next = 0;
  while (true) {
    operation = code[next];
    operand = code[next + 1];
    next = next + 2;
    if (operation == 0) {
      top = top + 1;
      stack[top] = operand;
    } else if (operation == 1) {
      top = top + 1;
      stack[top] = variables[operand];
    } else if (operation == 2) {
      variables[operand] = stack[top];
      top = top - 1;
    } else if (operation == 3) {
      top = top - 1;
      stack[top] = stack[top] + stack[top + 1];
    } else if (operation == 4) {
      top = top - 1;
      stack[top] = stack[top] * stack[top + 1];
    } else if (operation == 5) {
      stack[top] = stack[top] >> operand;
    } else if (operation == 6) {
      stack[top] = stack[top] & operand;
    } else if (operation == 7) {
      top = top - 1;
      if (stack[top] < stack[top + 1]) {
        stack[top] = 1;
      } else {
        stack[top] = 0;
      }
    } else if (operation == 8) {
      next = operand;
    } else if (operation == 9) {
      if (stack[top] == 0) {
        next = operand;
      }
      top = top - 1;
    } else {
      return stack[top];
    }
  }
}

function run(n) {
  return execute(newProgram(), [n, 0, 0]);
}

// The number that the command line gives at this index, if it gives one.
function wordOr(index, fallback) {
  words = arguments();
  if (index >= length(words) || isNull(toNumber(words[index]))) {
    return fallback;
  }
  return toNumber(words[index]);
}

function main() {
  size = wordOr(0, 60000);
  println("result " + run(size));
}
