-- Prints a million lines. In node, each call of console.log is a system call, so that twin joins
-- its lines first.

local function run(n)
  for i = 0, n - 1 do
    io.write("line ", i, " of ", n, "\n")
  end
  return n
end

print("result " .. run(tonumber(arg[1]) or 1000000))
