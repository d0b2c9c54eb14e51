// A finite-domain constraint solver: propagation to a fixed point, a trail to undo it, and a
// search that counts the solutions of five puzzles. The time is spread over many small functions
// and over calls whose target depends on the constraint, as in a larger program.

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

// A domain is a set of integers from 0 to 29, held as bits.

function only(value) {
  return 1 << value;
}

function between(low, high) {
  if (low < 0) {
    low = 0;
  }
  if (high > 29) {
    high = 29;
  }
  if (low > high) {
    return 0;
  }
  return only(high + 1) - only(low);
}

function contains(domain, value) {
  return domain & only(value) != 0;
}

function sizeOf(domain) {
  size = 0;
  while (domain != 0) {
    domain = domain & (domain - 1);
    size = size + 1;
  }
  return size;
}

// The variables, and the trail that takes their changes back.

function newSolver(choose) {
  solver = new();
  solver.choose = choose;
  solver.variables = [];
  solver.queue = [];
  solver.trail = [];
  return solver;
}

function newVariable(solver, low, high) {
  variable = new();
  variable.domain = between(low, high);
  variable.low = low;
  variable.high = high;
  variable.watchers = [];
  push(solver.variables, variable);
  return variable;
}

function newVariables(solver, count, low, high) {
  variables = [];
  for (i = 0; i < count; i = i + 1) {
    push(variables, newVariable(solver, low, high));
  }
  return variables;
}

function isFixed(variable) {
  return variable.low == variable.high;
}

function remember(solver, variable) {
  entry = new();
  entry.variable = variable;
  entry.domain = variable.domain;
  entry.low = variable.low;
  entry.high = variable.high;
  push(solver.trail, entry);
}

function undo(solver, mark) {
  while (length(solver.trail) > mark) {
    entry = pop(solver.trail);
    variable = entry.variable;
    variable.domain = entry.domain;
    variable.low = entry.low;
    variable.high = entry.high;
  }
}

function schedule(solver, constraint) {
  if (!constraint.queued) {
    constraint.queued = true;
    push(solver.queue, constraint);
  }
}

function tightenBounds(variable) {
  while (!contains(variable.domain, variable.low)) {
    variable.low = variable.low + 1;
  }
  while (!contains(variable.domain, variable.high)) {
    variable.high = variable.high - 1;
  }
}

// Keeps only the allowed values. Like all that narrows a domain, it fails if none is left.
function restrict(solver, variable, allowed) {
  domain = variable.domain & allowed;
  if (domain == variable.domain) {
    return true;
  }
  if (domain == 0) {
    return false;
  }
  remember(solver, variable);
  variable.domain = domain;
  tightenBounds(variable);
  for (i = 0; i < length(variable.watchers); i = i + 1) {
    schedule(solver, variable.watchers[i]);
  }
  return true;
}

function clamp(solver, variable, low, high) {
  return restrict(solver, variable, between(low, high));
}

function exclude(solver, variable, value) {
  return restrict(solver, variable, variable.domain ^ between(value, value));
}

// The constraints. Each narrows its variables whenever one of them changes.

function newConstraint(solver, narrow, variables) {
  constraint = new();
  constraint.narrow = narrow;
  constraint.queued = false;
  for (i = 0; i < length(variables); i = i + 1) {
    push(variables[i].watchers, constraint);
  }
  schedule(solver, constraint);
  return constraint;
}

function newPair(solver, narrow, a, b, offset) {
  constraint = newConstraint(solver, narrow, [a, b]);
  constraint.a = a;
  constraint.b = b;
  constraint.offset = offset;
}

function narrowUnequal(self, solver) {
  if (isFixed(self.a)) {
    return exclude(solver, self.b, self.a.low + self.offset);
  }
  if (isFixed(self.b)) {
    return exclude(solver, self.a, self.b.low - self.offset);
  }
  return true;
}

// a + offset != b
function requireUnequal(solver, a, b, offset) {
  newPair(solver, narrowUnequal, a, b, offset);
}

