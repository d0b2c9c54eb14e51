-- Reads lines such as "item 42" until the input ends, and folds in their numbers. The runner
-- gives it a million.

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local function run()
  local checksum = 0
  for line in io.lines() do
    checksum = mix(checksum, tonumber(line:sub(6)))
  end
  return checksum
end

print("result " .. run())
