-- An event-driven simulator of digital logic. It builds three kinds of adder, a multiplier and a
-- 16-bit processor out of gates, tests the arithmetic, and runs programs on the processor. The
-- size is about the number of clock cycles in a round.

local bit = require("bit")
local ffi = require("ffi")
local band, bor, bxor, lshift, rshift = bit.band, bit.bor, bit.bxor, bit.lshift, bit.rshift
local floor = math.floor

local function class(parent)
  local result = setmetatable({}, parent)
  result.__index = result
  return result
end

-- Collections

local function tabulate(count, make)
  local results = {}
  for i = 1, count do results[i] = make(i) end
  return results
end

local function filled(count, item) return tabulate(count, function() return item end) end

local function map(items, transform)
  local results = {}
  for i = 1, #items do results[i] = transform(items[i]) end
  return results
end

local function zip(first, second, combine)
  local results = {}
  for i = 1, #first do results[i] = combine(first[i], second[i]) end
  return results
end

local function slice(items, first, last)
  local results = {}
  for i = first, last or #items do results[i - first + 1] = items[i] end
  return results
end

local function concat(first, second)
  local results = slice(first, 1)
  for i = 1, #second do results[#first + i] = second[i] end
  return results
end

-- Combines the items pairwise, as a balanced tree.
local function foldTree(items, combine)
  if #items == 1 then return items[1] end
  local half = floor(#items / 2)
  local left, right = slice(items, 1, half), slice(items, half + 1)
  return combine(foldTree(left, combine), foldTree(right, combine))
end

-- A binary heap.
local Heap = class()

function Heap:new(isBefore) return setmetatable({ items = {}, isBefore = isBefore }, self) end
function Heap:isEmpty() return #self.items == 0 end

function Heap:add(item)
  local items = self.items
  local hole = #items + 1
  while hole > 1 and self.isBefore(item, items[rshift(hole, 1)]) do
    items[hole] = items[rshift(hole, 1)]
    hole = rshift(hole, 1)
  end
  items[hole] = item
end

function Heap:removeFirst()
  local items = self.items
  local first, last = items[1], table.remove(items)
  if self:isEmpty() then return first end
  local hole, count = 1, #items
  while 2 * hole <= count do
    local child = 2 * hole
    if child < count and self.isBefore(items[child + 1], items[child]) then child = child + 1 end
    if not self.isBefore(items[child], last) then break end
    items[hole] = items[child]
    hole = child
  end
  items[hole] = last
  return first
end

-- The simulator

-- The changes that are due at one time.
local Moment = class()
function Moment:new(time) return setmetatable({ time = time, changes = {} }, self) end

local Change = class()
function Change:new(wire, level) return setmetatable({ wire = wire, level = level }, self) end
function Change:happen(simulator) self.wire:become(self.level, simulator) end

-- No delay is as long as this, so a ring of this size finds the moment of a given time.
local HORIZON = 16

local Simulator = class()

function Simulator:new()
  return setmetatable({
    now = 0,
    agenda = Heap:new(function(a, b) return a.time < b.time end),
    upcoming = filled(HORIZON, false),
    awake = {},
    changeCount = 0,
  }, self)
end

function Simulator:momentAt(time)
  local moment = self.upcoming[time % HORIZON + 1]
  if not moment then
    moment = Moment:new(time)
    self.upcoming[time % HORIZON + 1] = moment
    self.agenda:add(moment)
  end
  return moment
end

function Simulator:drive(wire, level, delay)
  if wire.promised == level then return end
  wire.promised = level
  local changes = self:momentAt(self.now + delay).changes
  changes[#changes + 1] = Change:new(wire, level)
end

function Simulator:driveBus(bus, number, delay)
  for i, wire in ipairs(bus) do self:drive(wire, band(rshift(number, i - 1), 1), delay) end
end

function Simulator:wake(component)
  if component.isAwake then return end
  component.isAwake = true
  self.awake[#self.awake + 1] = component
end

function Simulator:updateAwake()
  local components = self.awake
  self.awake = {}
  for _, component in ipairs(components) do
    component.isAwake = false
    component:update(self)
  end
end

-- Runs until nothing changes any more, and returns how long that took.
function Simulator:settle()
  local start = self.now
  self:updateAwake()
  while not self.agenda:isEmpty() do
    local moment = self.agenda:removeFirst()
    self.now = moment.time
    self.upcoming[moment.time % HORIZON + 1] = false
    self.changeCount = self.changeCount + #moment.changes
    for _, change in ipairs(moment.changes) do change:happen(self) end
    self:updateAwake()
  end
  return self.now - start
end

local Wire = class()

function Wire:new(level)
  return setmetatable({ level = level, promised = level, listeners = {} }, self)
end

function Wire:isHigh() return self.level == 1 end

function Wire:become(level, simulator)
  self.level = level
  for _, listener in ipairs(self.listeners) do listener:notice(self, simulator) end
end

-- A bus is an array of wires, the lowest bit first.
local function newBus(width) return tabulate(width, function() return Wire:new(0) end) end

local function readBus(bus)
  local number = 0
  for i, wire in ipairs(bus) do number = bor(number, lshift(wire.level, i - 1)) end
  return number
end

-- Components

local Component = class()

function Component:new(inputs)
  local component = setmetatable({ inputs = inputs, isAwake = false }, self)
  for _, wire in ipairs(inputs) do table.insert(wire.listeners, component) end
  return component
end

function Component:notice(wire, simulator) simulator:wake(self) end

local Gate = class(Component)
Gate.delay = 2

function Gate:new(output, inputs)
  local gate = Component.new(self, inputs)
  gate.output = output
  return gate
end

function Gate:input(index) return self.inputs[index].level end
function Gate:update(simulator) simulator:drive(self.output, self:compute(), self.delay) end

local Repeater = class(Gate)
Repeater.delay = 1
function Repeater:compute() return self:input(1) end

local Not = class(Repeater)
function Not:compute() return 1 - self:input(1) end

local And = class(Gate)
function And:compute() return band(self:input(1), self:input(2)) end

local Or = class(Gate)
function Or:compute() return bor(self:input(1), self:input(2)) end

local Nand = class(And)
Nand.delay = 1
function Nand:compute() return 1 - And.compute(self) end

local Xor = class(Gate)
Xor.delay = 3
function Xor:compute() return bxor(self:input(1), self:input(2)) end

-- Any number of inputs.
local Nor = class(Gate)

function Nor:compute()
  local level = 0
  for _, wire in ipairs(self.inputs) do level = bor(level, wire.level) end
  return 1 - level
end

-- The first input chooses between the other two.
local Multiplexer = class(Gate)
function Multiplexer:compute() return self:input(2 + self:input(1)) end

-- A component that acts when its one input, the clock, rises.
local Clocked = class(Component)

function Clocked:notice(wire, simulator)
  if wire:isHigh() then simulator:wake(self) end
end

local FlipFlop = class(Clocked)

function FlipFlop:new(clock, data, output)
  local flipFlop = Component.new(self, { clock })
  flipFlop.data, flipFlop.output = data, output
  return flipFlop
end

function FlipFlop:update(simulator) simulator:drive(self.output, self.data.level, 2) end

local ReadPort = class(Component)

function ReadPort:new(words, address, width)
  local port = Component.new(self, address)
  port.words, port.data = words, newBus(width)
  return port
end

function ReadPort:update(simulator)
  simulator:driveBus(self.data, self.words[readBus(self.inputs) + 1], 6)
end

local WritePort = class(Clocked)

function WritePort:new(reader, clock, enable, data)
  local port = Component.new(self, { clock })
  port.reader, port.enable, port.data = reader, enable, data
  return port
end

function WritePort:update(simulator)
  if not self.enable:isHigh() then return end
  self.reader.words[readBus(self.reader.inputs) + 1] = readBus(self.data)
  simulator:wake(self.reader)
end

-- Counts how often its wires change, glitches included.
local ToggleCounter = class(Component)

function ToggleCounter:new(bus)
  local counter = Component.new(self, bus)
  counter.count = 0
  return counter
end

function ToggleCounter:notice(wire, simulator) self.count = self.count + 1 end

-- Gives the value of a bus to a function at each rise of the clock.
local Sampler = class(Clocked)

function Sampler:new(clock, bus, report)
  local sampler = Component.new(self, { clock })
  sampler.bus, sampler.report = bus, report
  return sampler
end

function Sampler:update(simulator) self.report(readBus(self.bus)) end

-- Building. Each method adds gates and returns the wire or the bus that they drive.

local Circuit = class()

function Circuit:new()
  return setmetatable({
    simulator = Simulator:new(),
    low = Wire:new(0),
    high = Wire:new(1),
    clock = Wire:new(0),
    gateCount = 0,
  }, self)
end

function Circuit:place(kind, output, inputs)
  self.gateCount = self.gateCount + 1
  self.simulator:wake(kind:new(output, inputs))
  return output
end

function Circuit:gate(kind, inputs) return self:place(kind, Wire:new(0), inputs) end
function Circuit:not_(a) return self:gate(Not, { a }) end
function Circuit:and_(a, b) return self:gate(And, { a, b }) end
function Circuit:or_(a, b) return self:gate(Or, { a, b }) end
function Circuit:xor(a, b) return self:gate(Xor, { a, b }) end
function Circuit:nand(a, b) return self:gate(Nand, { a, b }) end
function Circuit:any(wires) return foldTree(wires, function(a, b) return self:or_(a, b) end) end

function Circuit:bitwise(kind, first, second)
  return zip(first, second, function(a, b) return self:gate(kind, { a, b }) end)
end

function Circuit:masked(kind, bus, mask)
  return map(bus, function(wire) return self:gate(kind, { wire, mask }) end)
end

function Circuit:widen(bus, width) return concat(bus, filled(width - #bus, self.low)) end

function Circuit:connect(source, target)
  for i, from in ipairs(source) do self:place(Repeater, target[i], { from }) end
end

function Circuit:choose(selector, whenLow, whenHigh)
  return zip(whenLow, whenHigh, function(a, b)
    return self:gate(Multiplexer, { selector, a, b })
  end)
end

function Circuit:select(address, buses)
  for _, selector in ipairs(address) do
    buses = tabulate(#buses / 2, function(i)
      return self:choose(selector, buses[2 * i - 1], buses[2 * i])
    end)
  end
  return buses[1]
end

-- One wire for each value of the address.
function Circuit:decode(address, enable)
  local lines = { enable }
  for _, wire in ipairs(address) do
    lines = concat(self:masked(And, lines, self:not_(wire)), self:masked(And, lines, wire))
  end
  return lines
end

function Circuit:register(data, enable)
  local stored = newBus(#data)
  for i, wire in ipairs(self:choose(enable, stored, data)) do
    FlipFlop:new(self.clock, wire, stored[i])
  end
  return stored
end

function Circuit:set(bus, number) self.simulator:driveBus(bus, number, 1) end

function Circuit:tick()
  self:set({ self.clock }, 1)
  self.simulator:settle()
  self:set({ self.clock }, 0)
  self.simulator:settle()
end

-- Adders. Each builds a bus one wire wider than its operands.

local Adder = class()

function Adder:new(circuit) return setmetatable({ circuit = circuit }, self) end
function Adder:addWrapping(a, b, carry) return slice(self:add(a, b, carry), 1, #a) end

function Adder:multiply(a, b)
  local circuit = self.circuit
  local product, partial = {}, circuit:widen({}, #a)
  for i, wire in ipairs(b) do
    local sum = self:add(partial, circuit:masked(And, a, wire), circuit.low)
    product[i], partial = sum[1], slice(sum, 2)
  end
  return concat(product, partial)
end

local RippleAdder = class(Adder)

function RippleAdder:add(a, b, carry)
  local circuit = self.circuit
  local sum = zip(a, b, function(x, y)
    local half = circuit:xor(x, y)
    local digit = circuit:xor(half, carry)
    carry = circuit:nand(circuit:nand(x, y), circuit:nand(half, carry))
    return digit
  end)
  return concat(sum, { carry })
end

-- Adds each block for both carries, and chooses when the real one arrives.
local CarrySelectAdder = class(RippleAdder)
local BLOCK = 4

function CarrySelectAdder:add(a, b, carry)
  local circuit = self.circuit
  local sum = {}
  for from = 1, #a, BLOCK do
    local x, y = slice(a, from, from + BLOCK - 1), slice(b, from, from + BLOCK - 1)
    local without = RippleAdder.add(self, x, y, circuit.low)
    local block = circuit:choose(carry, without, RippleAdder.add(self, x, y, circuit.high))
    carry = table.remove(block)
    sum = concat(sum, block)
  end
  return concat(sum, { carry })
end

-- Finds all the carries in a logarithmic number of steps, after Kogge and Stone.
local PrefixAdder = class(Adder)

function PrefixAdder:add(a, b, carry)
  local circuit = self.circuit
  local halves = circuit:bitwise(Xor, a, b)
  local carries = concat({ carry }, circuit:bitwise(And, a, b))
  local passes = concat({ circuit.low }, halves)
  local span = 1
  while span < #carries do
    for i = #carries, span + 1, -1 do
      carries[i] = circuit:or_(carries[i], circuit:and_(passes[i], carries[i - span]))
      passes[i] = circuit:and_(passes[i], passes[i - span])
    end
    span = 2 * span
  end
  return concat(circuit:bitwise(Xor, halves, carries), { carries[#carries] })
end

local ADDERS = { RippleAdder, CarrySelectAdder, PrefixAdder }

-- The processor. An instruction has an operation, two registers and a constant, of 4, 3, 3 and 6
-- bits. The operations below STORE write the first register.

local WORD = 16
local ADDRESS_BITS = 6
local MEMORY_WORDS = 64
local ADD, SUBTRACT, ADD_CONSTANT, AND, XOR, HALVE, SET, LOAD = 0, 1, 2, 3, 4, 5, 6, 7
local STORE, JUMP, JUMP_IF_ZERO, JUMP_IF_NEGATIVE, HALT = 8, 9, 10, 11, 12

local Processor = class()

function Processor:new(adderKind)
  local circuit = Circuit:new()
  local processor = setmetatable({ circuit = circuit, reset = Wire:new(0) }, self)
  local nextCounter = newBus(ADDRESS_BITS)
  processor.counter = circuit:register(nextCounter, circuit.high)
  processor.code = ReadPort:new(filled(MEMORY_WORDS, 0), processor.counter, WORD)
  processor:decodeInstruction(processor.code.data)
  local result = newBus(WORD)
  processor:buildRegisters(result)
  processor:buildMemory()
  circuit:connect(processor:buildArithmetic(adderKind:new(circuit)), result)
  circuit:connect(processor:buildSequencer(), nextCounter)
  return processor
end

function Processor:decodeInstruction(instruction)
  self.operation = slice(instruction, 1, 4)
  self.firstName = slice(instruction, 5, 7)
  self.secondName = slice(instruction, 8, 10)
  self.constant = slice(instruction, 11)
  self.lines = self.circuit:decode(self.operation, self.circuit:not_(self.reset))
end

function Processor:is(operation) return self.lines[operation + 1] end

function Processor:buildRegisters(result)
  local circuit = self.circuit
  local writes = circuit:gate(Nor, { self.operation[4], self.reset })
  local registers = map(circuit:decode(self.firstName, writes), function(enable)
    return circuit:register(result, enable)
  end)
  self.first = circuit:select(self.firstName, registers)
  self.second = circuit:select(self.secondName, registers)
end

function Processor:buildMemory()
  local address = slice(self.second, 1, ADDRESS_BITS)
  self.memory = ReadPort:new(filled(MEMORY_WORDS, 0), address, WORD)
  WritePort:new(self.memory, self.circuit.clock, self:is(STORE), self.first)
end

function Processor:buildArithmetic(adder)
  local circuit = self.circuit
  local constant = circuit:widen(self.constant, WORD)
  local operand = circuit:choose(self:is(ADD_CONSTANT), self.second, constant)
  local subtracts = self:is(SUBTRACT)
  local sum = adder:addWrapping(self.first, circuit:masked(Xor, operand, subtracts), subtracts)
  local both = circuit:bitwise(And, self.first, self.second)
  local either = circuit:bitwise(Xor, self.first, self.second)
  local halved = circuit:widen(slice(self.first, 2), WORD)
  local results = { sum, sum, sum, both, either, halved, constant, self.memory.data }
  return circuit:select(slice(self.operation, 1, 3), results)
end

function Processor:buildSequencer()
  local circuit = self.circuit
  local jumps = circuit:any({
    self:is(JUMP),
    circuit:and_(self:is(JUMP_IF_ZERO), circuit:gate(Nor, self.first)),
    circuit:and_(self:is(JUMP_IF_NEGATIVE), self.first[WORD]),
  })
  local zero = circuit:widen({}, ADDRESS_BITS)
  local step = circuit:not_(self:is(HALT))
  local following = RippleAdder:new(circuit):addWrapping(self.counter, zero, step)
  return circuit:choose(self.reset, circuit:choose(jumps, following, self.constant), zero)
end

function Processor:fill(port, words)
  for i, word in ipairs(words) do port.words[i] = word end
  self.circuit.simulator:wake(port)
end

function Processor:setReset(level)
  self.circuit:set({ self.reset }, level)
  self.circuit.simulator:settle()
end

-- Runs a program until it halts or reaches the limit, and returns the number of cycles.
function Processor:execute(program, data, limit)
  self:fill(self.code, program)
  self:fill(self.memory, data)
  self:setReset(1)
  self.circuit:tick()
  self:setReset(0)
  local cycles = 1
  while cycles < limit and not self:is(HALT):isHigh() do
    self.circuit:tick()
    cycles = cycles + 1
  end
  return cycles
end

-- Programs. Each finds its input at the start of memory, and leaves its answer in the first word.

local Assembler = class()

-- The first pass finds the labels and the second uses them.
function Assembler:assemble(write)
  local assembler = setmetatable({ labels = {} }, self)
  for _ = 1, 2 do
    assembler.words = {}
    write(assembler)
  end
  return assembler.words
end

function Assembler:emit(operation, first, second, constant)
  local word = bor(operation, lshift(first, 4), lshift(second, 7), lshift(constant, 10))
  table.insert(self.words, word)
  return self
end

function Assembler:label(name)
  self.labels[name] = #self.words
  return self
end

function Assembler:apply(operation, first, second) return self:emit(operation, first, second, 0) end
function Assembler:set(first, constant) return self:emit(SET, first, 0, constant) end
function Assembler:increment(first) return self:emit(ADD_CONSTANT, first, 0, 1) end
function Assembler:copy(to, from) return self:set(to, 0):apply(ADD, to, from) end
function Assembler:fetch(to, address) return self:set(7, address):apply(LOAD, to, 7) end
function Assembler:answer(from) self:set(7, 0):apply(STORE, from, 7):apply(HALT, 0, 0) end

function Assembler:branch(operation, first, name)
  return self:emit(operation, first, 0, self.labels[name] or 0)
end

local GCD = Assembler:assemble(function(code)
  code:fetch(0, 0):fetch(1, 1)
  code:label("loop"):branch(JUMP_IF_ZERO, 1, "done")
  code:apply(SUBTRACT, 0, 1):branch(JUMP_IF_NEGATIVE, 0, "swap"):branch(JUMP, 0, "loop")
  code:label("swap"):apply(ADD, 0, 1):apply(XOR, 0, 1):apply(XOR, 1, 0):apply(XOR, 0, 1)
  code:branch(JUMP, 0, "loop")
  code:label("done"):answer(0)
end)

local PRODUCT = Assembler:assemble(function(code)
  code:fetch(0, 0):fetch(1, 1):set(2, 0)
  code:label("loop"):set(3, 1):apply(AND, 3, 1):branch(JUMP_IF_ZERO, 3, "even"):apply(ADD, 2, 0)
  code:label("even"):apply(ADD, 0, 0):apply(HALVE, 1, 0):branch(JUMP_IF_ZERO, 1, "done")
  code:branch(JUMP, 0, "loop")
  code:label("done"):answer(2)
end)

-- Replaces each of the first eight words by the largest so far.
local MAXIMUM = Assembler:assemble(function(code)
  code:set(0, 0):set(4, 0)
  code:label("loop"):apply(LOAD, 5, 4):copy(6, 5):apply(SUBTRACT, 6, 0)
  code:branch(JUMP_IF_NEGATIVE, 6, "smaller"):copy(0, 5)
  code:label("smaller"):apply(STORE, 0, 4):increment(4)
  code:set(6, 7):apply(SUBTRACT, 6, 4):branch(JUMP_IF_NEGATIVE, 6, "done"):branch(JUMP, 0, "loop")
  code:label("done"):answer(0)
end)

local PROGRAMS = { GCD, PRODUCT, MAXIMUM }

local function answerOf(adderKind, program, data)
  local processor = Processor:new(adderKind)
  processor:execute(program, data, 1000)
  return processor.memory.words[1]
end

-- The workload

local Random = class()

function Random:new(seed) return setmetatable({ seed = seed }, self) end

function Random:below(limit)
  self.seed = (self.seed * 1599 + 1598) % 1048573
  return self.seed % limit
end

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

-- Feeds random operands to a circuit, and compares its output with the right answer.
local TestBench = class()

function TestBench:new(adderKind)
  local bench = setmetatable({ circuit = Circuit:new() }, self)
  bench.a, bench.b = newBus(self.width), newBus(self.width)
  bench.output = bench:build(adderKind:new(bench.circuit))
  bench.toggles = ToggleCounter:new(bench.output)
  return bench
end

function TestBench:check(a, b)
  self.circuit:set(self.a, a)
  self.circuit:set(self.b, b)
  local delay = self.circuit.simulator:settle()
  if readBus(self.output) ~= self:expected(a, b) then
    error("a wrong output for " .. a .. " and " .. b)
  end
  return delay
end

function TestBench:test(random, count)
  local checksum, limit = self.circuit.gateCount, lshift(1, self.width)
  for _ = 1, count do
    checksum = mix(checksum, self:check(random:below(limit), random:below(limit)))
  end
  return mix(checksum, self.toggles.count)
end

local SumBench = class(TestBench)
SumBench.width = 16
function SumBench:build(adder) return adder:add(self.a, self.b, self.circuit.low) end
function SumBench:expected(a, b) return a + b end

local ProductBench = class(TestBench)
ProductBench.width = 8
function ProductBench:build(adder) return adder:multiply(self.a, self.b) end
function ProductBench:expected(a, b) return a * b end

local function runPrograms(adderKind, random, cycles)
  local processor = Processor:new(adderKind)
  local circuit = processor.circuit
  local checksum, job = circuit.gateCount, 0
  Sampler:new(circuit.clock, processor.first, function(word) checksum = mix(checksum, word) end)
  while cycles > 0 do
    local data = tabulate(8, function() return 50 + random:below(200) end)
    cycles = cycles - processor:execute(PROGRAMS[job % #PROGRAMS + 1], data, cycles)
    for i = 1, 8 do checksum = mix(checksum, processor.memory.words[i]) end
    job = job + 1
  end
  return mix(mix(checksum, circuit.simulator.now), circuit.simulator.changeCount)
end

local function run(size, seed)
  local random = Random:new(seed)
  local checksum = seed
  for _, kind in ipairs(ADDERS) do
    checksum = mix(checksum, SumBench:new(kind):test(random, 1 + floor(size / 6)))
    checksum = mix(checksum, ProductBench:new(kind):test(random, 1 + floor(size / 24)))
  end
  for _, kind in ipairs(ADDERS) do
    checksum = mix(checksum, runPrograms(kind, random, 1 + floor(size / 3)))
  end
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
  local size = tonumber(arg[1]) or 270
  local rounds = tonumber(arg[2]) or 20
  local checksum = 1
  for _ = 1, rounds do
    local start = nanoTime()
    checksum = mix(checksum, run(size, checksum))
    local elapsed = nanoTime() - start
    print(string.format("round %d", elapsed / 1000))
  end
  print("gcd of 1071 and 462: " .. answerOf(PrefixAdder, GCD, { 1071, 462 }))
  print("123 times 45: " .. answerOf(CarrySelectAdder, PRODUCT, { 123, 45 }))
  print("result " .. checksum)
end

main()
