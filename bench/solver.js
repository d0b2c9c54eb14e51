// A finite-domain constraint solver: propagation to a fixed point, a trail to undo it, and a
// search that counts the solutions of five puzzles. The time is spread over many small functions
// and over calls whose target depends on the constraint, as in a larger program.

"use strict";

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
  return low > high ? 0 : only(high + 1) - only(low);
}

function contains(domain, value) {
  return (domain & only(value)) !== 0;
}

function sizeOf(domain) {
  let size = 0;
  while (domain !== 0) {
    domain &= domain - 1;
    size++;
  }
  return size;
}

// The variables, and the trail that takes their changes back.

function newSolver(choose) {
  return { choose, variables: [], queue: [], trail: [] };
}

function newVariable(solver, low, high) {
  const variable = { domain: between(low, high), low, high, watchers: [] };
  solver.variables.push(variable);
  return variable;
}

function newVariables(solver, count, low, high) {
  const variables = [];
  for (let i = 0; i < count; i++) {
    variables.push(newVariable(solver, low, high));
  }
  return variables;
}

function isFixed(variable) {
  return variable.low === variable.high;
}

function remember(solver, variable) {
  solver.trail.push({ variable, domain: variable.domain, low: variable.low, high: variable.high });
}

function undo(solver, mark) {
  while (solver.trail.length > mark) {
    const { variable, domain, low, high } = solver.trail.pop();
    variable.domain = domain;
    variable.low = low;
    variable.high = high;
  }
}

function schedule(solver, constraint) {
  if (!constraint.queued) {
    constraint.queued = true;
    solver.queue.push(constraint);
  }
}

function tightenBounds(variable) {
  while (!contains(variable.domain, variable.low)) {
    variable.low++;
  }
  while (!contains(variable.domain, variable.high)) {
    variable.high--;
  }
}

