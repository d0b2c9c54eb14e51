// Counts the ways to place queens on a board, by backtracking. The time goes to a recursive
// function and two small helpers that read and write arrays of booleans.

"use strict";

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function newBoard(size) {
  return {
    size,
    columns: new Array(size).fill(false),
    rising: new Array(2 * size).fill(false),
    falling: new Array(2 * size).fill(false),
  };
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
  if (row === board.size) {
    return 1;
  }
  let count = 0;
  for (let column = 0; column < board.size; column++) {
    if (!isAttacked(board, row, column)) {
      setQueen(board, row, column, true);
      count += countFrom(board, row + 1);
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
  let checksum = seed;
  for (let i = 0; i < n; i++) {
    checksum = mix(checksum, countPlacements(7 + (seed + i) % 3));
  }
  return checksum;
}

function main() {
  const size = Number(process.argv[2]) || 126;
  const rounds = Number(process.argv[3]) || 20;
  let checksum = 1;
  for (let round = 0; round < rounds; round++) {
    const start = process.hrtime.bigint();
    checksum = mix(checksum, run(size, checksum));
    const elapsed = process.hrtime.bigint() - start;
    console.log("round " + elapsed / 1000n);
  }
  console.log("ways to place 8 queens: " + countPlacements(8));
  console.log("result " + checksum);
}

main();
