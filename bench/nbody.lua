-- The orbits of the four giant planets around the Sun. The time goes to arithmetic on floats that
-- live in the fields of objects, so this shows whether they stay unboxed.

local ffi = require("ffi")
local floor = math.floor
local sqrt = math.sqrt

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

-- Takes astronomical units, days and solar masses; keeps years, and a mass that includes G.
local function newBody(x, y, z, vx, vy, vz, mass)
  return {
    x = x, y = y, z = z,
    vx = vx * 365.24, vy = vy * 365.24, vz = vz * 365.24,
    mass = mass * (4 * math.pi * math.pi),
  }
end

local function accelerate(body, x, y, z, scale)
  body.vx = body.vx + x * scale
  body.vy = body.vy + y * scale
  body.vz = body.vz + z * scale
end

-- The Sun gets the velocity that makes the total momentum zero.
local function newSystem()
  local sun = newBody(0, 0, 0, 0, 0, 0, 1)
  local bodies = {
    sun,
    newBody(4.84143144246472090, -1.16032004402742839, -1.03622044471123109e-1,
            1.66007664274403694e-3, 7.69901118419740425e-3, -6.90460016972063023e-5,
            9.54791938424326609e-4),
    newBody(8.34336671824457987, 4.12479856412430479, -4.03523417114321381e-1,
            -2.76742510726862411e-3, 4.99852801234917238e-3, 2.30417297573763929e-5,
            2.85885980666130812e-4),
    newBody(12.8943695621391310, -15.1111514016986312, -2.23307578892655734e-1,
            2.96460137564761618e-3, 2.37847173959480950e-3, -2.96589568540237556e-5,
            4.36624404335156298e-5),
    newBody(15.3796971148509165, -25.9193146099879641, 1.79258772950371181e-1,
            2.68067772490389322e-3, 1.62824170038242295e-3, -9.51592254519715870e-5,
            5.15138902046611451e-5),
  }
  for i = 2, #bodies do
    local planet = bodies[i]
    accelerate(sun, planet.vx, planet.vy, planet.vz, -planet.mass / sun.mass)
  end
  return bodies
end

local function squaredLength(x, y, z)
  return x * x + y * y + z * z
end

local function attract(a, b, dt)
  local dx, dy, dz = b.x - a.x, b.y - a.y, b.z - a.z
  local squared = squaredLength(dx, dy, dz)
  local pull = dt / (squared * sqrt(squared))
  accelerate(a, dx, dy, dz, b.mass * pull)
  accelerate(b, dx, dy, dz, -a.mass * pull)
end

local function advance(bodies, dt)
  local count = #bodies
  for i = 1, count do
    local body = bodies[i]
    for j = i + 1, count do
      attract(body, bodies[j], dt)
    end
    body.x = body.x + body.vx * dt
    body.y = body.y + body.vy * dt
    body.z = body.z + body.vz * dt
  end
end

local function energy(bodies)
  local total = 0
  for i, a in ipairs(bodies) do
    total = total + 0.5 * a.mass * squaredLength(a.vx, a.vy, a.vz)
    for j = i + 1, #bodies do
      local b = bodies[j]
      total = total - a.mass * b.mass / sqrt(squaredLength(a.x - b.x, a.y - b.y, a.z - b.z))
    end
  end
  return total
end

-- Minus the energy after so many steps, in billionths.
local function bindingAfter(steps)
  local bodies = newSystem()
  for _ = 1, steps do
    advance(bodies, 0.01)
  end
  return floor(0.5 - energy(bodies) * 1e9)
end

local function run(n, seed)
  return bindingAfter(n + seed % 64)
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
  local size = tonumber(arg[1]) or 320000
  local rounds = tonumber(arg[2]) or 20
  local checksum = 1
  for _ = 1, rounds do
    local start = nanoTime()
    checksum = mix(checksum, run(size, checksum))
    local elapsed = nanoTime() - start
    print(string.format("round %d", elapsed / 1000))
  end
  print("binding energy in billionths: " .. bindingAfter(0) .. ", then " .. bindingAfter(1000))
  print("result " .. checksum)
end

main()