function narrowShifted(self, solver) {
  return restrict(solver, self.a, self.b.domain >> self.offset)
      && restrict(solver, self.b, self.a.domain << self.offset);
}

// a + offset == b, for an offset that is not negative
function requireShifted(solver, a, b, offset) {
  newPair(solver, narrowShifted, a, b, offset);
}

function narrowOrdered(self, solver) {
  return clamp(solver, self.a, 0, self.b.high - self.offset)
      && clamp(solver, self.b, self.a.low + self.offset, 29);
}

// a < b
function requireLess(solver, a, b) {
  newPair(solver, narrowOrdered, a, b, 1);
}

function narrowDistinct(self, solver) {
  variables = self.variables;
  taken = 0;
  available = 0;
  for (i = 0; i < length(variables); i = i + 1) {
    variable = variables[i];
    available = available | variable.domain;
    if (isFixed(variable)) {
      if (contains(taken, variable.low)) {
        return false;
      }
      taken = taken | variable.domain;
    }
  }
  for (i = 0; i < length(variables); i = i + 1) {
    variable = variables[i];
    if (!isFixed(variable) && !restrict(solver, variable, available ^ taken)) {
      return false;
    }
  }
  return sizeOf(available) >= length(variables);
}

// No two are equal.
function requireDistinct(solver, variables) {
  constraint = newConstraint(solver, narrowDistinct, variables);
  constraint.variables = variables;
}

function leastTerm(weight, variable) {
  if (weight > 0) {
    return weight * variable.low;
  }
  return weight * variable.high;
}

function greatestTerm(weight, variable) {
  if (weight > 0) {
    return weight * variable.high;
  }
  return weight * variable.low;
}

// The term may rise `up` above its least value, and fall `down` below its greatest.
function narrowTerm(solver, weight, variable, up, down) {
  if (weight > 0) {
    return clamp(solver, variable, variable.high - down / weight, variable.low + up / weight);
  }
  return clamp(solver, variable, variable.high - up / -weight, variable.low + down / -weight);
}

function narrowSum(self, solver) {
  weights = self.weights;
  variables = self.variables;
  up = self.total;
  down = -self.total;
  for (i = 0; i < length(variables); i = i + 1) {
    up = up - leastTerm(weights[i], variables[i]);
    down = down + greatestTerm(weights[i], variables[i]);
  }
  if (up < 0 || down < 0) {
    return false;
  }
  for (i = 0; i < length(variables); i = i + 1) {
    if (!narrowTerm(solver, weights[i], variables[i], up, down)) {
      return false;
    }
  }
  return true;
}

// The weighted sum equals the total.
function requireSum(solver, weights, variables, total) {
  constraint = newConstraint(solver, narrowSum, variables);
  constraint.variables = variables;
  constraint.weights = weights;
  constraint.total = total;
}

// The search.

// Narrows until nothing changes. After a failure it only empties the queue.
function propagate(solver) {
  consistent = true;
  while (length(solver.queue) > 0) {
    constraint = pop(solver.queue);
    constraint.queued = false;
    consistent = consistent && constraint.narrow(constraint, solver);
  }
  return consistent;
}

function firstOpen(variables) {
  for (i = 0; i < length(variables); i = i + 1) {
    if (!isFixed(variables[i])) {
      return variables[i];
    }
  }
  return null;
}

function smallestOpen(variables) {
  best = null;
  bestSize = 31;
  for (i = 0; i < length(variables); i = i + 1) {
    variable = variables[i];
    if (!isFixed(variable)) {
      size = sizeOf(variable.domain);
      if (size < bestSize) {
        best = variable;
        bestSize = size;
      }
    }
  }
  return best;
}

function countSolutions(solver) {
  if (!propagate(solver)) {
    return 0;
  }
  variable = solver.choose(solver.variables);
  if (variable == null) {
    return 1;
  }
  count = 0;
  mark = length(solver.trail);
  for (value = variable.low; value <= variable.high; value = value + 1) {
    if (restrict(solver, variable, only(value))) {
      count = count + countSolutions(solver);
      undo(solver, mark);
    }
  }
  return count;
}

