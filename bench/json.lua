-- Parses JSON by recursive descent, and walks what it built. The time goes to reading characters,
-- cutting substrings, and making objects and arrays. An SL string cannot hold a double quote, so
-- this dialect has single ones, and no escapes.

local ffi = require("ffi")
local floor = math.floor
local byte = string.byte
local sub = string.sub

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

local NULL = {}

local function writeOrder(random, id)
  local cities = { "Lisbon", "Nairobi", "Osaka", "Quito", "Tallinn" }
  local flags = { "true", "false", "null" }
  local text = "{'id': " .. id .. ", 'city': '" .. cities[1 + randomBelow(random, 5)] .. "'"
  text = text .. ", 'paid': " .. flags[1 + randomBelow(random, 3)] .. ", 'lines': ["
  for left = randomBelow(random, 4), 0, -1 do
    text = text .. "{'item': 'part number " .. randomBelow(random, 100000) .. "'"
    text = text .. ", 'price': " .. randomBelow(random, 500) .. ".25"
    text = text .. ", 'change': -" .. (1 + randomBelow(random, 9)) .. ", 'notes': []}"
    if left > 0 then
      text = text .. ", "
    end
  end
  return text .. "]}"
end

local function writeDocument(random)
  local orders = {}
  for id = 0, 99 do
    orders[id + 1] = writeOrder(random, id)
  end
  return "[" .. table.concat(orders, ",  ") .. "]"
end

-- Moves to the next character, whose code is -1 at the end of the text.
local function advance(parser)
  parser.position = parser.position + 1
  parser.code = byte(parser.text, parser.position) or -1
end

local function fail(parser)
  error("bad JSON at " .. parser.position)
end

local function skipSpace(parser)
  while parser.code == 32 or parser.code == 10 or parser.code == 13 or parser.code == 9 do
    advance(parser)
  end
end

local function accept(parser, code)
  skipSpace(parser)
  if parser.code ~= code then
    return false
  end
  advance(parser)
  return true
end

local function expect(parser, code)
  if not accept(parser, code) then
    fail(parser)
  end
end

local function parseWord(parser, word, value)
  for i = 1, #word do
    if parser.code ~= byte(word, i) then
      fail(parser)
    end
    advance(parser)
  end
  return value
end

local function skipDigits(parser)
  local start = parser.position
  while parser.code >= 48 and parser.code <= 57 do -- 0 to 9
    advance(parser)
  end
  if parser.position == start then
    fail(parser)
  end
end

local function parseNumber(parser)
  local start = parser.position
  if parser.code == 45 then -- -
    advance(parser)
  end
  skipDigits(parser)
  if parser.code == 46 then -- .
    advance(parser)
    skipDigits(parser)
  end
  return tonumber(sub(parser.text, start, parser.position - 1))
end

local function parseString(parser)
  expect(parser, 39) -- '
  local start = parser.position
  while parser.code ~= 39 do
    if parser.code < 32 then
      fail(parser)
    end
    advance(parser)
  end
  advance(parser)
  return sub(parser.text, start, parser.position - 2)
end

local parseValue

local function parseArray(parser)
  local array = {}
  if accept(parser, 93) then -- ]
    return array
  end
  repeat
    array[#array + 1] = parseValue(parser)
  until not accept(parser, 44) -- ,
  expect(parser, 93)
  return array
end

local function parseMember(parser, object)
  local key = parseString(parser)
  expect(parser, 58) -- :
  object[key] = parseValue(parser)
end

local function parseObject(parser)
  local object = {}
  if accept(parser, 125) then -- }
    return object
  end
  repeat
    parseMember(parser, object)
  until not accept(parser, 44) -- ,
  expect(parser, 125)
  return object
end

function parseValue(parser)
  if accept(parser, 123) then -- {
    return parseObject(parser)
  elseif accept(parser, 91) then -- [
    return parseArray(parser)
  elseif parser.code == 39 then -- '
    return parseString(parser)
  elseif parser.code == 116 then -- t
    return parseWord(parser, "true", true)
  elseif parser.code == 102 then -- f
    return parseWord(parser, "false", false)
  elseif parser.code == 110 then -- n
    return parseWord(parser, "null", NULL)
  end
  return parseNumber(parser)
end

local function parse(text)
  local parser = { text = text, position = 0, code = -1 }
  advance(parser)
  local value = parseValue(parser)
  expect(parser, -1)
  return value
end

local function summarize(orders)
  local checksum = 0
  for _, order in ipairs(orders) do
    checksum = mix(checksum, order.id + #order.city)
    if order.paid == true then
      for _, line in ipairs(order.lines) do
        checksum = mix(checksum, floor(line.price * 4) - line.change + #line.item)
      end
    end
  end
  return checksum
end

local function run(n, seed)
  local text = writeDocument(newRandom(seed))
  local checksum = seed
  for _ = 1, n do
    checksum = mix(checksum, summarize(parse(text)))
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
  local size = tonumber(arg[1]) or 100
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