// Keeps only the allowed values. Like all that narrows a domain, it fails if none is left.
function restrict(solver, variable, allowed) {
  const domain = variable.domain & allowed;
  if (domain === variable.domain) {
    return true;
  }
  if (domain === 0) {
    return false;
  }
  remember(solver, variable);
  variable.domain = domain;
  tightenBounds(variable);
  for (let i = 0; i < variable.watchers.length; i++) {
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

function newConstraint(solver, variables, constraint) {
  for (const variable of variables) {
    variable.watchers.push(constraint);
  }
  schedule(solver, constraint);
}

function newPair(solver, narrow, a, b, offset) {
  newConstraint(solver, [a, b], { narrow, queued: false, a, b, offset });
}

function narrowUnequal(solver) {
  if (isFixed(this.a)) {
    return exclude(solver, this.b, this.a.low + this.offset);
  }
  if (isFixed(this.b)) {
    return exclude(solver, this.a, this.b.low - this.offset);
  }
  return true;
}

// a + offset != b
function requireUnequal(solver, a, b, offset) {
  newPair(solver, narrowUnequal, a, b, offset);
}

function narrowShifted(solver) {
  return restrict(solver, this.a, this.b.domain >> this.offset)
      && restrict(solver, this.b, this.a.domain << this.offset);
}

// a + offset == b, for an offset that is not negative
function requireShifted(solver, a, b, offset) {
  newPair(solver, narrowShifted, a, b, offset);
}

function narrowOrdered(solver) {
  return clamp(solver, this.a, 0, this.b.high - this.offset)
      && clamp(solver, this.b, this.a.low + this.offset, 29);
}

// a < b
function requireLess(solver, a, b) {
  newPair(solver, narrowOrdered, a, b, 1);
}

function narrowDistinct(solver) {
  const variables = this.variables;
  let taken = 0;
  let available = 0;
  for (let i = 0; i < variables.length; i++) {
    const variable = variables[i];
    available |= variable.domain;
    if (isFixed(variable)) {
      if (contains(taken, variable.low)) {
        return false;
      }
      taken |= variable.domain;
    }
  }
  for (let i = 0; i < variables.length; i++) {
    const variable = variables[i];
    if (!isFixed(variable) && !restrict(solver, variable, available ^ taken)) {
      return false;
    }
  }
  return sizeOf(available) >= variables.length;
}

// No two are equal.
function requireDistinct(solver, variables) {
  newConstraint(solver, variables, { narrow: narrowDistinct, queued: false, variables });
}

function leastTerm(weight, variable) {
  return weight * (weight > 0 ? variable.low : variable.high);
}

function greatestTerm(weight, variable) {
  return weight * (weight > 0 ? variable.high : variable.low);
}

// The term may rise `up` above its least value, and fall `down` below its greatest.
function narrowTerm(solver, weight, variable, up, down) {
  const { low, high } = variable;
  if (weight > 0) {
    return clamp(solver, variable, high - (down / weight | 0), low + (up / weight | 0));
  }
  return clamp(solver, variable, high - (up / -weight | 0), low + (down / -weight | 0));
}

function narrowSum(solver) {
  const { weights, variables } = this;
  let up = this.total;
  let down = 0 - this.total;
  for (let i = 0; i < variables.length; i++) {
    up -= leastTerm(weights[i], variables[i]);
    down += greatestTerm(weights[i], variables[i]);
  }
  if (up < 0 || down < 0) {
    return false;
  }
  for (let i = 0; i < variables.length; i++) {
    if (!narrowTerm(solver, weights[i], variables[i], up, down)) {
      return false;
    }
  }
  return true;
}

// The weighted sum equals the total.
function requireSum(solver, weights, variables, total) {
  newConstraint(solver, variables, { narrow: narrowSum, queued: false, variables, weights, total });
}

// The search.

// Narrows until nothing changes. After a failure it only empties the queue.
function propagate(solver) {
  let consistent = true;
  while (solver.queue.length > 0) {
    const constraint = solver.queue.pop();
    constraint.queued = false;
    consistent = consistent && constraint.narrow(solver);
  }
  return consistent;
}

function firstOpen(variables) {
  for (let i = 0; i < variables.length; i++) {
    if (!isFixed(variables[i])) {
      return variables[i];
    }
  }
  return null;
}

function smallestOpen(variables) {
  let best = null;
  let bestSize = 31;
  for (let i = 0; i < variables.length; i++) {
    const variable = variables[i];
    if (!isFixed(variable)) {
      const size = sizeOf(variable.domain);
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
  const variable = solver.choose(solver.variables);
  if (variable === null) {
    return 1;
  }
  let count = 0;
  const mark = solver.trail.length;
  for (let value = variable.low; value <= variable.high; value++) {
    if (restrict(solver, variable, only(value))) {
      count += countSolutions(solver);
      undo(solver, mark);
    }
  }
  return count;
}

// The puzzles.

function queens(size) {
  const solver = newSolver(smallestOpen);
  const columns = newVariables(solver, size, 0, size - 1);
  requireDistinct(solver, columns);
  for (let i = 0; i < size; i++) {
    for (let j = i + 1; j < size; j++) {
      requireUnequal(solver, columns[i], columns[j], j - i);
      requireUnequal(solver, columns[i], columns[j], i - j);
    }
  }
  return solver;
}

// SEND + MORE = MONEY, with the letters in the order S E N D M O R Y.
function money() {
  const solver = newSolver(smallestOpen);
  const letters = newVariables(solver, 8, 0, 9);
  requireDistinct(solver, letters);
  exclude(solver, letters[0], 0);
  exclude(solver, letters[4], 0);
  requireSum(solver, [1000, 91, -90, 1, -9000, -900, 10, -1], letters, 0);
  return solver;
}

function requireMagicLine(solver, cells, size, start, stride) {
  const line = [];
  for (let i = 0; i < size; i++) {
    line.push(cells[start + i * stride]);
  }
  requireSum(solver, new Array(size).fill(1), line, size * (size * size + 1) / 2);
}

function magicSquares(size) {
  const solver = newSolver(smallestOpen);
  const cells = newVariables(solver, size * size, 1, size * size);
  requireDistinct(solver, cells);
  for (let i = 0; i < size; i++) {
    requireMagicLine(solver, cells, size, i * size, 1);
    requireMagicLine(solver, cells, size, i, size);
  }
  requireMagicLine(solver, cells, size, 0, size + 1);
  requireMagicLine(solver, cells, size, size - 1, size - 1);
  return solver;
}

// Golomb rulers: no two pairs of marks are the same distance apart.
function rulers(count, longest) {
  const solver = newSolver(firstOpen);
  const marks = newVariables(solver, count, 0, longest);
  clamp(solver, marks[0], 0, 0);
  const distances = [];
  for (let i = 0; i < count; i++) {
    for (let j = i + 1; j < count; j++) {
      const distance = newVariable(solver, 1, longest);
      requireSum(solver, [1, 1, -1], [marks[i], distance, marks[j]], 0);
      distances.push(distance);
    }
  }
  requireDistinct(solver, distances);
  // Of a ruler and its mirror image, only one counts.
  requireLess(solver, distances[0], distances[distances.length - 1]);
  return solver;
}

// Langford pairings: two of each number k, with k others between them.
function pairings(count) {
  const solver = newSolver(smallestOpen);
  const places = newVariables(solver, 2 * count, 0, 2 * count - 1);
  requireDistinct(solver, places);
  for (let k = 1; k <= count; k++) {
    requireShifted(solver, places[2 * k - 2], places[2 * k - 1], k + 1);
  }
  return solver;
}

function newPuzzles() {
  return [queens(8), money(), magicSquares(3), rulers(6, 17), pairings(7)];
}

function countAll() {
  return newPuzzles().map(countSolutions).join(", ");
}

function run(n, seed) {
  let checksum = seed;
  for (let i = 0; i < n; i++) {
    for (const puzzle of newPuzzles()) {
      checksum = mix(checksum, countSolutions(puzzle));
    }
  }
  return checksum;
}

function main() {
  const size = Number(process.argv[2]) || 11;
  const rounds = Number(process.argv[3]) || 20;
  let checksum = 1;
  for (let round = 0; round < rounds; round++) {
    const start = process.hrtime.bigint();
    checksum = mix(checksum, run(size, checksum));
    const elapsed = process.hrtime.bigint() - start;
    console.log("round " + elapsed / 1000n);
  }
  console.log("queens, money, squares, rulers, pairings: " + countAll());
  console.log("result " + checksum);
}

main();
