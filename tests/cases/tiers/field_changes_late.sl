// Checks fields that change inside a compiled loop which relies on them: a function that was never
// overwritten, an integer that widens, and an unboxed float that takes an integer, then a string.
function double(x) { return 2 * x; }
function triple(x) { return 3 * x; }

function set(object, key, value) { object[key] = value; }

function applyAll(tool, at, next) {
  sum = 0;
  for (i = 0; i < 3000; i = i + 1) {
    sum = sum + tool.apply(i);
    if (i == at) { set(tool, "apply", next); }
  }
  return sum;
}

function addCounts(counter, other, at, next) {
  sum = 0;
  for (i = 0; i < 3000; i = i + 1) {
    sum = sum + counter.count;
    if (i == at) { other.count = next; }
  }
  return sum;
}

function addWeights(load, at, next) {
  sum = 0.0;
  for (i = 0; i < 3000; i = i + 1) {
    sum = sum + load.weight;
    if (i == at) { load.weight = next; }
  }
  return sum;
}

function newLoad(weight) {
  load = new();
  load.weight = weight;
  return load;
}

function main() {
  tool = new();
  tool.apply = double;
  counter = new();
  counter.count = 3;
  bystander = newLoad(0.25);
  for (round = 0; round < 50; round = round + 1) {
    applyAll(tool, -1, double);
    addCounts(counter, counter, 2000, 3);
    addWeights(newLoad(0.5), 2000, 1.5);
  }
  println(applyAll(tool, 2000, triple));
  println(addCounts(counter, counter, 2000, 0.5));
  counter.count = 3;
  println(addCounts(counter, counter, 2000, 100000000000000000000));
  load = newLoad(0.5);
  println(addWeights(load, 2000, 2) + " " + load.weight);
  println(addWeights(newLoad(0.5), 2997, "kg"));
  println(addWeights(bystander, -1, 0.0) + " " + bystander.weight);
}
