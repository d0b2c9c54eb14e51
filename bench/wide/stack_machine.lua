-- A bytecode interpreter that picks its instruction with a chain of comparisons. The program it
-- runs counts the steps of Collatz sequences.

local bit = require("bit")
local band = bit.band
local rshift = bit.rshift

-- An instruction is an operation and an operand. The operations are 0 constant, 1 load, 2 store,
-- 3 add, 4 multiply, 5 shift right, 6 and, 7 less, 8 jump, 9 jump if zero, and 10 halt.
local function newProgram()
  return {
    1, 0, 2, 1,                   --  0: x = n
    0, 1, 1, 1, 7, 0, 9, 52,      --  4: if not 1 < x, go to 52
    1, 2, 0, 1, 3, 0, 2, 2,       -- 12: steps = steps + 1
    1, 1, 6, 1, 9, 44,            -- 20: if x is even, go to 44
    1, 1, 0, 3, 4, 0, 0, 1, 3, 0, -- 26: 3 * x + 1 ...
    5, 1, 6, 1048575, 2, 1, 8, 4, -- 36: ... halved and cut to 20 bits is x; go to 4
    1, 1, 5, 1, 2, 1, 8, 4,       -- 44: x = x / 2; go to 4
    1, 0, 0, -1, 3, 0, 2, 0,      -- 52: n = n - 1
    1, 0, 9, 66, 8, 0,            -- 60: unless n is 0, go to 0
    1, 2, 10, 0,                  -- 66: halt with steps
  }
end

local function execute(code, variables)
  local stack, top, position = {}, 0, 0
  while true do
    local operation, operand = code[position + 1], code[position + 2]
    position = position + 2
    if operation == 0 then
      top = top + 1
      stack[top] = operand
    elseif operation == 1 then
      top = top + 1
      stack[top] = variables[operand]
    elseif operation == 2 then
      variables[operand] = stack[top]
      top = top - 1
    elseif operation == 3 then
      top = top - 1
      stack[top] = stack[top] + stack[top + 1]
    elseif operation == 4 then
      top = top - 1
      stack[top] = stack[top] * stack[top + 1]
    elseif operation == 5 then
      stack[top] = rshift(stack[top], operand)
    elseif operation == 6 then
      stack[top] = band(stack[top], operand)
    elseif operation == 7 then
      top = top - 1
      stack[top] = stack[top] < stack[top + 1] and 1 or 0
    elseif operation == 8 then
      position = operand
    elseif operation == 9 then
      if stack[top] == 0 then
        position = operand
      end
      top = top - 1
    else
      return stack[top]
    end
  end
end

local function run(n)
  return execute(newProgram(), { [0] = n, 0, 0 })
end

print("result " .. run(tonumber(arg[1]) or 60000))
