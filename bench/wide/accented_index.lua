-- Indexes a long string that is not ASCII, from both ends and at random.
-- Lua's strings are bytes, so this one is in Latin-1, where each of its characters takes one.

local byte = string.byte

local function run(n)
  local text = "h\233llo w\246rld "
  for _ = 1, 15 do
    text = text .. text
  end
  local size = #text
  local same = 0
  local k = 1
  for _ = 1, n do
    for i = 1, size do
      k = (k * 31 + 7) % size
      if byte(text, i) == byte(text, size + 1 - i) or byte(text, k + 1) == 32 then
        same = same + 1
      end
    end
  end
  return same
end

print("result " .. run(tonumber(arg[1]) or 100))