// The puzzles.

function queens(size) {
  solver = newSolver(smallestOpen);
  columns = newVariables(solver, size, 0, size - 1);
  requireDistinct(solver, columns);
  for (i = 0; i < size; i = i + 1) {
    for (j = i + 1; j < size; j = j + 1) {
      requireUnequal(solver, columns[i], columns[j], j - i);
      requireUnequal(solver, columns[i], columns[j], i - j);
    }
  }
  return solver;
}

// SEND + MORE = MONEY, with the letters in the order S E N D M O R Y.
function money() {
  solver = newSolver(smallestOpen);
  letters = newVariables(solver, 8, 0, 9);
  requireDistinct(solver, letters);
  exclude(solver, letters[0], 0);
  exclude(solver, letters[4], 0);
  requireSum(solver, [1000, 91, -90, 1, -9000, -900, 10, -1], letters, 0);
  return solver;
}

function requireMagicLine(solver, cells, size, start, stride) {
  line = [];
  for (i = 0; i < size; i = i + 1) {
    push(line, cells[start + i * stride]);
  }
  requireSum(solver, newArray(size, 1), line, size * (size * size + 1) / 2);
}

function magicSquares(size) {
  solver = newSolver(smallestOpen);
  cells = newVariables(solver, size * size, 1, size * size);
  requireDistinct(solver, cells);
  for (i = 0; i < size; i = i + 1) {
    requireMagicLine(solver, cells, size, i * size, 1);
    requireMagicLine(solver, cells, size, i, size);
  }
  requireMagicLine(solver, cells, size, 0, size + 1);
  requireMagicLine(solver, cells, size, size - 1, size - 1);
  return solver;
}

// Golomb rulers: no two pairs of marks are the same distance apart.
function rulers(count, longest) {
  solver = newSolver(firstOpen);
  marks = newVariables(solver, count, 0, longest);
  clamp(solver, marks[0], 0, 0);
  distances = [];
  for (i = 0; i < count; i = i + 1) {
    for (j = i + 1; j < count; j = j + 1) {
      distance = newVariable(solver, 1, longest);
      requireSum(solver, [1, 1, -1], [marks[i], distance, marks[j]], 0);
      push(distances, distance);
    }
  }
  requireDistinct(solver, distances);
  // Of a ruler and its mirror image, only one counts.
  requireLess(solver, distances[0], distances[length(distances) - 1]);
  return solver;
}

// Langford pairings: two of each number k, with k others between them.
function pairings(count) {
  solver = newSolver(smallestOpen);
  places = newVariables(solver, 2 * count, 0, 2 * count - 1);
  requireDistinct(solver, places);
  for (k = 1; k <= count; k = k + 1) {
    requireShifted(solver, places[2 * k - 2], places[2 * k - 1], k + 1);
  }
  return solver;
}

function newPuzzles() {
  return [queens(8), money(), magicSquares(3), rulers(6, 17), pairings(7)];
}

function countAll() {
  puzzles = newPuzzles();
  text = "" + countSolutions(puzzles[0]);
  for (i = 1; i < length(puzzles); i = i + 1) {
    text = text + ", " + countSolutions(puzzles[i]);
  }
  return text;
}

function run(n, seed) {
  checksum = seed;
  for (i = 0; i < n; i = i + 1) {
    puzzles = newPuzzles();
    for (j = 0; j < length(puzzles); j = j + 1) {
      checksum = mix(checksum, countSolutions(puzzles[j]));
    }
  }
  return checksum;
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
  size = wordOr(0, 11);
  rounds = wordOr(1, 20);
  checksum = 1;
  for (round = 0; round < rounds; round = round + 1) {
    start = nanoTime();
    checksum = mix(checksum, run(size, checksum));
    elapsed = nanoTime() - start;
    println("round " + elapsed / 1000);
  }
  println("queens, money, squares, rulers, pairings: " + countAll());
  println("result " + checksum);
}
