-- Builds one string from a million pieces, then reads all of it. Appending must not copy what is
-- already there; in Lua it would, so its twin joins a table.

local byte = string.byte

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local function run(n)
  local pieces = {}
  for i = 0, n - 1 do
    pieces[i + 1] = "piece " .. i .. ","
  end
  local text = table.concat(pieces)
  local checksum = 0
  for i = 1, #text do
    checksum = mix(checksum, byte(text, i))
  end
  return checksum
end

print("result " .. run(tonumber(arg[1]) or 1000000))
