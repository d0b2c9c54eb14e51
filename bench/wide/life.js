// Conway's Life on a 64 by 64 torus. The SL program uses none of the additions, so its arrays are
// objects with integer keys.

"use strict";

function newGrid(size, seed) {
  const grid = [];
  for (let y = 0; y < size; y++) {
    grid.push([]);
    for (let x = 0; x < size; x++) {
      seed = (seed * 1599 + 1598) % 1048573;
      grid[y].push(seed % 2);
    }
  }
  return grid;
}

function sumAround(row, x, size) {
  return row[(x + size - 1) % size] + row[x] + row[(x + 1) % size];
}

// Writes the next generation, and returns its population.
function step(from, to, size) {
  let population = 0;
  for (let y = 0; y < size; y++) {
    const above = from[(y + size - 1) % size];
    const below = from[(y + 1) % size];
    for (let x = 0; x < size; x++) {
      const near =
          sumAround(above, x, size) + sumAround(from[y], x, size) + sumAround(below, x, size);
      const alive = near === 3 || near === 4 && from[y][x] === 1 ? 1 : 0;
      to[y][x] = alive;
      population += alive;
    }
  }
  return population;
}

function run(n) {
  const size = 64;
  const even = newGrid(size, 1);
  const odd = newGrid(size, 2);
  let total = 0;
  for (let i = 0; i < n; i++) {
    total += step(even, odd, size) + step(odd, even, size);
  }
  return total;
}

console.log("result " + run(Number(process.argv[2]) || 2000));
