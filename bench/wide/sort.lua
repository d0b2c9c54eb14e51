-- Merge sort of records, with the comparison passed as a function. One sort serves three orders,
-- so its call site has three targets unless the sort is split.

local bit = require("bit")
local rshift = bit.rshift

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

local function merge(from, to, low, middle, high, isBefore)
  local left, right = low, middle
  for i = low, high - 1 do
    if left == middle or right < high and isBefore(from[right], from[left]) then
      to[i] = from[right]
      right = right + 1
    else
      to[i] = from[left]
      left = left + 1
    end
  end
end

-- Both arrays hold the same items, and `to` gets them in order.
local function sortInto(from, to, low, high, isBefore)
  if high - low > 1 then
    local middle = rshift(low + high, 1)
    sortInto(to, from, low, middle, isBefore)
    sortInto(to, from, middle, high, isBefore)
    merge(from, to, low, middle, high, isBefore)
  end
end

local function sort(items, isBefore)
  local copy = {}
  for i = 1, #items do
    copy[i] = items[i]
  end
  sortInto(copy, items, 1, #items + 1, isBefore)
end

local function isYounger(a, b)
  return a.age < b.age
end

local function scoresMore(a, b)
  return a.score > b.score
end

local function isInEarlierTeam(a, b)
  return a.team < b.team or a.team == b.team and a.age < b.age
end

local function run(n)
  local random = newRandom(1)
  local checksum = 0
  for _ = 1, n do
    local players = {}
    for i = 1, 20000 do
      players[i] = {
        age = randomBelow(random, 80),
        score = randomBelow(random, 100000),
        team = randomBelow(random, 500),
      }
    end
    sort(players, isYounger)
    sort(players, scoresMore)
    sort(players, isInEarlierTeam)
    for _, player in ipairs(players) do
      checksum = mix(checksum, player.score)
    end
  end
  return checksum
end

print("result " .. run(tonumber(arg[1]) or 20))
