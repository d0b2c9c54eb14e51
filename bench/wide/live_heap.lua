-- Keeps two million tree nodes alive while it replaces them, a tree at a time. The time goes to a
-- collector that finds most of the heap still in use.

-- A linear congruential generator.
local function newRandom(seed)
  return { seed = seed }
end

local function randomBelow(random, limit)
  random.seed = (random.seed * 1599 + 1598) % 1048573
  return random.seed % limit
end

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local function newTree(depth, value)
  if depth == 0 then
    return false
  end
  return {
    value = value, left = newTree(depth - 1, value + 1), right = newTree(depth - 1, value + 2),
  }
end

local function total(tree)
  if not tree then
    return 0
  end
  return tree.value + total(tree.left) + total(tree.right)
end

local function run(n)
  local random = newRandom(1)
  local forest = {}
  for i = 0, n - 1 do
    forest[i + 1] = newTree(10, i)
  end
  local checksum = 0
  for i = 0, 2 * n - 1 do
    local place = 1 + randomBelow(random, n)
    checksum = mix(checksum, total(forest[place]))
    forest[place] = newTree(10, i)
  end
  return checksum
end

print("result " .. run(tonumber(arg[1]) or 2000))
