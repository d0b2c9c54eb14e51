-- Counts distinct numbers in a hash set with open addressing, under Jenkins's one-at-a-time hash.
-- The time goes to shifts and exclusive ors on 32 bits.

local bit = require("bit")
local band = bit.band
local bxor = bit.bxor
local lshift = bit.lshift
local rshift = bit.rshift
local tobit = bit.tobit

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

local function hash(key)
  local h = 0
  for shift = 0, 24, 8 do
    h = tobit(h + band(rshift(key, shift), 255))
    h = tobit(h + lshift(h, 10))
    h = bxor(h, rshift(h, 6))
  end
  h = tobit(h + lshift(h, 3))
  h = bxor(h, rshift(h, 11))
  return tobit(h + lshift(h, 15))
end

-- Tells whether the key is new. The number of slots is a power of two, and -1 marks a free one.
local function insert(slots, mask, key)
  local place = band(hash(key), mask)
  while slots[place] ~= -1 do
    if slots[place] == key then
      return false
    end
    place = band(place + 1, mask)
  end
  slots[place] = key
  return true
end

local function run(n)
  local random = newRandom(1)
  local checksum = 0
  for _ = 1, n do
    local slots = {}
    for i = 0, 65535 do
      slots[i] = -1
    end
    local distinct = 0
    for _ = 1, 60000 do
      if insert(slots, 65535, randomBelow(random, 50000) * 20011) then
        distinct = distinct + 1
      end
    end
    checksum = mix(checksum, distinct + hash(distinct) % 2 ^ 32 % 1000)
  end
  return checksum
end

print("result " .. run(tonumber(arg[1]) or 200))
