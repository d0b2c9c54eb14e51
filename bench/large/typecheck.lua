-- Checks modules of a small functional language: writes one at random, scans and parses it, infers
-- its types in the manner of Hindley and Milner, looks for unused names, and prints what it found.
-- A few expressions have the wrong type on purpose. The size is the number of modules in a round.

local ffi = require("ffi")

local min = math.min

local function class(parent)
  local methods = setmetatable({}, parent)
  methods.__index = methods
  return methods
end

local function generate(count, make)
  local items = {}
  for i = 1, count do items[i] = make(i) end
  return items
end

local function map(items, change)
  local results = {}
  for i, item in ipairs(items) do results[i] = change(item) end
  return results
end

local function filter(items, test)
  local results = {}
  for _, item in ipairs(items) do
    if test(item) then results[#results + 1] = item end
  end
  return results
end

local function fold(items, total, combine)
  for _, item in ipairs(items) do total = combine(total, item) end
  return total
end

local function find(items, test)
  for _, item in ipairs(items) do
    if test(item) then return item end
  end
  return nil
end

local function some(items, test)
  return find(items, test) ~= nil
end

local function includes(items, wanted)
  for _, item in ipairs(items) do
    if item == wanted then return true end
  end
  return false
end

-- These are used above their definitions.
local INT, BOOL, STRING

local Random = class()

function Random.new(cls, seed)
  local self = setmetatable({}, cls)
  self.seed = seed
  return self
end

function Random:below(limit)
  self.seed = (self.seed * 1599 + 1598) % 1048573
  return self.seed % limit
end

function Random:between(low, high) return low + self:below(high - low + 1) end
function Random:chance(percent) return self:below(100) < percent end
function Random:pick(items) return items[self:below(#items) + 1] end

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local function mixText(checksum, text)
  local result = checksum
  for i = 1, #text do result = mix(result, text:byte(i)) end
  return result
end

-- Types

local GENERIC = 1000000
local LETTERS = "abcdefghijklmnopqrstuvwxyz"

local Type = class()
function Type.new(cls) return setmetatable({}, cls) end
function Type:resolve() return self end
function Type:isVariable() return false end
function Type:showInside(names) return self:show(names) end
function Type:describe() return self:show({}) end

-- Its level is the depth of the `let` that owns it, or GENERIC once it stands for any type.
local TypeVariable = class(Type)

function TypeVariable.new(cls, level)
  local self = Type.new(cls)
  self.level = level
  self.target = nil
  return self
end

function TypeVariable:isVariable() return true end

function TypeVariable:resolve()
  if self.target == nil then return self end
  self.target = self.target:resolve()
  return self.target
end

function TypeVariable:eachVariable(action)
  if self.target == nil then
    action(self)
  else
    self.target:eachVariable(action)
  end
end

function TypeVariable:substitute(replace)
  return self.target == nil and replace(self) or self.target:substitute(replace)
end

function TypeVariable:bind(type)
  local occurs = false
  type:eachVariable(function(variable)
    if variable == self then occurs = true end
    variable.level = min(variable.level, self.level)
  end)
  if not occurs then self.target = type end
  return not occurs
end

function TypeVariable:show(names)
  if self.target ~= nil then return self.target:show(names) end
  if not includes(names, self) then names[#names + 1] = self end
  local place = 1
  while names[place] ~= self do place = place + 1 end
  local letter = (place - 1) % 26 + 1
  return LETTERS:sub(letter, letter)
end

function TypeVariable:showInside(names)
  return self.target == nil and self:show(names) or self.target:showInside(names)
end

-- Two of these agree if they have one tag and their parts agree.
local ConstructedType = class(Type)

function ConstructedType.new(cls, tag, parts)
  local self = Type.new(cls)
  self.tag = tag
  self.parts = parts
  return self
end

function ConstructedType:eachVariable(action)
  for _, part in ipairs(self.parts) do part:eachVariable(action) end
end

function ConstructedType:substitute(replace)
  return self:rebuild(map(self.parts, function(part) return part:substitute(replace) end))
end

local BasicType = class(ConstructedType)

function BasicType.new(cls, tag, writeValue)
  local self = ConstructedType.new(cls, tag, {})
  self.writeValue = writeValue
  return self
end

function BasicType:substitute(replace) return self end
function BasicType:show(names) return self.tag end
function BasicType:sample(writer, depth) return self.writeValue(writer, depth) end

local ListType = class(ConstructedType)

function ListType.new(cls, element)
  return ConstructedType.new(cls, "list", {element})
end

function ListType:rebuild(parts) return ListType:new(parts[1]) end
function ListType:show(names) return "[" .. self.parts[1]:show(names) .. "]" end

function ListType:sample(writer, depth)
  local items = generate(writer.random:between(1, 3), function()
    return writer:write(self.parts[1], depth)
  end)
  return "[" .. table.concat(items, ", ") .. "]"
end

local PairType = class(ConstructedType)

function PairType.new(cls, first, second)
  return ConstructedType.new(cls, "pair", {first, second})
end

function PairType:rebuild(parts) return PairType:new(parts[1], parts[2]) end

function PairType:show(names)
  return "(" .. table.concat(map(self.parts, function(part)
    return part:show(names)
  end), ", ") .. ")"
end

function PairType:sample(writer, depth)
  return "(" .. table.concat(map(self.parts, function(part)
    return writer:write(part, depth)
  end), ", ") .. ")"
end

local FunctionType = class(ConstructedType)

function FunctionType.new(cls, parameter, result)
  return ConstructedType.new(cls, "function", {parameter, result})
end

function FunctionType:rebuild(parts) return FunctionType:new(parts[1], parts[2]) end

function FunctionType:show(names)
  return self.parts[1]:showInside(names) .. " -> " .. self.parts[2]:show(names)
end

function FunctionType:showInside(names) return "(" .. self:show(names) .. ")" end

function FunctionType:sample(writer, depth)
  return writer:binding(self.parts[1], function(name)
    return "(fn " .. name .. " -> " .. writer:write(self.parts[2], depth) .. ")"
  end)
end

INT = BasicType:new("int", function(writer, depth)
  if depth < 0 then return tostring(writer.random:below(1000)) end
  return writer:operation(INT, writer.random:pick({"+", "-", "*"}), depth)
end)

BOOL = BasicType:new("bool", function(writer, depth)
  if depth < 0 then return writer.random:pick({"true", "false"}) end
  if writer.random:chance(30) then return writer:operation(BOOL, "&&", depth) end
  return writer:operation(INT, writer.random:pick({"<", "=="}), depth)
end)

STRING = BasicType:new("string", function(writer, depth)
  if depth < 0 then return writer.random:pick({"'north'", "'a small step'", "''", "'total: '"}) end
  return writer:operation(STRING, "++", depth)
end)

local function unify(left, right)
  local a = left:resolve()
  local b = right:resolve()
  if a == b then return true end
  if a:isVariable() then return a:bind(b) end
  if b:isVariable() then return b:bind(a) end
  if a.tag ~= b.tag then return false end
  for i = 1, #a.parts do
    if not unify(a.parts[i], b.parts[i]) then return false end
  end
  return true
end

-- Scopes, as chains of bindings

local Binding = class()

function Binding.new(cls, name, type, outer)
  local self = setmetatable({}, cls)
  self.name = name
  self.type = type
  self.outer = outer
  self.isUsed = false
  return self
end

function Binding:search(test)
  local binding = self
  while binding ~= nil and not test(binding) do binding = binding.outer end
  return binding
end

function Binding:lookUp(name)
  return self:search(function(binding) return binding.name == name end)
end

function Binding:extend(name, type) return Binding:new(name, type, self) end

local function standardScope()
  local a = TypeVariable:new(GENERIC)
  local b = TypeVariable:new(GENERIC)
  local scope = Binding:new("true", BOOL, nil):extend("false", BOOL)
  scope = scope:extend("first", FunctionType:new(PairType:new(a, b), a))
  scope = scope:extend("second", FunctionType:new(PairType:new(a, b), b))
  return scope:extend("show", FunctionType:new(a, STRING))
end

-- The syntax tree

local Expression = class()

function Expression.new(cls, line)
  local self = setmetatable({}, cls)
  self.line = line
  return self
end

function Expression:children() return {} end

function Expression:weight()
  return fold(self:children(), 1, function(total, child) return total + child:weight() end)
end

local Literal = class(Expression)

function Literal.new(cls, line, type)
  local self = Expression.new(cls, line)
  self.type = type
  return self
end

function Literal:infer(checker, scope) return self.type end

local Reference = class(Expression)

function Reference.new(cls, line, name)
  local self = Expression.new(cls, line)
  self.name = name
  return self
end

function Reference:infer(checker, scope)
  local binding = scope:lookUp(self.name)
  if binding == nil then return checker:complain(self, "unknown name " .. self.name) end
  binding.isUsed = true
  return checker:instantiate(binding.type)
end

local Lambda = class(Expression)

function Lambda.new(cls, line, name, body)
  local self = Expression.new(cls, line)
  self.name = name
  self.body = body
  return self
end

function Lambda:children() return {self.body} end

function Lambda:infer(checker, scope)
  local inner = checker:declare(scope, self.name, checker:fresh())
  return FunctionType:new(inner.type, self.body:infer(checker, inner))
end

local Application = class(Expression)

function Application.new(cls, line, callee, argument)
  local self = Expression.new(cls, line)
  self.callee = callee
  self.argument = argument
  return self
end

function Application:children() return {self.callee, self.argument} end

function Application:infer(checker, scope)
  local result = checker:fresh()
  local parameter = checker:fresh()
  checker:check(self.callee, scope, FunctionType:new(parameter, result))
  checker:check(self.argument, scope, parameter)
  return result
end

local Operation = class(Expression)

function Operation.new(cls, line, operator, left, right)
  local self = Expression.new(cls, line)
  self.operator = operator
  self.left = left
  self.right = right
  return self
end

function Operation:children() return {self.left, self.right} end

function Operation:infer(checker, scope)
  local types = self.operator.signature(checker)
  checker:check(self.left, scope, types[1])
  checker:check(self.right, scope, types[2])
  return types[3]
end

local Let = class(Expression)

function Let.new(cls, line, name, value, body)
  local self = Expression.new(cls, line)
  self.name = name
  self.value = value
  self.body = body
  return self
end

function Let:children() return {self.value, self.body} end

function Let:infer(checker, scope)
  local type = checker:generalize(function() return self.value:infer(checker, scope) end)
  return self.body:infer(checker, checker:declare(scope, self.name, type))
end

local Conditional = class(Expression)

function Conditional.new(cls, line, condition, consequent, alternative)
  local self = Expression.new(cls, line)
  self.condition = condition
  self.consequent = consequent
  self.alternative = alternative
  return self
end

function Conditional:children() return {self.condition, self.consequent, self.alternative} end

function Conditional:infer(checker, scope)
  checker:check(self.condition, scope, BOOL)
  return checker:check(self.alternative, scope, self.consequent:infer(checker, scope))
end

local Match = class(Expression)

function Match.new(cls, line, subject, whenEmpty, names, otherwise)
  local self = Expression.new(cls, line)
  self.subject = subject
  self.whenEmpty = whenEmpty
  self.names = names
  self.otherwise = otherwise
  return self
end

function Match:children() return {self.subject, self.whenEmpty, self.otherwise} end

function Match:infer(checker, scope)
  local element = checker:fresh()
  local list = checker:check(self.subject, scope, ListType:new(element))
  local withHead = checker:declare(scope, self.names[1], element)
  local inner = checker:declare(withHead, self.names[2], list)
  return checker:check(self.otherwise, inner, self.whenEmpty:infer(checker, scope))
end

local Aggregate = class(Expression)

function Aggregate.new(cls, line, items)
  local self = Expression.new(cls, line)
  self.items = items
  return self
end

function Aggregate:children() return self.items end

local ListExpression = class(Aggregate)

function ListExpression:infer(checker, scope)
  local element = checker:fresh()
  for _, item in ipairs(self.items) do checker:check(item, scope, element) end
  return ListType:new(element)
end

local PairExpression = class(Aggregate)

function PairExpression:infer(checker, scope)
  local types = map(self.items, function(item) return item:infer(checker, scope) end)
  return PairType:new(types[1], types[2])
end

-- A definition may refer to itself.
local Definition = class()

function Definition.new(cls, name, value)
  local self = setmetatable({}, cls)
  self.name = name
  self.value = value
  return self
end

function Definition:define(checker, scope)
  local inner = scope:extend(self.name, nil)
  checker:generalize(function()
    inner.type = checker:fresh()
    return checker:check(self.value, inner, inner.type)
  end)
  return inner
end

-- Inference

local Checker = class()

function Checker.new(cls)
  local self = setmetatable({}, cls)
  self.level = 0
  self.locals = {}
  self.messages = {}
  return self
end

function Checker:fresh() return TypeVariable:new(self.level) end

function Checker:complain(node, message)
  self.messages[#self.messages + 1] = "line " .. node.line .. ": " .. message
  return self:fresh()
end

function Checker:declare(scope, name, type)
  local binding = scope:extend(name, type)
  self.locals[#self.locals + 1] = binding
  return binding
end

function Checker:check(node, scope, expected)
  local actual = node:infer(self, scope)
  if not unify(expected, actual) then
    self:complain(node, "expected " .. expected:describe() .. ", found " .. actual:describe())
  end
  return expected
end

function Checker:generalize(inferType)
  self.level = self.level + 1
  local type = inferType()
  self.level = self.level - 1
  type:eachVariable(function(variable)
    if variable.level > self.level then variable.level = GENERIC end
  end)
  return type
end

function Checker:instantiate(type)
  local copies = {}
  return type:substitute(function(variable)
    if variable.level ~= GENERIC then return variable end
    local known = find(copies, function(pair) return pair[1] == variable end)
    if known ~= nil then return known[2] end
    local copy = self:fresh()
    copies[#copies + 1] = {variable, copy}
    return copy
  end)
end

function Checker:unusedNames()
  return map(filter(self.locals, function(binding)
    return not binding.isUsed
  end), function(binding)
    return binding.name
  end)
end

-- Scanning

local Operator = class()

function Operator.new(cls, precedence, signature)
  local self = setmetatable({}, cls)
  self.precedence = precedence
  self.signature = signature
  return self
end

local function operatorTable()
  local operators = {}
  operators["&&"] = Operator:new(1, function() return {BOOL, BOOL, BOOL} end)
  operators["<"] = Operator:new(2, function() return {INT, INT, BOOL} end)
  operators["=="] = Operator:new(2, function(checker)
    local operand = checker:fresh()
    return {operand, operand, BOOL}
  end)
  operators["::"] = Operator:new(3, function(checker)
    local element = checker:fresh()
    return {element, ListType:new(element), ListType:new(element)}
  end)
  operators["++"] = Operator:new(4, function() return {STRING, STRING, STRING} end)
  for _, symbol in ipairs({"+", "-"}) do
    operators[symbol] = Operator:new(4, function() return {INT, INT, INT} end)
  end
  operators["*"] = Operator:new(5, function() return {INT, INT, INT} end)
  return operators
end

local OPERATORS = operatorTable()
local KEYWORDS = {"let", "in", "fn", "if", "then", "else", "match", "with"}
local OPERAND_STARTS = {"name", "number", "string", "(", "["}
local NEWLINE = 10
local SPACE = 32
local QUOTE = 39

local function isDigit(code) return code >= 48 and code <= 57 end
local function isLetter(code) return code >= 97 and code <= 122 end

local Token = class()

function Token.new(cls, kind, text, line)
  local self = setmetatable({}, cls)
  self.kind = kind
  self.text = text
  self.line = line
  return self
end

local Scanner = class()

function Scanner.new(cls, source)
  local self = setmetatable({}, cls)
  self.source = source
  self.position = 0
  self.line = 1
  return self
end

function Scanner:isDone() return self.position >= #self.source end
function Scanner:peek() return self.source:byte(self.position + 1) end

function Scanner:takeWhile(test)
  local start = self.position
  while not self:isDone() and test(self:peek()) do self.position = self.position + 1 end
  return self.source:sub(start + 1, self.position)
end

function Scanner:scanWord()
  local text = self:takeWhile(function(code) return isLetter(code) or isDigit(code) end)
  if includes(KEYWORDS, text) then return Token:new(text, text, self.line) end
  return Token:new("name", text, self.line)
end

function Scanner:scanString()
  self.position = self.position + 1
  local text = self:takeWhile(function(code) return code ~= QUOTE end)
  self.position = self.position + 1
  return Token:new("string", text, self.line)
end

function Scanner:scanSymbol()
  local start = self.position
  local text = self.source:sub(start + 1, min(start + 2, #self.source))
  if text ~= "->" and not OPERATORS[text] then text = text:sub(1, 1) end
  self.position = self.position + #text
  return Token:new(text, text, self.line)
end

function Scanner:scanToken(code)
  if isLetter(code) then return self:scanWord() end
  if isDigit(code) then return Token:new("number", self:takeWhile(isDigit), self.line) end
  return code == QUOTE and self:scanString() or self:scanSymbol()
end

function Scanner:scanAll()
  local tokens = {}
  while not self:isDone() do
    local code = self:peek()
    if code == NEWLINE then self.line = self.line + 1 end
    if code == NEWLINE or code == SPACE then
      self.position = self.position + 1
    else
      tokens[#tokens + 1] = self:scanToken(code)
    end
  end
  tokens[#tokens + 1] = Token:new("end", "", self.line)
  return tokens
end

-- Parsing

local Parser = class()

function Parser.new(cls, tokens)
  local self = setmetatable({}, cls)
  self.tokens = tokens
  self.position = 0
  self.mistakes = 0
  return self
end

function Parser:current() return self.tokens[self.position + 1] end
function Parser:sees(kind) return self:current().kind == kind end

function Parser:accept(kind)
  if not self:sees(kind) then return false end
  self.position = self.position + 1
  return true
end

function Parser:expect(kind)
  local token = self:current()
  if token.kind ~= kind then self.mistakes = self.mistakes + 1 end
  if token.kind ~= "end" then self.position = self.position + 1 end
  return token.text
end

function Parser:expressionAfter(kind)
  self:expect(kind)
  return self:expression()
end

function Parser:separated(closer, parseItem)
  local items = {}
  while not self:accept(closer) and not self:sees("end") do
    if #items > 0 then self:expect(",") end
    items[#items + 1] = parseItem()
  end
  return items
end

function Parser:definitions()
  local definitions = {}
  while self:accept("let") do
    definitions[#definitions + 1] = Definition:new(self:expect("name"), self:parametersAndBody("="))
    self:expect(";")
  end
  self:expect("end")
  return definitions
end

function Parser:parametersAndBody(separator)
  if not self:sees("name") then return self:expressionAfter(separator) end
  return Lambda:new(self:current().line, self:expect("name"), self:parametersAndBody(separator))
end

function Parser:expression()
  local line = self:current().line
  if self:accept("fn") then return self:parametersAndBody("->") end
  if self:accept("match") then return self:matchCases(line, self:expression()) end
  if self:accept("let") then
    local name = self:expect("name")
    return Let:new(line, name, self:parametersAndBody("="), self:expressionAfter("in"))
  end
  if self:accept("if") then
    local test = self:expression()
    local consequent = self:expressionAfter("then")
    return Conditional:new(line, test, consequent, self:expressionAfter("else"))
  end
  return self:operation(1)
end

function Parser:matchCases(line, subject)
  for _, kind in ipairs({"with", "[", "]"}) do self:expect(kind) end
  local whenEmpty = self:expressionAfter("->")
  self:expect("|")
  local head = self:expect("name")
  self:expect("::")
  local names = {head, self:expect("name")}
  return Match:new(line, subject, whenEmpty, names, self:expressionAfter("->"))
end

function Parser:operation(lowest)
  local left = self:application()
  while true do
    local token = self:current()
    local operator = OPERATORS[token.kind]
    if operator == nil or operator.precedence < lowest then return left end
    self.position = self.position + 1
    left = Operation:new(token.line, operator, left, self:operation(operator.precedence + 1))
  end
end

function Parser:application()
  local node = self:operand()
  while some(OPERAND_STARTS, function(kind) return self:sees(kind) end) do
    node = Application:new(node.line, node, self:operand())
  end
  return node
end

function Parser:operand()
  local line = self:current().line
  if self:accept("number") then return Literal:new(line, INT) end
  if self:accept("string") then return Literal:new(line, STRING) end
  if self:accept("[") then
    return ListExpression:new(line, self:separated("]", function() return self:expression() end))
  end
  if self:accept("(") then
    local items = self:separated(")", function() return self:expression() end)
    return #items == 1 and items[1] or PairExpression:new(line, items)
  end
  return Reference:new(line, self:expect("name"))
end

-- Writing modules

local PRELUDE = {
  "let compose f g x = f (g x);",
  "let twice f = compose f f;",
  "let swap p = (second p, first p);",
  "let map f xs = match xs with [] -> [] | y :: ys -> f y :: map f ys;",
  "let fold f a xs = match xs with [] -> a | y :: ys -> fold f (f a y) ys;",
}

-- Each writes an expression of the given type, perhaps by way of another type.
local FORMS = {
  function(writer, type, other, depth)
    local test = writer:write(BOOL, depth)
    return "(if " .. test .. " then " .. writer:write(type, depth) .. " else " ..
      writer:write(type, depth) .. ")"
  end,
  function(writer, type, other, depth)
    local value = writer:write(other, depth)
    return writer:binding(other, function(name)
      return "(let " .. name .. " = " .. value .. " in\n " .. writer:write(type, depth) .. ")"
    end)
  end,
  function(writer, type, other, depth)
    local start = "match " .. writer:write(ListType:new(other), depth) .. " with []"
    local whenEmpty = writer:write(type, depth)
    return writer:binding(other, function(name)
      return "(" .. start .. " -> " .. whenEmpty .. "\n | " .. name .. " :: rest -> " ..
        writer:write(type, depth) .. ")"
    end)
  end,
  function(writer, type, other, depth)
    local step = FunctionType:new(type, FunctionType:new(other, type))
    return writer:call("fold", {step, type, ListType:new(other)}, depth)
  end,
  function(writer, type, other, depth)
    local outer = FunctionType:new(other, type)
    return writer:call("compose", {outer, FunctionType:new(INT, other), INT}, depth)
  end,
  function(writer, type, other, depth)
    return writer:call("twice", {FunctionType:new(type, type), type}, depth)
  end,
  function(writer, type, other, depth)
    return "(first " .. writer:call("swap", {PairType:new(other, type)}, depth) .. ")"
  end,
}

local Writer = class()

function Writer.new(cls, random)
  local self = setmetatable({}, cls)
  self.random = random
  self.scope = Binding:new("true", BOOL, nil)
  self.nameCount = 0
  return self
end

function Writer:newName(prefix)
  self.nameCount = self.nameCount + 1
  return prefix .. self.nameCount
end

function Writer:anyType(depth)
  if depth == 0 or self.random:chance(45) then return self.random:pick({INT, INT, BOOL, STRING}) end
  local function part() return self:anyType(depth - 1) end
  local choice = self.random:below(3)
  if choice == 0 then return ListType:new(part()) end
  return choice == 1 and PairType:new(part(), part()) or FunctionType:new(part(), part())
end

function Writer:binding(type, writeBody)
  self.scope = self.scope:extend(self:newName("v"), type)
  local text = writeBody(self.scope.name)
  self.scope = self.scope.outer
  return text
end

function Writer:operation(type, symbol, depth)
  return "(" .. self:write(type, depth) .. " " .. symbol .. " " .. self:write(type, depth) .. ")"
end

function Writer:call(name, types, depth)
  return "(" .. name .. " " .. table.concat(map(types, function(type)
    return self:write(type, depth)
  end), " ") .. ")"
end

function Writer:write(type, depth)
  if self.random:below(400) == 0 then return self.random:pick({"missing", "[]", "(0, '')"}) end
  if depth <= 0 and self.random:chance(60) then
    local known = self.scope:search(function(binding) return unify(binding.type, type) end)
    if known ~= nil then return known.name end
  end
  if depth <= 0 or self.random:chance(35) then return type:sample(self, depth - 1) end
  local form = self.random:pick(FORMS)
  return form(self, type, self:anyType(1), depth - 1)
end

function Writer:definition()
  local type = self:anyType(2)
  local text = self:write(type, 3)
  self.scope = self.scope:extend(self:newName("item"), type)
  return "let " .. self.scope.name .. " =\n " .. text .. ";"
end

function Writer:wholeModule()
  return table.concat(PRELUDE, "\n") .. "\n" .. table.concat(generate(12, function()
    return self:definition()
  end), "\n")
end

local function checkModule(source)
  local parser = Parser:new(Scanner:new(source):scanAll())
  local definitions = parser:definitions()
  local checker = Checker:new()
  local scope = standardScope()
  local report = map(definitions, function(definition)
    scope = definition:define(checker, scope)
    return scope.name .. ": " .. scope.type:describe() .. ", " .. definition.value:weight() ..
      " nodes"
  end)
  for _, message in ipairs(checker.messages) do report[#report + 1] = message end
  report[#report + 1] = "unused: " .. table.concat(checker:unusedNames(), ", ")
  report[#report + 1] = parser.mistakes .. " syntax errors"
  return report
end

local function run(size, seed)
  local random = Random:new(seed)
  local sources = generate(size, function() return Writer:new(random):wholeModule() end)
  return fold(map(sources, checkModule), seed, function(total, report)
    return fold(report, total, mixText)
  end)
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
  local size = tonumber(arg[1]) or 70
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
