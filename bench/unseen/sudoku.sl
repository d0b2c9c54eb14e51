// Fills sudoku grids from a few random clues, always trying the cell with the fewest candidates.

// A linear congruential generator.
Random = new();
Random.below = function (self, limit) {
  self.seed = self.seed * 48271 % 2147483647;
  return self.seed % limit;
};

function newRandom() {
  random = new(Random);
  random.seed = 1;
  return random;
}

function boxOf(cell) { return cell / 27 * 3 + cell % 9 / 3; }

function candidates(grid, cell) {
  return 511 ^ (grid.rows[cell / 9] | grid.columns[cell % 9] | grid.boxes[boxOf(cell)]);
}

function countBits(bits) {
  for (count = 0; bits != 0; count = count + 1) { bits = bits & bits - 1; }
  return count;
}

// Puts a digit in, or takes it out again.
function toggle(grid, cell, bit) {
  grid.cells[cell] = grid.cells[cell] ^ bit;
  grid.rows[cell / 9] = grid.rows[cell / 9] ^ bit;
  grid.columns[cell % 9] = grid.columns[cell % 9] ^ bit;
  grid.boxes[boxOf(cell)] = grid.boxes[boxOf(cell)] ^ bit;
}

function tightestCell(grid) {
  best = -1;
  fewest = 10;
  for (cell = 0; cell < 81 && fewest > 1; cell = cell + 1) {
    if (grid.cells[cell] != 0) { continue; }
    count = countBits(candidates(grid, cell));
    if (count < fewest) {
      fewest = count;
      best = cell;
    }
  }
  return best;
}

function solve(grid) {
  grid.steps = grid.steps + 1;
  cell = tightestCell(grid);
  if (cell < 0 || grid.steps > 500) { return true; }
  for (left = candidates(grid, cell); left != 0; left = left & left - 1) {
    toggle(grid, cell, left & -left);
    if (solve(grid)) { return true; }
    toggle(grid, cell, left & -left);
  }
  return false;
}

function main() {
  random = newRandom();
  steps = 0;
  for (puzzle = 0; puzzle < 300; puzzle = puzzle + 1) {
    grid = new();
    grid.cells = newArray(81, 0);
    grid.rows = newArray(9, 0);
    grid.columns = newArray(9, 0);
    grid.boxes = newArray(9, 0);
    grid.steps = 0;
    for (clue = 0; clue < 25; clue = clue + 1) {
      cell = random:below(81);
      bit = 1 << random:below(9);
      if (grid.cells[cell] == 0 && candidates(grid, cell) & bit != 0) { toggle(grid, cell, bit); }
    }
    solve(grid);
    steps = steps + grid.steps;
  }
  println("result " + steps);
}
