-- Balls bouncing in a box. The time goes to walking an array of small objects and updating their
-- integer fields, with branches that are hard to predict.

local ffi = require("ffi")
local abs = math.abs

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

local function newBall(random)
  return {
    x = randomBelow(random, 500),
    y = randomBelow(random, 500),
    vx = randomBelow(random, 100) - 50,
    vy = randomBelow(random, 100) - 50,
  }
end

-- Moves the ball one step, and tells whether it hit a wall.
local function move(ball)
  local bounced = false
  ball.x = ball.x + ball.vx
  ball.y = ball.y + ball.vy
  if ball.x > 500 then
    ball.x, ball.vx, bounced = 500, -abs(ball.vx), true
  elseif ball.x < 0 then
    ball.x, ball.vx, bounced = 0, abs(ball.vx), true
  end
  if ball.y > 500 then
    ball.y, ball.vy, bounced = 500, -abs(ball.vy), true
  elseif ball.y < 0 then
    ball.y, ball.vy, bounced = 0, abs(ball.vy), true
  end
  return bounced
end

local function countBounces(random)
  local balls = {}
  for i = 1, 100 do
    balls[i] = newBall(random)
  end
  local bounces = 0
  for _ = 1, 50 do
    for i = 1, #balls do
      if move(balls[i]) then
        bounces = bounces + 1
      end
    end
  end
  return bounces
end

local function run(n, seed)
  local random = newRandom(seed)
  local checksum = seed
  for _ = 1, n do
    checksum = mix(checksum, countBounces(random))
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
  local size = tonumber(arg[1]) or 1600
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
