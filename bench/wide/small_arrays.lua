-- Makes many arrays of a few elements, whose sizes vary: the leaves of a tree, and slices of them.

local newTable = require("table.new")

local function nextRandom(random)
  random.seed = (random.seed * 1599 + 1598) % 1048573
  return random.seed
end

local function slice(items, from, to)
  local part = newTable(to - from, 0)
  for i = 1, to - from do
    part[i] = items[from + i]
  end
  return part
end

local function grow(random, depth)
  if depth == 0 then
    local size = nextRandom(random) % 8 + 2
    local leaf, fill = newTable(size, 0), nextRandom(random) % 100
    for i = 1, size do
      leaf[i] = fill
    end
    return leaf
  end
  local size = nextRandom(random) % 3 + 2
  local children = newTable(size, 0)
  for i = 1, size do
    children[i] = grow(random, depth - 1)
  end
  return children
end

-- Weighs each leaf without its first element, and each branch without its last.
local function weigh(tree, depth)
  if depth == 0 then
    local rest = slice(tree, 1, #tree)
    return rest[1] * #rest
  end
  local kept = slice(tree, 0, #tree - 1)
  local total = 0
  for i = 1, #kept do
    total = total + weigh(kept[i], depth - 1)
  end
  return total
end

local function run(n)
  local random = {seed = 1}
  local checksum = 0
  for _ = 1, n do
    local tree = grow(random, 6)
    for _ = 1, 8 do
      checksum = (checksum * 31 + weigh(tree, 6)) % 1000003
    end
  end
  return checksum
end

print("result " .. run(tonumber(arg[1]) or 6000))
