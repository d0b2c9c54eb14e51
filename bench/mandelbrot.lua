-- Draws the Mandelbrot set at one bit a pixel. The time goes to a short loop over floats in local
-- variables, where there is little left for any compiler to remove.

local bit = require("bit")
local ffi = require("ffi")
local band = bit.band
local bor = bit.bor
local lshift = bit.lshift

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local function isInSet(real, imaginary)
  local x, y = 0, 0
  for _ = 1, 50 do
    local xx, yy = x * x, y * y
    if xx + yy > 4 then
      return false
    end
    y = 2 * x * y + imaginary
    x = xx - yy + real
  end
  return true
end

-- Draws n rows of 800 pixels, packed eight to a byte. The seed shifts the picture a little.
local function run(n, seed)
  local left = -1.5 + (seed % 100) / 100000
  local checksum = seed
  for row = 0, n - 1 do
    local imaginary = 2 * row / n - 1
    local bits = 0
    for column = 0, 799 do
      bits = lshift(bits, 1)
      if isInSet(left + column / 400, imaginary) then
        bits = bor(bits, 1)
      end
      if band(column, 7) == 7 then
        checksum = mix(checksum, bits)
        bits = 0
      end
    end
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
  local size = tonumber(arg[1]) or 600
  local rounds = tonumber(arg[2]) or 20
  local checksum = 1
  for _ = 1, rounds do
    local start = nanoTime()
    checksum = mix(checksum, run(size, checksum))
    local elapsed = nanoTime() - start
    print(string.format("round %d", elapsed / 1000))
  end
  print("result " .. checksum)
end

main()
