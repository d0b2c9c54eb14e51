-- Fills one object with a million string keys, looks up keys of which half are there, and walks
-- them all.

local function run(n)
  local values = {}
  for i = 0, n - 1 do
    values["key" .. 2 * i] = i
  end
  local total = 0
  for i = 0, n - 1 do
    total = total + (values["key" .. i] or 0)
  end
  for name in pairs(values) do
    total = total + #name
  end
  return total
end

print("result " .. run(tonumber(arg[1]) or 1000000))
