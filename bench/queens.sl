// Counts the ways to place queens on a board, by backtracking. The time goes to a recursive
// function and two small helpers that read and write arrays of booleans.

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function newBoard(size) {
  board = new();
  board.size = size;
  board.columns = newArray(size, false);
  board.rising = newArray(2 * size, false);
  board.falling = newArray(2 * size, false);
  return board;
}

function isAttacked(board, row, column) {
  return board.columns[column] || board.rising[row + column]
      || board.falling[row - column + board.size];
}

function setQueen(board, row, column, present) {
  board.columns[column] = present;
  board.rising[row + column] = present;
  board.falling[row - column + board.size] = present;
}

function countFrom(board, row) {
  if (row == board.size) {
    return 1;
  }
  count = 0;
  for (column = 0; column < board.size; column = column + 1) {
    if (!isAttacked(board, row, column)) {
      setQueen(board, row, column, true);
      count = count + countFrom(board, row + 1);
      setQueen(board, row, column, false);
    }
  }
  return count;
}

function countPlacements(size) {
  return countFrom(newBoard(size), 0);
}

// Cycles through three sizes. The seed changes their order but not the amount of work.
function run(n, seed) {
  checksum = seed;
  for (i = 0; i < n; i = i + 1) {
    checksum = mix(checksum, countPlacements(7 + (seed + i) % 3));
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
  size = wordOr(0, 126);
  rounds = wordOr(1, 20);
  checksum = 1;
  for (round = 0; round < rounds; round = round + 1) {
    start = nanoTime();
    checksum = mix(checksum, run(size, checksum));
    elapsed = nanoTime() - start;
    println("round " + elapsed / 1000);
  }
  println("ways to place 8 queens: " + countPlacements(8));
  println("result " + checksum);
}
