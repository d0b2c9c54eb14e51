-- The sieve of Eratosthenes. The time goes to filling an array and striding through it, so this
-- shows the cost of an element access and its bounds check.

local ffi = require("ffi")

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local newTable = require("table.new")

local function countPrimes(limit)
  local isPrime = newTable(limit, 0)
  for i = 1, limit do
    isPrime[i] = true
  end
  local count = 0
  for candidate = 2, limit do
    if isPrime[candidate] then
      count = count + 1
      for multiple = 2 * candidate, limit, candidate do
        isPrime[multiple] = false
      end
    end
  end
  return count
end

local function run(n, seed)
  local checksum = seed
  for _ = 1, n do
    checksum = mix(checksum, countPrimes(5000 + checksum % 64))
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
  local size = tonumber(arg[1]) or 900
  local rounds = tonumber(arg[2]) or 20
  local checksum = 1
  for _ = 1, rounds do
    local start = nanoTime()
    checksum = mix(checksum, run(size, checksum))
    local elapsed = nanoTime() - start
    print(string.format("round %d", elapsed / 1000))
  end
  print("primes up to 5000: " .. countPrimes(5000))
  print("result " .. checksum)
end

main()
