-- A spreadsheet. It parses formulas, fills them down a ledger, keeps the graph of their
-- dependencies, recalculates what each edit or undo touches, and formats the sheet as text. The
-- size is the number of rows after the first page.

local ffi = require("ffi")
local abs, floor, sqrt = math.abs, math.floor, math.sqrt
local char, rep = string.char, string.rep

local function class(parent)
  local result = setmetatable({}, parent)
  result.__index = result
  return result
end

-- Collections

local function map(items, transform)
  local results = {}
  for i = 1, #items do results[i] = transform(items[i]) end
  return results
end

local function filter(items, test)
  local results = {}
  for _, item in ipairs(items) do
    if test(item) then results[#results + 1] = item end
  end
  return results
end

local function find(items, test)
  for _, item in ipairs(items) do
    if test(item) then return item end
  end
  return nil
end

-- Removes one occurrence, and does not keep the order.
local function remove(items, item)
  local index = #items
  while items[index] ~= item do index = index - 1 end
  items[index] = items[#items]
  items[#items] = nil
end

local function indexBy(field, items)
  local entries = {}
  for _, item in ipairs(items) do entries[item[field]] = item end
  return entries
end

local function zeroPadded(number, width)
  local text = tostring(number)
  return rep("0", width - #text) .. text
end

-- Number formats

local POWERS_OF_TEN = { [0] = 1, 10, 100, 1000 }

local FixedFormat = class()

function FixedFormat:new(decimals) return setmetatable({ decimals = decimals }, self) end

function FixedFormat:format(number)
  local scale = POWERS_OF_TEN[self.decimals]
  local units = floor(abs(number) * scale + 0.5)
  local text = self:whole(floor(units / scale)) .. self:fraction(units % scale)
  return number < 0 and units > 0 and self:negative(text) or text
end

function FixedFormat:whole(number) return tostring(number) end
function FixedFormat:negative(text) return "-" .. text end

function FixedFormat:fraction(digits)
  return self.decimals == 0 and "" or "." .. zeroPadded(digits, self.decimals)
end

local GeneralFormat = class(FixedFormat)

function GeneralFormat:fraction(digits)
  return digits == 0 and "" or FixedFormat.fraction(self, digits)
end

local MoneyFormat = class(FixedFormat)

function MoneyFormat:negative(text) return "(" .. text .. ")" end

function MoneyFormat:whole(number)
  if number < 1000 then return "$" .. number end
  return self:whole(floor(number / 1000)) .. "," .. zeroPadded(number % 1000, 3)
end

local PercentFormat = class(FixedFormat)
function PercentFormat:format(number) return FixedFormat.format(self, number * 100) .. "%" end

local GENERAL = GeneralFormat:new(2)
local WHOLE = FixedFormat:new(0)
local MONEY = MoneyFormat:new(2)
local PERCENT = PercentFormat:new(1)

-- Values

local Value = class()
local NumberValue = class(Value)
local TextValue = class(Value)
local BooleanValue = class(Value)
local ErrorValue = class(Value)
local BlankValue = class(Value)

function Value:new(content) return setmetatable({ content = content }, self) end

local ZERO = NumberValue:new(0)
local BLANK = BlankValue:new("")
local TRUE = BooleanValue:new("TRUE")
local FALSE = BooleanValue:new("FALSE")
local WRONG_TYPE = ErrorValue:new("#VALUE!")
local DIVISION_BY_ZERO = ErrorValue:new("#DIV/0!")
local NOT_FOUND = ErrorValue:new("#N/A")
local CYCLE = ErrorValue:new("#CYCLE!")

function Value:isNumber() return false end
function Value:isError() return false end
function Value:isTrue() return false end
function Value:asNumber() return WRONG_TYPE end
function Value:equals(other) return self.content == other.content end
function Value:toText() return self.content end
function Value:toSource() return self:toText() end

function Value:display(format, width)
  local text = self:toText()
  return #text > width and text:sub(1, width) or text .. rep(" ", width - #text)
end

function NumberValue:isNumber() return true end
function NumberValue:isTrue() return self.content ~= 0 end
function NumberValue:asNumber() return self end
function NumberValue:toText() return GENERAL:format(self.content) end

function NumberValue:display(format, width)
  local text = format:format(self.content)
  return #text > width and rep("#", width) or rep(" ", width - #text) .. text
end

function TextValue:toSource() return '"' .. self.content .. '"' end

function BooleanValue:isTrue() return self == TRUE end
function BooleanValue:asNumber() return self:isTrue() and NumberValue:new(1) or ZERO end

function ErrorValue:isError() return true end
function ErrorValue:asNumber() return self end

function BlankValue:asNumber() return ZERO end

local function truth(condition) return condition and TRUE or FALSE end

-- Formulas

local Formula = class()

function Formula:eachCell(sheet, action) end
function Formula:eachValue(sheet, action) action(self:evaluate(sheet)) end
function Formula:shifted(rows) return self end

local Constant = class(Formula)

function Constant:new(value) return setmetatable({ value = value }, self) end
function Constant:evaluate(sheet) return self.value end
function Constant:toSource() return self.value:toSource() end

local Reference = class(Formula)

function Reference:new(column, row) return setmetatable({ column = column, row = row }, self) end
function Reference:evaluate(sheet) return sheet:cell(self.column, self.row).value end
function Reference:eachCell(sheet, action) action(sheet:cell(self.column, self.row)) end
function Reference:shifted(rows) return Reference:new(self.column, self.row + rows) end
function Reference:toSource() return char(65 + self.column) .. self.row end

-- A reference such as B$2, which keeps its row when it is copied.
local AnchoredReference = class(Reference)

function AnchoredReference:shifted(rows) return self end
function AnchoredReference:toSource() return char(65 + self.column) .. "$" .. self.row end

local Range = class(Formula)

function Range:new(from, to) return setmetatable({ from = from, to = to }, self) end
function Range:evaluate(sheet) return WRONG_TYPE end
function Range:toSource() return self.from:toSource() .. ":" .. self.to:toSource() end
function Range:shifted(rows) return Range:new(self.from:shifted(rows), self.to:shifted(rows)) end

function Range:eachCell(sheet, action)
  for row = self.from.row, self.to.row do
    for column = self.from.column, self.to.column do action(sheet:cell(column, row)) end
  end
end

function Range:eachValue(sheet, action)
  self:eachCell(sheet, function(cell) action(cell.value) end)
end

local Operation = class(Formula)

function Operation:new(operator, left, right)
  return setmetatable({ operator = operator, left = left, right = right }, self)
end

function Operation:evaluate(sheet)
  local left = self.left:evaluate(sheet)
  if left:isError() then return left end
  local right = self.right:evaluate(sheet)
  if right:isError() then return right end
  return self.operator:apply(left, right)
end

function Operation:eachCell(sheet, action)
  self.left:eachCell(sheet, action)
  self.right:eachCell(sheet, action)
end

function Operation:shifted(rows)
  return Operation:new(self.operator, self.left:shifted(rows), self.right:shifted(rows))
end

function Operation:toSource()
  return "(" .. self.left:toSource() .. self.operator.symbol .. self.right:toSource() .. ")"
end

local Call = class(Formula)

function Call:new(callee, operands)
  return setmetatable({ callee = callee, operands = operands }, self)
end

function Call:evaluate(sheet) return self.callee:call(sheet, self.operands) end

function Call:eachCell(sheet, action)
  for _, operand in ipairs(self.operands) do operand:eachCell(sheet, action) end
end

function Call:shifted(rows)
  local moved = map(self.operands, function(operand) return operand:shifted(rows) end)
  return Call:new(self.callee, moved)
end

function Call:toSource()
  local sources = map(self.operands, function(operand) return operand:toSource() end)
  return self.callee.name .. "(" .. table.concat(sources, ",") .. ")"
end

-- Operators

local Operator = class()

function Operator:new(symbol, precedence, compute)
  return setmetatable({ symbol = symbol, precedence = precedence, compute = compute }, self)
end

function Operator:apply(left, right) return self.compute(left, right) end

local NumericOperator = class(Operator)

function NumericOperator:apply(left, right)
  local a, b = left:asNumber(), right:asNumber()
  if a:isError() or b:isError() then return WRONG_TYPE end
  return self.compute(a.content, b.content)
end

local function quotient(a, b) return b == 0 and DIVISION_BY_ZERO or NumberValue:new(a / b) end

local OPERATORS = indexBy("symbol", {
  Operator:new("=", 1, function(a, b) return truth(a:equals(b)) end),
  NumericOperator:new("<", 1, function(a, b) return truth(a < b) end),
  NumericOperator:new(">", 1, function(a, b) return truth(a > b) end),
  Operator:new("&", 2, function(a, b) return TextValue:new(a:toText() .. b:toText()) end),
  NumericOperator:new("+", 3, function(a, b) return NumberValue:new(a + b) end),
  NumericOperator:new("-", 3, function(a, b) return NumberValue:new(a - b) end),
  NumericOperator:new("*", 4, function(a, b) return NumberValue:new(a * b) end),
  NumericOperator:new("/", 4, quotient),
})

-- Functions

-- One that decides for itself which of its operands to evaluate.
local Builtin = class()

function Builtin:new(name, compute)
  return setmetatable({ name = name, compute = compute }, self)
end

function Builtin:call(sheet, operands) return self.compute(sheet, operands) end

-- One that takes values, and passes on the first error among them.
local StrictBuiltin = class(Builtin)

function StrictBuiltin:call(sheet, operands)
  local values = map(operands, function(operand) return operand:evaluate(sheet) end)
  return find(values, function(value) return value:isError() end) or self.compute(values)
end

-- One that takes all the numbers in its operands.
local Statistic = class(Builtin)

function Statistic:call(sheet, operands)
  local numbers, failure = {}, nil
  local function collect(value)
    if value:isNumber() then numbers[#numbers + 1] = value.content end
    if value:isError() and not failure then failure = value end
  end
  for _, operand in ipairs(operands) do operand:eachValue(sheet, collect) end
  return failure or self.compute(numbers)
end

local function total(numbers)
  local sum = 0
  for i = 1, #numbers do sum = sum + numbers[i] end
  return sum
end

local function extreme(numbers, better)
  if #numbers == 0 then return ZERO end
  local best = numbers[1]
  for i = 2, #numbers do best = better(best, numbers[i]) end
  return NumberValue:new(best)
end

local function deviation(numbers)
  if #numbers < 2 then return DIVISION_BY_ZERO end
  local mean = total(numbers) / #numbers
  local squares = map(numbers, function(x) return (x - mean) * (x - mean) end)
  return NumberValue:new(sqrt(total(squares) / (#numbers - 1)))
end

local function rounded(values)
  local number = values[1]:asNumber()
  if number:isError() then return number end
  local scale = POWERS_OF_TEN[floor(values[2].content)]
  return NumberValue:new(floor(number.content * scale + 0.5) / scale)
end

local function prefix(values) return TextValue:new(values[1]:toText():sub(1, values[2].content)) end

local function allTrue(values)
  return truth(not find(values, function(value) return not value:isTrue() end))
end

local function choice(sheet, operands)
  local condition = operands[1]:evaluate(sheet)
  if condition:isError() then return condition end
  return condition:isTrue() and operands[2]:evaluate(sheet) or operands[3]:evaluate(sheet)
end

local function fallback(sheet, operands)
  local value = operands[1]:evaluate(sheet)
  return value:isError() and operands[2]:evaluate(sheet) or value
end

local function lookUp(sheet, operands)
  local key, range = operands[1]:evaluate(sheet), operands[2]
  local column = range.from.column + floor(operands[3]:evaluate(sheet).content) - 1
  for row = range.from.row, range.to.row do
    if sheet:cell(range.from.column, row).value:equals(key) then
      return sheet:cell(column, row).value
    end
  end
  return NOT_FOUND
end

local function matchingRows(sheet, operands)
  local range, key, rows = operands[1], operands[2]:evaluate(sheet), {}
  for row = range.from.row, range.to.row do
    if sheet:cell(range.from.column, row).value:equals(key) then rows[#rows + 1] = row end
  end
  return rows
end

local function countMatching(sheet, operands)
  return NumberValue:new(#matchingRows(sheet, operands))
end

local function sumMatching(sheet, operands)
  local column = operands[3].from.column
  local rows = matchingRows(sheet, operands)
  local values = map(rows, function(row) return sheet:cell(column, row).value end)
  local numbers = filter(values, function(value) return value:isNumber() end)
  return NumberValue:new(total(map(numbers, function(value) return value.content end)))
end

local BUILTINS = indexBy("name", {
  Statistic:new("SUM", function(xs) return NumberValue:new(total(xs)) end),
  Statistic:new("AVERAGE", function(xs) return quotient(total(xs), #xs) end),
  Statistic:new("MIN", function(xs) return extreme(xs, math.min) end),
  Statistic:new("MAX", function(xs) return extreme(xs, math.max) end),
  Statistic:new("STDEV", deviation),
  StrictBuiltin:new("ROUND", rounded),
  StrictBuiltin:new("LEFT", prefix),
  StrictBuiltin:new("AND", allTrue),
  Builtin:new("IF", choice),
  Builtin:new("IFERROR", fallback),
  Builtin:new("VLOOKUP", lookUp),
  Builtin:new("COUNTIF", countMatching),
  Builtin:new("SUMIF", sumMatching),
})

-- Parsing

local function isDigit(code) return code >= 48 and code <= 57 end
local function isNumeric(code) return isDigit(code) or code == 46 end
local function isCapital(code) return code >= 65 and code <= 90 end

local Parser = class()

function Parser:new(source) return setmetatable({ source = source, position = 1 }, self) end

function Parser:sees(test)
  return self.position <= #self.source and test(self.source:byte(self.position))
end

function Parser:peek() return self.source:sub(self.position, self.position) end

function Parser:accept(symbol)
  if self:peek() ~= symbol then return false end
  self.position = self.position + 1
  return true
end

function Parser:closedBy(symbol, result)
  if not self:accept(symbol) then error("expected '" .. symbol .. "' in " .. self.source) end
  return result
end

function Parser:takeWhile(test)
  local from = self.position
  while self:sees(test) do self.position = self.position + 1 end
  return self.source:sub(from, self.position - 1)
end

function Parser:number()
  return Constant:new(NumberValue:new(tonumber(self:takeWhile(isNumeric))))
end

function Parser:reference(letter)
  local kind = self:accept("$") and AnchoredReference or Reference
  return kind:new(letter:byte() - 65, tonumber(self:takeWhile(isDigit)))
end

function Parser:operands()
  local operands = { self:expression(1) }
  while self:accept(",") do operands[#operands + 1] = self:expression(1) end
  return self:closedBy(")", operands)
end

function Parser:primary()
  if self:sees(isDigit) then return self:number() end
  if self:accept("(") then return self:closedBy(")", self:expression(1)) end
  if self:accept('"') then
    local text = self:takeWhile(function(code) return code ~= 34 end)
    return self:closedBy('"', Constant:new(TextValue:new(text)))
  end
  local name = self:takeWhile(isCapital)
  if self:accept("(") then return Call:new(BUILTINS[name], self:operands()) end
  local from = self:reference(name)
  if not self:accept(":") then return from end
  return Range:new(from, self:reference(self:takeWhile(isCapital)))
end

function Parser:expression(precedence)
  local left = self:primary()
  while true do
    local operator = OPERATORS[self:peek()]
    if not operator or operator.precedence < precedence then return left end
    self:accept(operator.symbol)
    left = Operation:new(operator, left, self:expression(operator.precedence + 1))
  end
end

-- What a user types into a cell: a formula, a number or text.
function Parser:entry()
  if self:accept("=") then return self:closedBy("", self:expression(1)) end
  if self:sees(isDigit) then return self:closedBy("", self:number()) end
  return Constant:new(TextValue:new(self.source))
end

-- The sheet

local NO_FORMULA = Constant:new(BLANK)

local function newCell()
  return { formula = NO_FORMULA, value = BLANK, dependents = {}, isStale = false, staleInputs = 0 }
end

local Sheet = class()

function Sheet:new(columns, rows)
  local cells = {}
  for i = 1, columns * rows do cells[i] = newCell() end
  return setmetatable({ columns = columns, cells = cells, stale = {}, evaluations = 0 }, self)
end

function Sheet:cell(column, row) return self.cells[(row - 1) * self.columns + column + 1] end

function Sheet:markStale(cell)
  if cell.isStale then return end
  cell.isStale = true
  self.stale[#self.stale + 1] = cell
end

-- Returns the formula that the cell had.
function Sheet:replace(cell, formula)
  local old = cell.formula
  old:eachCell(self, function(input) remove(input.dependents, cell) end)
  cell.formula = formula
  formula:eachCell(self, function(input) table.insert(input.dependents, cell) end)
  self:markStale(cell)
  return old
end

-- Evaluates each stale cell after its inputs. Those that never get their turn depend on a cycle.
function Sheet:recalculate()
  for _, cell in ipairs(self.stale) do
    for _, dependent in ipairs(cell.dependents) do
      dependent.staleInputs = dependent.staleInputs + 1
      self:markStale(dependent)
    end
  end
  local ready = filter(self.stale, function(cell) return cell.staleInputs == 0 end)
  for _, cell in ipairs(ready) do
    cell.value = cell.formula:evaluate(self)
    for _, dependent in ipairs(cell.dependents) do
      dependent.staleInputs = dependent.staleInputs - 1
      if dependent.staleInputs == 0 then ready[#ready + 1] = dependent end
    end
  end
  for _, cell in ipairs(self.stale) do
    if cell.staleInputs > 0 then cell.value = CYCLE end
    cell.staleInputs = 0
    cell.isStale = false
  end
  self.evaluations = self.evaluations + #ready
  self.stale = {}
end

-- Editing

local Command = class()

function Command:new(column, row)
  return setmetatable({ column = column, row = row, replaced = {} }, self)
end

function Command:write(sheet, row, formula)
  local cell = sheet:cell(self.column, row)
  table.insert(self.replaced, { cell, sheet:replace(cell, formula) })
end

function Command:undo(sheet)
  for _, pair in ipairs(self.replaced) do sheet:replace(pair[1], pair[2]) end
end

local Enter = class(Command)

function Enter:new(column, row, source)
  local command = Command.new(self, column, row)
  command.source = source
  return command
end

function Enter:perform(sheet) self:write(sheet, self.row, Parser:new(self.source):entry()) end

local Clear = class(Command)
function Clear:perform(sheet) self:write(sheet, self.row, NO_FORMULA) end

local FillDown = class(Command)

function FillDown:new(column, row, lastRow)
  local command = Command.new(self, column, row)
  command.lastRow = lastRow
  return command
end

function FillDown:perform(sheet)
  local formula = sheet:cell(self.column, self.row).formula
  for row = self.row + 1, self.lastRow do
    self:write(sheet, row, formula:shifted(row - self.row))
  end
end

local Editor = class()

function Editor:new(sheet) return setmetatable({ sheet = sheet, history = {} }, self) end

function Editor:perform(command)
  command:perform(self.sheet)
  table.insert(self.history, command)
end

function Editor:enter(column, row, source) self:perform(Enter:new(column, row, source)) end

function Editor:fill(column, row, lastRow, source)
  self:enter(column, row, source)
  self:perform(FillDown:new(column, row, lastRow))
end

function Editor:undo() table.remove(self.history):undo(self.sheet) end

-- A view shows some columns, each as { column, width, format }.
local View = class()

function View:new(columns) return setmetatable({ columns = columns }, self) end
function View:show(cell, width, format) return cell.value:display(format, width) end

function View:render(sheet, from, to)
  local lines = {}
  for row = from, to do
    local texts = {}
    for i, layout in ipairs(self.columns) do
      texts[i] = self:show(sheet:cell(layout[1], row), layout[2], layout[3])
    end
    lines[#lines + 1] = table.concat(texts, "|")
  end
  return lines
end

local FormulaView = class(View)
function FormulaView:show(cell, width, format) return cell.formula:toSource() end

-- The workload: sales in columns A to J, a price list with totals in K to O, and figures in P.

local Random = class()

function Random:new(seed) return setmetatable({ seed = seed }, self) end

function Random:below(limit)
  self.seed = (self.seed * 1599 + 1598) % 1048573
  return self.seed % limit
end

function Random:pick(items) return items[self:below(#items) + 1] end
function Random:price() return (1 + self:below(90)) .. "." .. zeroPadded(self:below(100), 2) end

local GOODS = { "apples", "bread", "cheese", "dates", "eggs", "flour", "grapes", "honey" }
local COLUMNS = 16
local PAGE = 20
local EDITS = 24

local LEDGER_LAYOUT = {
  { 0, 8, GENERAL }, { 1, 4, WHOLE }, { 2, 7, MONEY }, { 3, 10, MONEY }, { 4, 6, PERCENT },
  { 5, 10, MONEY }, { 6, 13, MONEY }, { 7, 9, GENERAL }, { 8, 10, MONEY }, { 9, 12, GENERAL },
}
local LEDGER = View:new(LEDGER_LAYOUT)
local LEDGER_FORMULAS = FormulaView:new(LEDGER_LAYOUT)
local SUMMARY = View:new({
  { 10, 8, GENERAL }, { 11, 7, MONEY }, { 12, 5, WHOLE }, { 13, 13, MONEY }, { 14, 6, PERCENT },
  { 15, 14, GENERAL },
})

local function enterLedger(editor, random, last)
  for row = 1, last do
    editor:enter(0, row, random:pick(GOODS))
    editor:enter(1, row, tostring(random:below(40)))
  end
  editor:fill(2, 1, last, "=VLOOKUP(A1,K$1:L$8,2)")
  editor:fill(3, 1, last, "=B1*C1")
  editor:fill(4, 1, last, "=IF(AND(B1>10,D1>P$2),MIN(0.25,B1/200),0)")
  editor:fill(5, 1, last, "=IFERROR(ROUND(D1*(1-E1)*(1+P$1),2),0)")
  editor:enter(6, 1, "=F1")
  editor:fill(6, 2, last, "=G1+F2")
  editor:fill(7, 5, last, "=AVERAGE(F1:F5)")
  editor:fill(8, 5, last, "=F5-H5")
  editor:fill(9, 1, last, '=IF(B1=0,"none",LEFT(A1,3)&"@"&F1/B1)')
end

local function enterSummary(editor, random, last)
  for row, name in ipairs(GOODS) do
    editor:enter(10, row, name)
    editor:enter(11, row, random:price())
  end
  local sales = "F$1:F$" .. last
  editor:fill(12, 1, #GOODS, "=COUNTIF(A$1:A$" .. last .. ",K1)")
  editor:fill(13, 1, #GOODS, "=SUMIF(A$1:A$" .. last .. ",K1," .. sales .. ")")
  editor:fill(14, 1, #GOODS, "=N1/P$3")
  editor:enter(15, 1, "0.2")
  editor:enter(15, 2, "400")
  editor:enter(15, 3, "=SUM(" .. sales .. ")")
  editor:enter(15, 4, "=MAX(" .. sales .. ")-MIN(" .. sales .. ")")
  editor:enter(15, 5, "=STDEV(I5:I" .. last .. ")")
  editor:enter(15, 6, "=ROUND(P3-G" .. last .. ",1)=0")
end

-- Some edits are mistakes: unknown goods, text for a number, and a cycle that is then undone.
local function edit(editor, random, number, row)
  local kind = number % 12
  if kind == 1 then
    editor:enter(0, row, random:pick(GOODS))
  elseif kind == 3 then
    editor:enter(11, 1 + random:below(#GOODS), random:price())
  elseif kind == 4 then
    editor:enter(1, row, "=G" .. row .. "/1000")
  elseif kind == 5 then
    editor:undo()
  elseif kind == 6 then
    editor:enter(random:below(2), row, "unknown")
  elseif kind == 8 then
    editor:perform(Clear:new(1, row))
  elseif kind == 10 then
    editor:enter(15, 1, "0." .. 10 + random:below(15))
  else
    editor:enter(1, row, "=" .. random:below(20) .. "+" .. random:below(5) .. "*4")
  end
end

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local function mixText(checksum, text)
  for i = 1, #text do checksum = mix(checksum, text:byte(i)) end
  return checksum
end

local function run(size, seed)
  local random = Random:new(seed)
  local last = PAGE + size
  local sheet = Sheet:new(COLUMNS, last)
  local editor = Editor:new(sheet)
  local checksum = seed
  local function show(view, from, to)
    for _, line in ipairs(view:render(sheet, from, to)) do checksum = mixText(checksum, line) end
  end
  enterLedger(editor, random, last)
  enterSummary(editor, random, last)
  sheet:recalculate()
  for number = 0, EDITS - 1 do
    local row = 1 + random:below(last - PAGE + 1)
    edit(editor, random, number, row)
    sheet:recalculate()
    show(LEDGER, row, row + PAGE - 1)
    show(SUMMARY, 1, #GOODS)
  end
  show(LEDGER, 1, last)
  show(LEDGER_FORMULAS, 1, last)
  return mix(checksum, sheet.evaluations)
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
  local size = tonumber(arg[1]) or 800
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
