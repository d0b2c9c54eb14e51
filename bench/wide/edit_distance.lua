-- The edit distance between random strings of 500 letters, by dynamic programming over two rows.

local min = math.min
local byte = string.byte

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

local function randomText(random, size)
  local letters = { "a", "c", "g", "t" }
  local chosen = {}
  for i = 1, size do
    chosen[i] = letters[1 + randomBelow(random, 4)]
  end
  return table.concat(chosen)
end

local function distance(a, b)
  local above, row = {}, {}
  for j = 0, #b do
    above[j] = j
  end
  for i = 1, #a do
    row[0] = i
    for j = 1, #b do
      local replace = above[j - 1] + (byte(a, i) == byte(b, j) and 0 or 1)
      row[j] = min(replace, min(row[j - 1], above[j]) + 1)
    end
    row, above = above, row
  end
  return above[#b]
end

local function run(n)
  local random = newRandom(1)
  local checksum = 0
  for _ = 1, n do
    checksum = mix(checksum, distance(randomText(random, 500), randomText(random, 500)))
  end
  return checksum
end

print("result " .. run(tonumber(arg[1]) or 400))
