// Checks a running loop whose local changes kind with no untaken branch to leave compiled code first.
function main() {
  steps = [3, 0.5, 1, ""];
  value = 0;
  for (i = 0; i < 400000; i = i + 1) {
    value = value + steps[i / 100000];
    if (i % 100000 == 0) {
      println(value);
    }
  }
}

// expect: deopt in main at Add
