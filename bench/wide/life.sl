// Conway's Life on a 64 by 64 torus. The SL program uses none of the additions, so its arrays are
// objects with integer keys.

function mod(a, b) {
  return a - a / b * b;
}

function newGrid(size, seed) {
  grid = new();
  y = 0;
  while (y < size) {
    grid[y] = new();
    x = 0;
    while (x < size) {
      seed = mod(seed * 1599 + 1598, 1048573);
      grid[y][x] = mod(seed, 2);
      x = x + 1;
    }
    y = y + 1;
  }
  return grid;
}

function sumAround(row, x, size) {
  return row[mod(x + size - 1, size)] + row[x] + row[mod(x + 1, size)];
}

// Writes the next generation, and returns its population.
function step(from, to, size) {
  population = 0;
  y = 0;
  while (y < size) {
    above = from[mod(y + size - 1, size)];
    below = from[mod(y + 1, size)];
    x = 0;
    while (x < size) {
      near = sumAround(above, x, size) + sumAround(from[y], x, size) + sumAround(below, x, size);
      alive = 0;
      if (near == 3 || near == 4 && from[y][x] == 1) {
        alive = 1;
      }
      to[y][x] = alive;
      population = population + alive;
      x = x + 1;
    }
    y = y + 1;
  }
  return population;
}

function run(n) {
  size = 64;
  even = newGrid(size, 1);
  odd = newGrid(size, 2);
  total = 0;
  while (n > 0) {
    total = total + step(even, odd, size) + step(odd, even, size);
    n = n - 1;
  }
  return total;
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
  size = wordOr(0, 2000);
  println("result " + run(size));
}
