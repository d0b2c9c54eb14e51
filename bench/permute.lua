-- Visits every permutation of an array, by swapping. The time goes to shallow recursive calls and
-- to moving integers between elements.

local ffi = require("ffi")

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local function swap(items, i, j)
  items[i], items[j] = items[j], items[i]
end

local function isDerangement(items)
  for i = 1, #items do
    if items[i] == i then
      return false
    end
  end
  return true
end

-- Among the orders of the first `count` items, how many leave no item in its own place.
local function permute(items, count)
  if count == 1 then
    return isDerangement(items) and 1 or 0
  end
  local found = 0
  for i = 1, count do
    swap(items, i, count)
    found = found + permute(items, count - 1)
    swap(items, i, count)
  end
  return found
end

local function countDerangements(size)
  local items = {}
  for i = 1, size do
    items[i] = i
  end
  return permute(items, size)
end

-- Cycles through three sizes. The seed changes their order but not the amount of work.
local function run(n, seed)
  local checksum = seed
  for i = 0, n - 1 do
    checksum = mix(checksum, countDerangements(6 + (seed + i) % 3))
  end
  return checksum
end

-- os.clock counts processor time, so read the monotonic clock as the other twins do.
ffi.cdef([[
  struct timespec { long seconds; long nanoseconds; };
  int clock_gettime(int clock, struct timespec *time);
]])

local function nanoTime()
  local CLOCK_MONOTONIC = ffi.os == "OSX" and 6 or 1
  local time = ffi.new("struct timespec")
  ffi.C.clock_gettime(CLOCK_MONOTONIC, time)
  return tonumber(time.seconds) * 1e9 + tonumber(time.nanoseconds)
end

local function main()
  local size = tonumber(arg[1]) or 141
  local rounds = tonumber(arg[2]) or 20
  local checksum = 1
  for _ = 1, rounds do
    local start = nanoTime()
    checksum = mix(checksum, run(size, checksum))
    local elapsed = nanoTime() - start
    print(string.format("round %d", elapsed / 1000))
  end
  print("derangements of 7 items: " .. countDerangements(7))
  print("result " .. checksum)
end

main()
