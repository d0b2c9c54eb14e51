-- Multiplies 200 by 200 matrices of floats, held as arrays of rows.

local floor = math.floor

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

local function randomMatrix(random, size)
  local matrix = {}
  for i = 1, size do
    local row = {}
    for j = 1, size do
      row[j] = randomBelow(random, 1000) / 1000
    end
    matrix[i] = row
  end
  return matrix
end

local function multiply(a, b)
  local size = #a
  local product = {}
  for i = 1, size do
    local row = {}
    for j = 1, size do
      local sum = 0
      for k = 1, size do
        sum = sum + a[i][k] * b[k][j]
      end
      row[j] = sum
    end
    product[i] = row
  end
  return product
end

local function run(n)
  local random = newRandom(1)
  local checksum = 0
  for _ = 1, n do
    local product = multiply(randomMatrix(random, 200), randomMatrix(random, 200))
    for i = 1, #product do
      checksum = mix(checksum, floor(product[i][i] * 1000))
    end
  end
  return checksum
end

print("result " .. run(tonumber(arg[1]) or 30))
