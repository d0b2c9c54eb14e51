-- Counts the ways to place queens on a board, by backtracking. The time goes to a recursive
-- function and two small helpers that read and write arrays of booleans.

local ffi = require("ffi")

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local function newArray(size, fill)
  local array = {}
  for i = 1, size do
    array[i] = fill
  end
  return array
end

local function newBoard(size)
  return {
    size = size,
    columns = newArray(size, false),
    rising = newArray(2 * size, false),
    falling = newArray(2 * size, false),
  }
end

local function isAttacked(board, row, column)
  return board.columns[column] or board.rising[row + column]
      or board.falling[row - column + board.size]
end

local function setQueen(board, row, column, present)
  board.columns[column] = present
  board.rising[row + column] = present
  board.falling[row - column + board.size] = present
end

local function countFrom(board, row)
  if row > board.size then
    return 1
  end
  local count = 0
  for column = 1, board.size do
    if not isAttacked(board, row, column) then
      setQueen(board, row, column, true)
      count = count + countFrom(board, row + 1)
      setQueen(board, row, column, false)
    end
  end
  return count
end

local function countPlacements(size)
  return countFrom(newBoard(size), 1)
end

-- Cycles through three sizes. The seed changes their order but not the amount of work.
local function run(n, seed)
  local checksum = seed
  for i = 0, n - 1 do
    checksum = mix(checksum, countPlacements(7 + (seed + i) % 3))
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
  local size = tonumber(arg[1]) or 126
  local rounds = tonumber(arg[2]) or 20
  local checksum = 1
  for _ = 1, rounds do
    local start = nanoTime()
    checksum = mix(checksum, run(size, checksum))
    local elapsed = nanoTime() - start
    print(string.format("round %d", elapsed / 1000))
  end
  print("ways to place 8 queens: " .. countPlacements(8))
  print("result " .. checksum)
end

main()
