-- A finite-domain constraint solver: propagation to a fixed point, a trail to undo it, and a
-- search that counts the solutions of five puzzles. The time is spread over many small functions
-- and over calls whose target depends on the constraint, as in a larger program.

local bit = require("bit")
local ffi = require("ffi")
local floor = math.floor
local band = bit.band
local bor = bit.bor
local bxor = bit.bxor
local lshift = bit.lshift
local rshift = bit.rshift

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

-- A domain is a set of integers from 0 to 29, held as bits.

local function only(value)
  return lshift(1, value)
end

local function between(low, high)
  low, high = math.max(low, 0), math.min(high, 29)
  if low > high then
    return 0
  end
  return only(high + 1) - only(low)
end

local function contains(domain, value)
  return band(domain, only(value)) ~= 0
end

local function sizeOf(domain)
  local size = 0
  while domain ~= 0 do
    domain = band(domain, domain - 1)
    size = size + 1
  end
  return size
end

-- The variables, and the trail that takes their changes back.

local function push(array, value)
  array[#array + 1] = value
end

local function pop(array)
  local last = #array
  local value = array[last]
  array[last] = nil
  return value
end

local function newSolver(choose)
  return { choose = choose, variables = {}, queue = {}, trail = {} }
end

local function newVariable(solver, low, high)
  local variable = { domain = between(low, high), low = low, high = high, watchers = {} }
  push(solver.variables, variable)
  return variable
end

local function newVariables(solver, count, low, high)
  local variables = {}
  for i = 1, count do
    variables[i] = newVariable(solver, low, high)
  end
  return variables
end

local function isFixed(variable)
  return variable.low == variable.high
end

local function remember(solver, variable)
  push(solver.trail, {
    variable = variable, domain = variable.domain, low = variable.low, high = variable.high,
  })
end

local function undo(solver, mark)
  for _ = mark + 1, #solver.trail do
    local entry = pop(solver.trail)
    local variable = entry.variable
    variable.domain, variable.low, variable.high = entry.domain, entry.low, entry.high
  end
end

local function schedule(solver, constraint)
  if not constraint.queued then
    constraint.queued = true
    push(solver.queue, constraint)
  end
end

local function tightenBounds(variable)
  while not contains(variable.domain, variable.low) do
    variable.low = variable.low + 1
  end
  while not contains(variable.domain, variable.high) do
    variable.high = variable.high - 1
  end
end

-- Keeps only the allowed values. Like all that narrows a domain, it fails if none is left.
local function restrict(solver, variable, allowed)
  local domain = band(variable.domain, allowed)
  if domain == variable.domain then
    return true
  end
  if domain == 0 then
    return false
  end
  remember(solver, variable)
  variable.domain = domain
  tightenBounds(variable)
  local watchers = variable.watchers
  for i = 1, #watchers do
    schedule(solver, watchers[i])
  end
  return true
end

local function clamp(solver, variable, low, high)
  return restrict(solver, variable, between(low, high))
end

local function exclude(solver, variable, value)
  return restrict(solver, variable, bxor(variable.domain, between(value, value)))
end

-- The constraints. Each narrows its variables whenever one of them changes.

local function newConstraint(solver, variables, constraint)
  for _, variable in ipairs(variables) do
    push(variable.watchers, constraint)
  end
  schedule(solver, constraint)
end

local function newPair(solver, narrow, a, b, offset)
  local constraint = { narrow = narrow, queued = false, a = a, b = b, offset = offset }
  newConstraint(solver, { a, b }, constraint)
end

local function narrowUnequal(self, solver)
  if isFixed(self.a) then
    return exclude(solver, self.b, self.a.low + self.offset)
  end
  if isFixed(self.b) then
    return exclude(solver, self.a, self.b.low - self.offset)
  end
  return true
end

-- a + offset ~= b
local function requireUnequal(solver, a, b, offset)
  newPair(solver, narrowUnequal, a, b, offset)
end

local function narrowShifted(self, solver)
  return restrict(solver, self.a, rshift(self.b.domain, self.offset))
     and restrict(solver, self.b, lshift(self.a.domain, self.offset))
end

-- a + offset == b, for an offset that is not negative
local function requireShifted(solver, a, b, offset)
  newPair(solver, narrowShifted, a, b, offset)
end

local function narrowOrdered(self, solver)
  return clamp(solver, self.a, 0, self.b.high - self.offset)
     and clamp(solver, self.b, self.a.low + self.offset, 29)
end

-- a < b
local function requireLess(solver, a, b)
  newPair(solver, narrowOrdered, a, b, 1)
end

local function narrowDistinct(self, solver)
  local variables = self.variables
  local taken, available = 0, 0
  for i = 1, #variables do
    local variable = variables[i]
    available = bor(available, variable.domain)
    if isFixed(variable) then
      if contains(taken, variable.low) then
        return false
      end
      taken = bor(taken, variable.domain)
    end
  end
  for i = 1, #variables do
    local variable = variables[i]
    if not isFixed(variable) and not restrict(solver, variable, bxor(available, taken)) then
      return false
    end
  end
  return sizeOf(available) >= #variables
end

-- No two are equal.
local function requireDistinct(solver, variables)
  local constraint = { narrow = narrowDistinct, queued = false, variables = variables }
  newConstraint(solver, variables, constraint)
end

local function leastTerm(weight, variable)
  return weight * (weight > 0 and variable.low or variable.high)
end

local function greatestTerm(weight, variable)
  return weight * (weight > 0 and variable.high or variable.low)
end

-- The term may rise `up` above its least value, and fall `down` below its greatest.
local function narrowTerm(solver, weight, variable, up, down)
  local low, high = variable.low, variable.high
  if weight > 0 then
    return clamp(solver, variable, high - floor(down / weight), low + floor(up / weight))
  end
  return clamp(solver, variable, high - floor(up / -weight), low + floor(down / -weight))
end

local function narrowSum(self, solver)
  local weights, variables = self.weights, self.variables
  local up, down = self.total, -self.total
  for i = 1, #variables do
    up = up - leastTerm(weights[i], variables[i])
    down = down + greatestTerm(weights[i], variables[i])
  end
  if up < 0 or down < 0 then
    return false
  end
  for i = 1, #variables do
    if not narrowTerm(solver, weights[i], variables[i], up, down) then
      return false
    end
  end
  return true
end

-- The weighted sum equals the total.
local function requireSum(solver, weights, variables, total)
  newConstraint(solver, variables, {
    narrow = narrowSum, queued = false, variables = variables, weights = weights, total = total,
  })
end

-- The search.

-- Narrows until nothing changes. After a failure it only empties the queue.
local function propagate(solver)
  local consistent = true
  while #solver.queue > 0 do
    local constraint = pop(solver.queue)
    constraint.queued = false
    consistent = consistent and constraint:narrow(solver)
  end
  return consistent
end

local function firstOpen(variables)
  for i = 1, #variables do
    if not isFixed(variables[i]) then
      return variables[i]
    end
  end
  return nil
end

local function smallestOpen(variables)
  local best, bestSize = nil, 31
  for i = 1, #variables do
    local variable = variables[i]
    if not isFixed(variable) then
      local size = sizeOf(variable.domain)
      if size < bestSize then
        best, bestSize = variable, size
      end
    end
  end
  return best
end

local function countSolutions(solver)
  if not propagate(solver) then
    return 0
  end
  local variable = solver.choose(solver.variables)
  if not variable then
    return 1
  end
  local count = 0
  local mark = #solver.trail
  for value = variable.low, variable.high do
    if restrict(solver, variable, only(value)) then
      count = count + countSolutions(solver)
      undo(solver, mark)
    end
  end
  return count
end

-- The puzzles.

local function queens(size)
  local solver = newSolver(smallestOpen)
  local columns = newVariables(solver, size, 0, size - 1)
  requireDistinct(solver, columns)
  for i = 1, size do
    for j = i + 1, size do
      requireUnequal(solver, columns[i], columns[j], j - i)
      requireUnequal(solver, columns[i], columns[j], i - j)
    end
  end
  return solver
end

-- SEND + MORE = MONEY, with the letters in the order S E N D M O R Y.
local function money()
  local solver = newSolver(smallestOpen)
  local letters = newVariables(solver, 8, 0, 9)
  requireDistinct(solver, letters)
  exclude(solver, letters[1], 0)
  exclude(solver, letters[5], 0)
  requireSum(solver, { 1000, 91, -90, 1, -9000, -900, 10, -1 }, letters, 0)
  return solver
end

local function requireMagicLine(solver, cells, size, start, stride)
  local weights, line = {}, {}
  for i = 1, size do
    weights[i], line[i] = 1, cells[start + (i - 1) * stride]
  end
  requireSum(solver, weights, line, size * (size * size + 1) / 2)
end

local function magicSquares(size)
  local solver = newSolver(smallestOpen)
  local cells = newVariables(solver, size * size, 1, size * size)
  requireDistinct(solver, cells)
  for i = 1, size do
    requireMagicLine(solver, cells, size, (i - 1) * size + 1, 1)
    requireMagicLine(solver, cells, size, i, size)
  end
  requireMagicLine(solver, cells, size, 1, size + 1)
  requireMagicLine(solver, cells, size, size, size - 1)
  return solver
end

-- Golomb rulers: no two pairs of marks are the same distance apart.
local function rulers(count, longest)
  local solver = newSolver(firstOpen)
  local marks = newVariables(solver, count, 0, longest)
  clamp(solver, marks[1], 0, 0)
  local distances = {}
  for i = 1, count do
    for j = i + 1, count do
      local distance = newVariable(solver, 1, longest)
      requireSum(solver, { 1, 1, -1 }, { marks[i], distance, marks[j] }, 0)
      push(distances, distance)
    end
  end
  requireDistinct(solver, distances)
  -- Of a ruler and its mirror image, only one counts.
  requireLess(solver, distances[1], distances[#distances])
  return solver
end

-- Langford pairings: two of each number k, with k others between them.
local function pairings(count)
  local solver = newSolver(smallestOpen)
  local places = newVariables(solver, 2 * count, 0, 2 * count - 1)
  requireDistinct(solver, places)
  for k = 1, count do
    requireShifted(solver, places[2 * k - 1], places[2 * k], k + 1)
  end
  return solver
end

local function newPuzzles()
  return { queens(8), money(), magicSquares(3), rulers(6, 17), pairings(7) }
end

local function countAll()
  local counts = {}
  for i, puzzle in ipairs(newPuzzles()) do
    counts[i] = countSolutions(puzzle)
  end
  return table.concat(counts, ", ")
end

local function run(n, seed)
  local checksum = seed
  for _ = 1, n do
    for _, puzzle in ipairs(newPuzzles()) do
      checksum = mix(checksum, countSolutions(puzzle))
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
  local size = tonumber(arg[1]) or 11
  local rounds = tonumber(arg[2]) or 20
  local checksum = 1
  for _ = 1, rounds do
    local start = nanoTime()
    checksum = mix(checksum, run(size, checksum))
    local elapsed = nanoTime() - start
    print(string.format("round %d", elapsed / 1000))
  end
  print("queens, money, squares, rulers, pairings: " .. countAll())
  print("result " .. checksum)
end

main()
