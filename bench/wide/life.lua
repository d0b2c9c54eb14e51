-- Conway's Life on a 64 by 64 torus. The SL program uses none of the additions, so its arrays are
-- objects with integer keys.

local function newGrid(size, seed)
  local grid = {}
  for y = 1, size do
    grid[y] = {}
    for x = 1, size do
      seed = (seed * 1599 + 1598) % 1048573
      grid[y][x] = seed % 2
    end
  end
  return grid
end

local function sumAround(row, x, size)
  return row[(x - 2) % size + 1] + row[x] + row[x % size + 1]
end

-- Writes the next generation, and returns its population.
local function step(from, to, size)
  local population = 0
  for y = 1, size do
    local above, below = from[(y - 2) % size + 1], from[y % size + 1]
    for x = 1, size do
      local near =
          sumAround(above, x, size) + sumAround(from[y], x, size) + sumAround(below, x, size)
      local alive = (near == 3 or near == 4 and from[y][x] == 1) and 1 or 0
      to[y][x] = alive
      population = population + alive
    end
  end
  return population
end

local function run(n)
  local size = 64
  local even, odd = newGrid(size, 1), newGrid(size, 2)
  local total = 0
  for _ = 1, n do
    total = total + step(even, odd, size) + step(odd, even, size)
  end
  return total
end

print("result " .. run(tonumber(arg[1]) or 2000))
