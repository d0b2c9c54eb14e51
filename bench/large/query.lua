-- A relational query engine. It parses SQL, plans it with indexes and filters pushed down, and
-- pulls rows through a tree of operators. The tables stay alive throughout, so every collection
-- meets a large heap. The size is the number of customers.

local ffi = require("ffi")
local floor = math.floor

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

local function every(items, test)
  return not find(items, function(item) return not test(item) end)
end

local function indexOf(items, wanted)
  for i = 1, #items do
    if items[i] == wanted then return i end
  end
  return nil
end

local function concat(first, second)
  local results, count = {}, #first
  for i = 1, count do results[i] = first[i] end
  for i = 1, #second do results[count + i] = second[i] end
  return results
end

-- A map from a key to the rows that have it.
local MultiMap = class()
local NO_ROWS = {}

function MultiMap:new() return setmetatable({ buckets = {}, count = 0 }, self) end

function MultiMap:add(key, row)
  local bucket = self.buckets[key]
  if bucket then
    bucket[#bucket + 1] = row
  else
    self.buckets[key] = { row }
    self.count = self.count + 1
  end
end

function MultiMap:get(key) return self.buckets[key] or NO_ROWS end
function MultiMap:keyCount() return self.count end

local function compareValues(a, b)
  if a == b then return 0 end
  return a < b and -1 or 1
end

-- Tables

local Table = class()

function Table:new(name, columns, indexed)
  local indexes = map(indexed, function(column)
    return { column = column, position = indexOf(columns, column), entries = MultiMap:new() }
  end)
  return setmetatable({ name = name, columns = columns, rows = {}, indexes = indexes }, self)
end

function Table:insert(row)
  self.rows[#self.rows + 1] = row
  for _, index in ipairs(self.indexes) do index.entries:add(row[index.position], row) end
end

function Table:indexOn(column)
  return find(self.indexes, function(index) return index.column == column end)
end

-- Accumulators

local Accumulator = class()

function Accumulator:new() return setmetatable({ count = 0, value = 0 }, self) end

function Accumulator:add(value)
  self.value = self.count == 0 and value or self:merge(value)
  self.count = self.count + 1
end

function Accumulator:merge(value) return self.value end
function Accumulator:result() return self.value end

local First = class(Accumulator)

local Count = class(Accumulator)
function Count:result() return self.count end

local Sum = class(Accumulator)
function Sum:merge(value) return self.value + value end

local Average = class(Sum)
function Average:result() return floor(self.value / self.count) end

local Minimum = class(Accumulator)

function Minimum:merge(value)
  return compareValues(value, self.value) < 0 and value or self.value
end

local Maximum = class(Accumulator)

function Maximum:merge(value)
  return compareValues(value, self.value) > 0 and value or self.value
end

-- Expressions

local Expression = class()

function Expression:new(operands) return setmetatable({ operands = operands }, self) end

function Expression:bind(columns)
  for _, operand in ipairs(self.operands) do operand:bind(columns) end
  return self
end

function Expression:needsOnly(columns)
  return every(self.operands, function(operand) return operand:needsOnly(columns) end)
end

function Expression:conjuncts() return { self } end
function Expression:isAggregate() return false end
function Expression:accumulator() return First:new() end

-- The lowest and highest value that this condition allows a column, or nil if it does not say.
function Expression:boundsOf(column) return nil end
function Expression:isColumn(column) return false end

local Literal = class(Expression)

function Literal:new(value) return setmetatable({ operands = {}, value = value }, self) end
function Literal:evaluate(row) return self.value end

local Column = class(Expression)

function Column:new(name) return setmetatable({ operands = {}, name = name }, self) end

function Column:bind(columns)
  self.position = indexOf(columns, self.name) or error("no column " .. self.name)
  return self
end

function Column:needsOnly(columns) return indexOf(columns, self.name) ~= nil end
function Column:isColumn(column) return self.name == column end
function Column:evaluate(row) return row[self.position] end

local Binary = class(Expression)

function Binary:evaluate(row)
  return self:apply(self.operands[1]:evaluate(row), self.operands[2]:evaluate(row))
end

local Add = class(Binary)
function Add:apply(a, b) return a + b end

local Subtract = class(Binary)
function Subtract:apply(a, b) return a - b end

local Multiply = class(Binary)
function Multiply:apply(a, b) return a * b end

local Divide = class(Binary)
function Divide:apply(a, b) return floor(a / b) end

local Less = class(Binary)
function Less:apply(a, b) return compareValues(a, b) < 0 end

local Greater = class(Binary)
function Greater:apply(a, b) return compareValues(a, b) > 0 end

local Equal = class(Binary)
function Equal:apply(a, b) return a == b end

function Equal:boundsOf(column)
  if not self.operands[1]:isColumn(column) or not self.operands[2]:needsOnly({}) then return nil end
  local value = self.operands[2]:evaluate({})
  return { value, value }
end

local Contains = class(Binary)
function Contains:apply(text, part) return text:find(part, 1, true) ~= nil end

local And = class(Expression)

function And:evaluate(row)
  return self.operands[1]:evaluate(row) and self.operands[2]:evaluate(row)
end

function And:conjuncts()
  return concat(self.operands[1]:conjuncts(), self.operands[2]:conjuncts())
end

local Or = class(Expression)

function Or:evaluate(row)
  return self.operands[1]:evaluate(row) or self.operands[2]:evaluate(row)
end

local Not = class(Expression)
function Not:evaluate(row) return not self.operands[1]:evaluate(row) end

local Between = class(Expression)

function Between:evaluate(row)
  local value = self.operands[1]:evaluate(row)
  return value >= self.operands[2]:evaluate(row) and value <= self.operands[3]:evaluate(row)
end

function Between:boundsOf(column)
  local limits = { self.operands[2], self.operands[3] }
  if not self.operands[1]:isColumn(column) then return nil end
  if not every(limits, function(limit) return limit:needsOnly({}) end) then return nil end
  return map(limits, function(limit) return limit:evaluate({}) end)
end

local OneOf = class(Expression)

function OneOf:new(operand, choices)
  return setmetatable({ operands = { operand }, choices = choices }, self)
end

function OneOf:evaluate(row) return indexOf(self.choices, self.operands[1]:evaluate(row)) ~= nil end

local Aggregate = class(Expression)

function Aggregate:new(kind, operand)
  return setmetatable({ operands = { operand }, kind = kind }, self)
end

function Aggregate:isAggregate() return true end
function Aggregate:accumulator() return self.kind:new() end
function Aggregate:evaluate(row) return self.operands[1]:evaluate(row) end

-- Operators. Each gives its next row, or nil after the last.

local Operator = class()

function Operator:new(columns, estimate, inputs)
  return setmetatable({ columns = columns, estimate = estimate, inputs = inputs }, self)
end

function Operator:open()
  for _, input in ipairs(self.inputs) do input:open() end
end

function Operator:drain(action)
  self:open()
  local row = self:next()
  while row do
    action(row)
    row = self:next()
  end
end

function Operator:toArray()
  local rows = {}
  self:drain(function(row) rows[#rows + 1] = row end)
  return rows
end

function Operator:explain()
  local inputs = map(self.inputs, function(input) return input:explain() end)
  return self:label() .. "(" .. table.concat(inputs, ", ") .. ")"
end

-- An operator that reads its rows from an array.
local Cursor = class(Operator)

function Cursor:open()
  self.rows = self:load()
  self.position = 0
end

function Cursor:next()
  self.position = self.position + 1
  return self.rows[self.position]
end

local TableScan = class(Cursor)

function TableScan:new(source)
  local scan = Operator.new(self, source.columns, #source.rows, {})
  scan.table = source
  return scan
end

function TableScan:label() return "scan " .. self.table.name end
function TableScan:load() return self.table.rows end

local IndexScan = class(Cursor)

function IndexScan:new(source, index, low, high)
  local estimate = floor((high - low + 1) * #source.rows / index.entries:keyCount())
  local scan = Operator.new(self, source.columns, estimate, {})
  scan.index, scan.low, scan.high = index, low, high
  return scan
end

function IndexScan:label() return "seek " .. self.index.column end

function IndexScan:load()
  local rows = {}
  for key = self.low, self.high do
    for _, row in ipairs(self.index.entries:get(key)) do rows[#rows + 1] = row end
  end
  return rows
end

local Filter = class(Operator)

function Filter:new(input, condition)
  local operator = Operator.new(self, input.columns, floor(input.estimate / 2), { input })
  operator.condition = condition:bind(input.columns)
  return operator
end

function Filter:label() return "filter" end

function Filter:next()
  while true do
    local row = self.inputs[1]:next()
    if not row or self.condition:evaluate(row) then return row end
  end
end

local Project = class(Operator)

function Project:new(input, names, outputs)
  local operator = Operator.new(self, names, input.estimate, { input })
  operator.outputs = map(outputs, function(output) return output:bind(input.columns) end)
  return operator
end

function Project:label() return "project" end

function Project:next()
  local row = self.inputs[1]:next()
  return row and map(self.outputs, function(output) return output:evaluate(row) end)
end

local Join = class(Operator)

function Join:new(inputs, rightColumns, leftKey)
  local left = inputs[1]
  local join = Operator.new(self, concat(left.columns, rightColumns), left.estimate, inputs)
  join.leftKey = leftKey:bind(left.columns)
  join.matches = NO_ROWS
  join.position = 0
  return join
end

function Join:open()
  self.inputs[1]:open()
  self.lookup = self:buildLookup()
end

function Join:next()
  while self.position == #self.matches do
    self.leftRow = self.inputs[1]:next()
    if not self.leftRow then return nil end
    self.matches = self.lookup:get(self.leftKey:evaluate(self.leftRow))
    self.position = 0
  end
  self.position = self.position + 1
  return concat(self.leftRow, self.matches[self.position])
end

local IndexJoin = class(Join)

function IndexJoin:new(left, source, leftKey, index)
  local join = Join.new(self, { left }, source.columns, leftKey)
  join.index = index
  return join
end

function IndexJoin:label() return "index join " .. self.index.column end
function IndexJoin:buildLookup() return self.index.entries end

local HashJoin = class(Join)

function HashJoin:new(left, right, leftKey, rightKey)
  local join = Join.new(self, { left, right }, right.columns, leftKey)
  join.rightKey = rightKey:bind(right.columns)
  return join
end

function HashJoin:label() return "hash join " .. self.rightKey.name end

function HashJoin:buildLookup()
  local lookup = MultiMap:new()
  self.inputs[2]:drain(function(row) lookup:add(self.rightKey:evaluate(row), row) end)
  return lookup
end

local Group = class(Cursor)

function Group:new(input, names, outputs, groupKeys)
  local group = Operator.new(self, names, floor(input.estimate / 10), { input })
  group.outputs = map(outputs, function(output) return output:bind(input.columns) end)
  group.groupKeys = map(groupKeys, function(key) return key:bind(input.columns) end)
  return group
end

function Group:label() return "group" end

function Group:keyOf(row)
  if #self.groupKeys == 1 then return self.groupKeys[1]:evaluate(row) end
  local parts = {}
  for i, key in ipairs(self.groupKeys) do parts[i] = key:evaluate(row) end
  return table.concat(parts, "|")
end

function Group:load()
  local byKey, groups = {}, {}
  self.inputs[1]:drain(function(row)
    local key = self:keyOf(row)
    local accumulators = byKey[key]
    if not accumulators then
      accumulators = map(self.outputs, function(output) return output:accumulator() end)
      byKey[key] = accumulators
      groups[#groups + 1] = accumulators
    end
    for i = 1, #accumulators do accumulators[i]:add(self.outputs[i]:evaluate(row)) end
  end)
  return map(groups, function(group)
    return map(group, function(accumulator) return accumulator:result() end)
  end)
end

local Sort = class(Cursor)

function Sort:new(input, orderings)
  local sort = Operator.new(self, input.columns, input.estimate, { input })
  for _, ordering in ipairs(orderings) do ordering.key:bind(input.columns) end
  sort.orderings = orderings
  return sort
end

function Sort:label() return "sort" end

function Sort:compare(a, b)
  for _, ordering in ipairs(self.orderings) do
    local order = compareValues(ordering.key:evaluate(a), ordering.key:evaluate(b))
    if order ~= 0 then return order * ordering.direction end
  end
  return 0
end

function Sort:load()
  local rows = self.inputs[1]:toArray()
  table.sort(rows, function(a, b) return self:compare(a, b) < 0 end)
  return rows
end

local Limit = class(Operator)

function Limit:new(input, count)
  local limit = Operator.new(self, input.columns, count, { input })
  limit.remaining = count
  return limit
end

function Limit:label() return "limit" end

function Limit:next()
  if self.remaining == 0 then return nil end
  self.remaining = self.remaining - 1
  return self.inputs[1]:next()
end

local Assign = class(Operator)

function Assign:new(input, target, value)
  local assign = Operator.new(self, input.columns, input.estimate, { input })
  assign.target = target:bind(input.columns)
  assign.value = value:bind(input.columns)
  return assign
end

function Assign:label() return "assign " .. self.target.name end

function Assign:next()
  local row = self.inputs[1]:next()
  if row then row[self.target.position] = self.value:evaluate(row) end
  return row
end

-- Planning. The planner holds the conditions that no operator checks yet.

local Planner = class()

function Planner:new(tables, condition)
  local pending = condition and condition:conjuncts() or {}
  return setmetatable({ tables = tables, pending = pending }, self)
end

function Planner:withFilters(plan)
  local ready = filter(self.pending, function(test) return test:needsOnly(plan.columns) end)
  self.pending = filter(self.pending, function(test) return not indexOf(ready, test) end)
  for _, test in ipairs(ready) do plan = Filter:new(plan, test) end
  return plan
end

function Planner:access(name)
  local source = self.tables[name]
  local best, used = TableScan:new(source), nil
  for _, index in ipairs(source.indexes) do
    for _, test in ipairs(self.pending) do
      local bounds = test:boundsOf(index.column)
      local scan = bounds and IndexScan:new(source, index, bounds[1], bounds[2])
      if scan and scan.estimate < best.estimate then best, used = scan, test end
    end
  end
  self.pending = filter(self.pending, function(test) return test ~= used end)
  return self:withFilters(best)
end

function Planner:join(left, clause)
  local source = self.tables[clause.table]
  local index = source:indexOn(clause.rightKey.name)
  if index and left.estimate < #source.rows then
    return self:withFilters(IndexJoin:new(left, source, clause.leftKey, index))
  end
  local right = self:access(clause.table)
  return self:withFilters(HashJoin:new(left, right, clause.leftKey, clause.rightKey))
end

local Select = class()

function Select:plan(tables)
  local planner = Planner:new(tables, self.condition)
  local plan = planner:access(self.table)
  for _, clause in ipairs(self.joins) do plan = planner:join(plan, clause) end
  assert(#planner.pending == 0, "a condition names an unknown column")
  if find(self.outputs, function(output) return output:isAggregate() end) then
    plan = Group:new(plan, self.names, self.outputs, self.groupKeys)
  else
    plan = Project:new(plan, self.names, self.outputs)
  end
  if self.having then plan = Filter:new(plan, self.having) end
  if #self.orderings > 0 then plan = Sort:new(plan, self.orderings) end
  if self.limit then plan = Limit:new(plan, self.limit) end
  return plan
end

local Update = class()

function Update:plan(tables)
  local rows = Planner:new(tables, self.condition):access(self.table)
  return Assign:new(rows, self.target, self.value)
end

-- Parsing

local function isDigit(code) return code >= 48 and code <= 57 end
local function isLetter(code) return (code >= 97 and code <= 122) or code == 95 end
local function isNotQuote(code) return code ~= 39 end

local function tokenize(source)
  local tokens, position = {}, 1
  local function takeWhile(test)
    local from = position
    while position <= #source and test(source:byte(position)) do position = position + 1 end
    return source:sub(from, position - 1)
  end
  while position <= #source do
    local code = source:byte(position)
    if isDigit(code) then
      tokens[#tokens + 1] = { kind = "number", text = takeWhile(isDigit) }
    elseif isLetter(code) then
      tokens[#tokens + 1] = { kind = "word", text = takeWhile(isLetter) }
    else
      position = position + 1
      if code == 39 then
        tokens[#tokens + 1] = { kind = "text", text = takeWhile(isNotQuote) }
        position = position + 1
      elseif code ~= 32 then
        tokens[#tokens + 1] = { kind = "symbol", text = string.char(code) }
      end
    end
  end
  tokens[#tokens + 1] = { kind = "end", text = "" }
  return tokens
end

local AGGREGATES = { count = Count, sum = Sum, avg = Average, min = Minimum, max = Maximum }

-- The binary operators, loosest first.
local LEVELS = {
  { ["or"] = Or },
  { ["and"] = And },
  { ["="] = Equal, ["<"] = Less, [">"] = Greater, contains = Contains },
  { ["+"] = Add, ["-"] = Subtract },
  { ["*"] = Multiply, ["/"] = Divide },
}
local COMPARISON_LEVEL = 3

local Parser = class()

function Parser:new(source)
  return setmetatable({ tokens = tokenize(source), position = 1 }, self)
end

function Parser:peek() return self.tokens[self.position] end

function Parser:take()
  self.position = self.position + 1
  return self.tokens[self.position - 1]
end

function Parser:accept(text)
  if self:peek().kind == "text" or self:peek().text ~= text then return false end
  self:take()
  return true
end

function Parser:expect(text)
  if not self:accept(text) then error("expected " .. text .. ", found " .. self:peek().text) end
end

function Parser:list(parseItem)
  local items = { parseItem() }
  while self:accept(",") do items[#items + 1] = parseItem() end
  return items
end

function Parser:after(word)
  self:expect(word)
  return self:expression(1)
end

function Parser:optional(word) return self:accept(word) and self:expression(1) or nil end

function Parser:expression(level)
  if level > #LEVELS then return self:primary() end
  local left = self:expression(level + 1)
  while LEVELS[level][self:peek().text] do
    local kind = LEVELS[level][self:take().text]
    left = kind:new({ left, self:expression(level + 1) })
  end
  return level == COMPARISON_LEVEL and self:membership(left) or left
end

function Parser:membership(operand)
  if self:accept("between") then
    local low = self:expression(COMPARISON_LEVEL + 1)
    self:expect("and")
    return Between:new({ operand, low, self:expression(COMPARISON_LEVEL + 1) })
  end
  if not self:accept("in") then return operand end
  self:expect("(")
  local choices = self:list(function() return self:primary().value end)
  self:expect(")")
  return OneOf:new(operand, choices)
end

function Parser:closedBy(word, expression)
  self:expect(word)
  return expression
end

function Parser:primary()
  if self:accept("(") then return self:closedBy(")", self:expression(1)) end
  if self:accept("not") then return Not:new({ self:expression(COMPARISON_LEVEL) }) end
  local token = self:take()
  if token.kind == "number" then return Literal:new(tonumber(token.text)) end
  if token.kind == "text" then return Literal:new(token.text) end
  if not AGGREGATES[token.text] then return Column:new(token.text) end
  return self:closedBy(")", Aggregate:new(AGGREGATES[token.text], self:after("(")))
end

function Parser:joinClause()
  local name = self:take().text
  self:expect("on")
  local leftKey = self:primary()
  self:expect("=")
  return { table = name, leftKey = leftKey, rightKey = self:primary() }
end

function Parser:ordering()
  local key = self:expression(1)
  return { key = key, direction = self:accept("desc") and -1 or 1 }
end

function Parser:byList(word, parseItem)
  if not self:accept(word) then return {} end
  self:expect("by")
  return self:list(parseItem)
end

function Parser:select()
  local query = setmetatable({ names = {}, joins = {} }, Select)
  query.outputs = self:list(function()
    local output = self:expression(1)
    table.insert(query.names, self:accept("as") and self:take().text or output.name)
    return output
  end)
  self:expect("from")
  query.table = self:take().text
  while self:accept("join") do table.insert(query.joins, self:joinClause()) end
  query.condition = self:optional("where")
  query.groupKeys = self:byList("group", function() return self:expression(1) end)
  query.having = self:optional("having")
  query.orderings = self:byList("order", function() return self:ordering() end)
  if self:accept("limit") then query.limit = self:primary().value end
  return query
end

function Parser:update()
  local query = setmetatable({ table = self:take().text }, Update)
  self:expect("set")
  query.target = self:primary()
  query.value = self:after("=")
  query.condition = self:optional("where")
  return query
end

function Parser:statement()
  if self:accept("update") then return self:closedBy("", self:update()) end
  self:expect("select")
  return self:closedBy("", self:select())
end

-- The workload

local Random = class()

function Random:new(seed) return setmetatable({ seed = seed }, self) end

function Random:below(limit)
  self.seed = (self.seed * 1599 + 1598) % 1048573
  return self.seed % limit
end

function Random:pick(items) return items[self:below(#items) + 1] end

function Random:range(limit, width)
  local low = self:below(limit - width)
  return " between " .. low .. " and " .. low + width
end

local DAYS = 2000
local REGIONS = { "north", "south", "east", "west", "coast", "islands", "highlands", "capital" }
local SEGMENTS = { "retail", "trade", "public", "export", "online" }
local STATUSES = { "open", "paid", "shipped", "returned" }
local MODES = { "air", "rail", "road", "sea", "post" }
local COLOURS = { "red", "green", "blue", "black", "white", "amber", "grey" }
local GOODS = { "bolt", "hinge", "valve", "cable", "lamp", "pump", "brush", "panel", "spring" }
local SYLLABLES = { "an", "bel", "cor", "da", "el", "fin", "gar", "hol", "is", "jun", "ka", "lor" }

local function productCount(size) return 20 + floor(size / 10) end

local function createTables(size)
  local random = Random:new(1)
  local regions = Table:new("regions", { "r_id", "r_name" }, {})
  local products = Table:new("products", { "p_id", "p_name", "p_kind", "p_price" }, { "p_id" })
  local customers = Table:new(
    "customers", { "c_id", "c_name", "c_region", "c_segment", "c_balance" }, { "c_id" })
  local orders = Table:new(
    "orders", { "o_id", "o_customer", "o_day", "o_status" }, { "o_id", "o_customer", "o_day" })
  local items = Table:new(
    "items", { "i_order", "i_product", "i_quantity", "i_discount", "i_mode", "i_delay" },
    { "i_order", "i_product" })
  for i, region in ipairs(REGIONS) do regions:insert({ i - 1, region }) end
  for id = 0, productCount(size) - 1 do
    local kind = random:pick(GOODS)
    products:insert({ id, random:pick(COLOURS) .. " " .. kind, kind, 100 + random:below(900) })
  end
  for id = 0, size - 1 do
    local name = random:pick(SYLLABLES) .. random:pick(SYLLABLES) .. random:pick(SYLLABLES)
    local region = random:below(#REGIONS)
    customers:insert({ id, name, region, random:pick(SEGMENTS), random:below(10000) })
  end
  for id = 0, 4 * size - 1 do
    orders:insert({ id, random:below(size), random:below(DAYS), random:pick(STATUSES) })
    for _ = 1, 1 + random:below(7) do
      items:insert({
        id, random:below(productCount(size)), 1 + random:below(20), random:below(30),
        random:pick(MODES), random:below(40),
      })
    end
  end
  return {
    regions = regions, products = products, customers = customers, orders = orders, items = items,
  }
end

-- Short statements that touch a few rows each.
local function transactions(random, size)
  local customer = random:below(size)
  return {
    "select o_id, o_day, o_status from orders where o_customer = " .. customer
      .. " order by o_day desc, o_id limit 3",
    "select p_name, i_quantity * p_price as cost from items join products on i_product = p_id"
      .. " where i_order = " .. random:below(4 * size),
    "update customers set c_balance = c_balance / 2 + " .. random:below(5000)
      .. " where c_id = " .. customer,
    "update orders set o_status = '" .. random:pick(STATUSES) .. "' where o_id = "
      .. random:below(4 * size) .. " and not o_status = 'returned'",
  }
end

-- Long statements that join, group and sort thousands of rows.
local function reports(random, size)
  return {
    "select i_mode, o_status, count(1) as lines, sum(i_quantity) as units, avg(i_delay) as delay"
      .. " from orders join items on o_id = i_order where o_day" .. random:range(DAYS, 30)
      .. " group by i_mode, o_status order by i_mode, o_status",
    "select r_name, sum(i_quantity * p_price * (100 - i_discount) / 100) as revenue from orders"
      .. " join customers on o_customer = c_id join regions on c_region = r_id"
      .. " join items on o_id = i_order join products on i_product = p_id"
      .. " where o_day" .. random:range(DAYS, 40) .. " and c_segment in ('retail', 'online')"
      .. " and p_price > 200 group by r_name order by revenue desc, r_name",
    "select c_id, c_name, count(1) as placed, max(o_day) as latest from customers"
      .. " join orders on c_id = o_customer where c_id" .. random:range(size, floor(size / 25))
      .. " and (o_status = 'open' or c_balance < 5000) group by c_id having placed > 2"
      .. " order by placed desc, c_name, c_id limit 25",
    "select c_name, c_balance, c_id from customers where c_segment = '" .. random:pick(SEGMENTS)
      .. "' and c_name contains '" .. random:pick(SYLLABLES) .. "' and c_balance"
      .. random:range(10000, 4000) .. " order by c_name, c_id limit 50",
    "select p_kind, min(p_name) as sample, sum(i_delay / 7) as late"
      .. " from items join products on i_product = p_id where i_order"
      .. random:range(4 * size, floor(size / 20)) .. " and not i_mode in ('air', 'post')"
      .. " group by p_kind order by late, p_kind",
    "select o_day / 100 as period, sum(i_quantity) as units from items"
      .. " join orders on i_order = o_id where i_product"
      .. random:range(productCount(size), 15) .. " group by o_day / 100 order by period",
  }
end

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local function mixText(checksum, text)
  for i = 1, #text do checksum = mix(checksum, text:byte(i)) end
  return checksum
end

local function run(tables, size, seed)
  local random = Random:new(seed)
  local checksum = seed
  local function execute(sources)
    for _, source in ipairs(sources) do
      local plan = Parser:new(source):statement():plan(tables)
      checksum = mixText(checksum, plan:explain())
      plan:drain(function(row) checksum = mixText(checksum, table.concat(row, ",")) end)
    end
  end
  for _ = 0, floor(size / 200) do execute(transactions(random, size)) end
  execute(reports(random, size))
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
  local size = tonumber(arg[1]) or 30000
  local rounds = tonumber(arg[2]) or 20
  local tables = createTables(size)
  local checksum = 1
  for _ = 1, rounds do
    local start = nanoTime()
    checksum = mix(checksum, run(tables, size, checksum))
    local elapsed = nanoTime() - start
    print(string.format("round %d", elapsed / 1000))
  end
  print("result " .. checksum)
end

main()
