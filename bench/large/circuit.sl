// An event-driven simulator of digital logic. It builds three kinds of adder, a multiplier and a
// 16-bit processor out of gates, tests the arithmetic, and runs programs on the processor. The
// size is about the number of clock cycles in a round.

// Collections

function times(count, action) {
  for (i = 0; i < count; i = i + 1) { action(i); }
}

function tabulate(count, make) {
  results = [];
  times(count, function (i) { push(results, make(i)); });
  return results;
}

function each(items, action) {
  times(length(items), function (i) { action(items[i]); });
}

function map(items, transform) {
  return tabulate(length(items), function (i) { return transform(items[i]); });
}

function zip(first, second, combine) {
  return tabulate(length(first), function (i) { return combine(first[i], second[i]); });
}

function fold(items, total, combine) {
  each(items, function (item) { total = combine(total, item); });
  return total;
}

function drop(items, count) { return slice(items, count, length(items)); }

function concat(first, second) {
  results = drop(first, 0);
  each(second, function (item) { push(results, item); });
  return results;
}

// Combines the items pairwise, as a balanced tree.
function foldTree(items, combine) {
  if (length(items) == 1) { return items[0]; }
  half = length(items) / 2;
  return combine(foldTree(slice(items, 0, half), combine), foldTree(drop(items, half), combine));
}

// A binary heap.
Heap = new();
Heap.create = function (class, isBefore) {
  self = new(class);
  self.items = [];
  self.isBefore = isBefore;
  return self;
};

Heap.isEmpty = function (self) { return length(self.items) == 0; };

Heap.add = function (self, item) {
  items = self.items;
  hole = length(items);
  push(items, item);
  while (hole > 0 && self.isBefore(item, items[(hole - 1) >> 1])) {
    items[hole] = items[(hole - 1) >> 1];
    hole = (hole - 1) >> 1;
  }
  items[hole] = item;
};

Heap.removeFirst = function (self) {
  items = self.items;
  first = items[0];
  last = pop(items);
  if (self:isEmpty()) { return first; }
  hole = 0;
  for (child = 1; child < length(items); child = 2 * hole + 1) {
    if (child + 1 < length(items) && self.isBefore(items[child + 1], items[child])) {
      child = child + 1;
    }
    if (!self.isBefore(items[child], last)) { break; }
    items[hole] = items[child];
    hole = child;
  }
  items[hole] = last;
  return first;
};

// The simulator

// The changes that are due at one time.
Moment = new();
Moment.create = function (class, time) {
  self = new(class);
  self.time = time;
  self.changes = [];
  return self;
};

Change = new();
Change.create = function (class, wire, level) {
  self = new(class);
  self.wire = wire;
  self.level = level;
  return self;
};

Change.happen = function (self, simulator) { self.wire:become(self.level, simulator); };

// No delay is as long as this, so a ring of this size finds the moment of a given time.
HORIZON = 16;

Simulator = new();
Simulator.create = function (class) {
  self = new(class);
  self.now = 0;
  self.agenda = Heap:create(function (a, b) { return a.time < b.time; });
  self.upcoming = newArray(HORIZON, null);
  self.awake = [];
  self.changeCount = 0;
  return self;
};

Simulator.momentAt = function (self, time) {
  moment = self.upcoming[time % HORIZON];
  if (moment == null) {
    moment = Moment:create(time);
    self.upcoming[time % HORIZON] = moment;
    self.agenda:add(moment);
  }
  return moment;
};

Simulator.drive = function (self, wire, level, delay) {
  if (wire.promised == level) { return; }
  wire.promised = level;
  push(self:momentAt(self.now + delay).changes, Change:create(wire, level));
};

Simulator.driveBus = function (self, bus, number, delay) {
  times(length(bus), function (i) { self:drive(bus[i], number >> i & 1, delay); });
};

Simulator.wake = function (self, component) {
  if (component.isAwake) { return; }
  component.isAwake = true;
  push(self.awake, component);
};

Simulator.updateAwake = function (self) {
  components = self.awake;
  self.awake = [];
  each(components, function (component) {
    component.isAwake = false;
    component:update(self);
  });
};

// Runs until nothing changes any more, and returns how long that took.
Simulator.settle = function (self) {
  start = self.now;
  self:updateAwake();
  while (!self.agenda:isEmpty()) {
    moment = self.agenda:removeFirst();
    self.now = moment.time;
    self.upcoming[moment.time % HORIZON] = null;
    self.changeCount = self.changeCount + length(moment.changes);
    each(moment.changes, function (change) { change:happen(self); });
    self:updateAwake();
  }
  return self.now - start;
};

Wire = new();
Wire.create = function (class, level) {
  self = new(class);
  self.level = level;
  self.promised = level;
  self.listeners = [];
  return self;
};

Wire.isHigh = function (self) { return self.level == 1; };

Wire.become = function (self, level, simulator) {
  self.level = level;
  each(self.listeners, function (listener) { listener:notice(self, simulator); });
};

// A bus is an array of wires, the lowest bit first.
function newBus(width) { return tabulate(width, function (i) { return Wire:create(0); }); }

function readBus(bus) {
  number = 0;
  times(length(bus), function (i) { number = number | bus[i].level << i; });
  return number;
}

// Components

Component = new();
Component.create = function (class, inputs) {
  self = new(class);
  self.inputs = inputs;
  self.isAwake = false;
  each(inputs, function (wire) { push(wire.listeners, self); });
  return self;
};

Component.notice = function (self, wire, simulator) { simulator:wake(self); };

Gate = new(Component);
Gate.delay = 2;

Gate.driving = function (class, output, inputs) {
  self = class:create(inputs);
  self.output = output;
  return self;
};

Gate.input = function (self, index) { return self.inputs[index].level; };

Gate.update = function (self, simulator) {
  simulator:drive(self.output, self:compute(), self.delay);
};

Repeater = new(Gate);
Repeater.delay = 1;
Repeater.compute = function (self) { return self:input(0); };

Not = new(Repeater);
Not.compute = function (self) { return 1 - self:input(0); };

And = new(Gate);
And.compute = function (self) { return self:input(0) & self:input(1); };

Or = new(Gate);
Or.compute = function (self) { return self:input(0) | self:input(1); };

Nand = new(And);
Nand.delay = 1;
Nand.compute = function (self) { return 1 - And.compute(self); };

Xor = new(Gate);
Xor.delay = 3;
Xor.compute = function (self) { return self:input(0) ^ self:input(1); };

// Any number of inputs.
Nor = new(Gate);
Nor.compute = function (self) {
  return 1 - fold(self.inputs, 0, function (level, wire) { return level | wire.level; });
};

// The first input chooses between the other two.
Multiplexer = new(Gate);
Multiplexer.compute = function (self) { return self:input(1 + self:input(0)); };

// A component that acts when its one input, the clock, rises.
Clocked = new(Component);
Clocked.notice = function (self, wire, simulator) {
  if (wire:isHigh()) { simulator:wake(self); }
};

FlipFlop = new(Clocked);
FlipFlop.between = function (class, clock, data, output) {
  self = class:create([clock]);
  self.data = data;
  self.output = output;
  return self;
};

FlipFlop.update = function (self, simulator) { simulator:drive(self.output, self.data.level, 2); };

ReadPort = new(Component);
ReadPort.onto = function (class, words, address, width) {
  self = class:create(address);
  self.words = words;
  self.data = newBus(width);
  return self;
};

ReadPort.update = function (self, simulator) {
  simulator:driveBus(self.data, self.words[readBus(self.inputs)], 6);
};

WritePort = new(Clocked);
WritePort.behind = function (class, reader, clock, enable, data) {
  self = class:create([clock]);
  self.reader = reader;
  self.enable = enable;
  self.data = data;
  return self;
};

WritePort.update = function (self, simulator) {
  if (!self.enable:isHigh()) { return; }
  self.reader.words[readBus(self.reader.inputs)] = readBus(self.data);
  simulator:wake(self.reader);
};

// Counts how often its wires change, glitches included.
ToggleCounter = new(Component);
ToggleCounter.on = function (class, bus) {
  self = class:create(bus);
  self.count = 0;
  return self;
};

ToggleCounter.notice = function (self, wire, simulator) { self.count = self.count + 1; };

// Gives the value of a bus to a function at each rise of the clock.
Sampler = new(Clocked);
Sampler.on = function (class, clock, bus, report) {
  self = class:create([clock]);
  self.bus = bus;
  self.report = report;
  return self;
};

Sampler.update = function (self, simulator) { self.report(readBus(self.bus)); };

// Building. Each method adds gates and returns the wire or the bus that they drive.

Circuit = new();
Circuit.create = function (class) {
  self = new(class);
  self.simulator = Simulator:create();
  self.low = Wire:create(0);
  self.high = Wire:create(1);
  self.clock = Wire:create(0);
  self.gateCount = 0;
  return self;
};

Circuit.place = function (self, kind, output, inputs) {
  self.gateCount = self.gateCount + 1;
  self.simulator:wake(kind:driving(output, inputs));
  return output;
};

Circuit.gate = function (self, kind, inputs) { return self:place(kind, Wire:create(0), inputs); };
Circuit.not = function (self, a) { return self:gate(Not, [a]); };
Circuit.and = function (self, a, b) { return self:gate(And, [a, b]); };
Circuit.or = function (self, a, b) { return self:gate(Or, [a, b]); };
Circuit.xor = function (self, a, b) { return self:gate(Xor, [a, b]); };
Circuit.nand = function (self, a, b) { return self:gate(Nand, [a, b]); };

Circuit.any = function (self, wires) {
  return foldTree(wires, function (a, b) { return self:or(a, b); });
};

Circuit.bitwise = function (self, kind, first, second) {
  return zip(first, second, function (a, b) { return self:gate(kind, [a, b]); });
};

Circuit.masked = function (self, kind, bus, mask) {
  return map(bus, function (wire) { return self:gate(kind, [wire, mask]); });
};

Circuit.widen = function (self, bus, width) {
  return concat(bus, newArray(width - length(bus), self.low));
};

Circuit.connect = function (self, source, target) {
  zip(source, target, function (from, to) { return self:place(Repeater, to, [from]); });
};

Circuit.choose = function (self, selector, whenLow, whenHigh) {
  return zip(whenLow, whenHigh, function (a, b) {
    return self:gate(Multiplexer, [selector, a, b]);
  });
};

Circuit.select = function (self, address, buses) {
  each(address, function (selector) {
    buses = tabulate(length(buses) / 2, function (i) {
      return self:choose(selector, buses[2 * i], buses[2 * i + 1]);
    });
  });
  return buses[0];
};

// One wire for each value of the address.
Circuit.decode = function (self, address, enable) {
  return fold(address, [enable], function (lines, wire) {
    return concat(self:masked(And, lines, self:not(wire)), self:masked(And, lines, wire));
  });
};

Circuit.register = function (self, data, enable) {
  stored = newBus(length(data));
  zip(self:choose(enable, stored, data), stored, function (next, output) {
    return FlipFlop:between(self.clock, next, output);
  });
  return stored;
};

Circuit.set = function (self, bus, number) { self.simulator:driveBus(bus, number, 1); };

Circuit.tick = function (self) {
  self:set([self.clock], 1);
  self.simulator:settle();
  self:set([self.clock], 0);
  self.simulator:settle();
};

// Adders. Each builds a bus one wire wider than its operands.

Adder = new();
Adder.create = function (class, circuit) {
  self = new(class);
  self.circuit = circuit;
  return self;
};

Adder.addWrapping = function (self, a, b, carry) {
  return slice(self:add(a, b, carry), 0, length(a));
};

Adder.multiply = function (self, a, b) {
  circuit = self.circuit;
  product = [];
  partial = circuit:widen([], length(a));
  each(b, function (wire) {
    sum = self:add(partial, circuit:masked(And, a, wire), circuit.low);
    push(product, sum[0]);
    partial = drop(sum, 1);
  });
  return concat(product, partial);
};

RippleAdder = new(Adder);
RippleAdder.add = function (self, a, b, carry) {
  circuit = self.circuit;
  sum = zip(a, b, function (x, y) {
    half = circuit:xor(x, y);
    digit = circuit:xor(half, carry);
    carry = circuit:nand(circuit:nand(x, y), circuit:nand(half, carry));
    return digit;
  });
  return concat(sum, [carry]);
};

// Adds each block for both carries, and chooses when the real one arrives.
CarrySelectAdder = new(RippleAdder);
BLOCK = 4;

CarrySelectAdder.add = function (self, a, b, carry) {
  circuit = self.circuit;
  sum = [];
  for (from = 0; from < length(a); from = from + BLOCK) {
    x = slice(a, from, from + BLOCK);
    y = slice(b, from, from + BLOCK);
    without = RippleAdder.add(self, x, y, circuit.low);
    block = circuit:choose(carry, without, RippleAdder.add(self, x, y, circuit.high));
    carry = pop(block);
    sum = concat(sum, block);
  }
  return concat(sum, [carry]);
};

// Finds all the carries in a logarithmic number of steps, after Kogge and Stone.
PrefixAdder = new(Adder);
PrefixAdder.add = function (self, a, b, carry) {
  circuit = self.circuit;
  halves = circuit:bitwise(Xor, a, b);
  carries = concat([carry], circuit:bitwise(And, a, b));
  passes = concat([circuit.low], halves);
  for (span = 1; span < length(carries); span = 2 * span) {
    for (i = length(carries) - 1; i >= span; i = i - 1) {
      carries[i] = circuit:or(carries[i], circuit:and(passes[i], carries[i - span]));
      passes[i] = circuit:and(passes[i], passes[i - span]);
    }
  }
  return concat(circuit:bitwise(Xor, halves, carries), [carries[length(a)]]);
};

ADDERS = [RippleAdder, CarrySelectAdder, PrefixAdder];

// The processor. An instruction has an operation, two registers and a constant, of 4, 3, 3 and 6
// bits. The operations below STORE write the first register.

WORD = 16;
ADDRESS_BITS = 6;
MEMORY_WORDS = 64;
ADD = 0;
SUBTRACT = 1;
ADD_CONSTANT = 2;
AND = 3;
XOR = 4;
HALVE = 5;
SET = 6;
LOAD = 7;
STORE = 8;
JUMP = 9;
JUMP_IF_ZERO = 10;
JUMP_IF_NEGATIVE = 11;
HALT = 12;

Processor = new();
Processor.create = function (class, adderKind) {
  self = new(class);
  circuit = Circuit:create();
  self.circuit = circuit;
  self.reset = Wire:create(0);
  nextCounter = newBus(ADDRESS_BITS);
  self.counter = circuit:register(nextCounter, circuit.high);
  self.code = ReadPort:onto(newArray(MEMORY_WORDS, 0), self.counter, WORD);
  self:decodeInstruction(self.code.data);
  result = newBus(WORD);
  self:buildRegisters(result);
  self:buildMemory();
  circuit:connect(self:buildArithmetic(adderKind:create(circuit)), result);
  circuit:connect(self:buildSequencer(), nextCounter);
  return self;
};

Processor.decodeInstruction = function (self, instruction) {
  self.operation = slice(instruction, 0, 4);
  self.firstName = slice(instruction, 4, 7);
  self.secondName = slice(instruction, 7, 10);
  self.constant = drop(instruction, 10);
  self.is = self.circuit:decode(self.operation, self.circuit:not(self.reset));
};

Processor.buildRegisters = function (self, result) {
  circuit = self.circuit;
  writes = circuit:gate(Nor, [self.operation[3], self.reset]);
  registers = map(circuit:decode(self.firstName, writes), function (enable) {
    return circuit:register(result, enable);
  });
  self.first = circuit:select(self.firstName, registers);
  self.second = circuit:select(self.secondName, registers);
};

Processor.buildMemory = function (self) {
  address = slice(self.second, 0, ADDRESS_BITS);
  self.memory = ReadPort:onto(newArray(MEMORY_WORDS, 0), address, WORD);
  WritePort:behind(self.memory, self.circuit.clock, self.is[STORE], self.first);
};

Processor.buildArithmetic = function (self, adder) {
  circuit = self.circuit;
  constant = circuit:widen(self.constant, WORD);
  operand = circuit:choose(self.is[ADD_CONSTANT], self.second, constant);
  subtracts = self.is[SUBTRACT];
  sum = adder:addWrapping(self.first, circuit:masked(Xor, operand, subtracts), subtracts);
  both = circuit:bitwise(And, self.first, self.second);
  either = circuit:bitwise(Xor, self.first, self.second);
  halved = circuit:widen(drop(self.first, 1), WORD);
  results = [sum, sum, sum, both, either, halved, constant, self.memory.data];
  return circuit:select(slice(self.operation, 0, 3), results);
};

Processor.buildSequencer = function (self) {
  circuit = self.circuit;
  jumps = circuit:any([
    self.is[JUMP],
    circuit:and(self.is[JUMP_IF_ZERO], circuit:gate(Nor, self.first)),
    circuit:and(self.is[JUMP_IF_NEGATIVE], self.first[WORD - 1])
  ]);
  zero = circuit:widen([], ADDRESS_BITS);
  step = circuit:not(self.is[HALT]);
  following = RippleAdder:create(circuit):addWrapping(self.counter, zero, step);
  return circuit:choose(self.reset, circuit:choose(jumps, following, self.constant), zero);
};

Processor.fill = function (self, port, words) {
  times(length(words), function (i) { port.words[i] = words[i]; });
  self.circuit.simulator:wake(port);
};

Processor.setReset = function (self, level) {
  self.circuit:set([self.reset], level);
  self.circuit.simulator:settle();
};

// Runs a program until it halts or reaches the limit, and returns the number of cycles.
Processor.execute = function (self, program, data, limit) {
  self:fill(self.code, program);
  self:fill(self.memory, data);
  self:setReset(1);
  self.circuit:tick();
  self:setReset(0);
  for (cycles = 1; cycles < limit && !self.is[HALT]:isHigh(); cycles = cycles + 1) {
    self.circuit:tick();
  }
  return cycles;
};

// Programs. Each finds its input at the start of memory, and leaves its answer in the first word.

Assembler = new();

// The first pass finds the labels and the second uses them.
Assembler.assemble = function (class, write) {
  self = new(class);
  self.labels = new();
  times(2, function (pass) {
    self.words = [];
    write(self);
  });
  return self.words;
};

Assembler.emit = function (self, operation, first, second, constant) {
  push(self.words, operation | first << 4 | second << 7 | constant << 10);
  return self;
};

Assembler.label = function (self, name) {
  self.labels[name] = length(self.words);
  return self;
};

Assembler.apply = function (self, operation, first, second) {
  return self:emit(operation, first, second, 0);
};

Assembler.set = function (self, first, constant) { return self:emit(SET, first, 0, constant); };
Assembler.increment = function (self, first) { return self:emit(ADD_CONSTANT, first, 0, 1); };
Assembler.copy = function (self, to, from) { return self:set(to, 0):apply(ADD, to, from); };
Assembler.fetch = function (self, to, address) { return self:set(7, address):apply(LOAD, to, 7); };

Assembler.answer = function (self, from) {
  self:set(7, 0):apply(STORE, from, 7):apply(HALT, 0, 0);
};

Assembler.branch = function (self, operation, first, name) {
  if (!has(self.labels, name)) { return self:emit(operation, first, 0, 0); }
  return self:emit(operation, first, 0, self.labels[name]);
};

GCD = Assembler:assemble(function (code) {
  code:fetch(0, 0):fetch(1, 1);
  code:label("loop"):branch(JUMP_IF_ZERO, 1, "done");
  code:apply(SUBTRACT, 0, 1):branch(JUMP_IF_NEGATIVE, 0, "swap"):branch(JUMP, 0, "loop");
  code:label("swap"):apply(ADD, 0, 1):apply(XOR, 0, 1):apply(XOR, 1, 0):apply(XOR, 0, 1);
  code:branch(JUMP, 0, "loop");
  code:label("done"):answer(0);
});

PRODUCT = Assembler:assemble(function (code) {
  code:fetch(0, 0):fetch(1, 1):set(2, 0);
  code:label("loop"):set(3, 1):apply(AND, 3, 1):branch(JUMP_IF_ZERO, 3, "even"):apply(ADD, 2, 0);
  code:label("even"):apply(ADD, 0, 0):apply(HALVE, 1, 0):branch(JUMP_IF_ZERO, 1, "done");
  code:branch(JUMP, 0, "loop");
  code:label("done"):answer(2);
});

// Replaces each of the first eight words by the largest so far.
MAXIMUM = Assembler:assemble(function (code) {
  code:set(0, 0):set(4, 0);
  code:label("loop"):apply(LOAD, 5, 4):copy(6, 5):apply(SUBTRACT, 6, 0);
  code:branch(JUMP_IF_NEGATIVE, 6, "smaller"):copy(0, 5);
  code:label("smaller"):apply(STORE, 0, 4):increment(4);
  code:set(6, 7):apply(SUBTRACT, 6, 4):branch(JUMP_IF_NEGATIVE, 6, "done"):branch(JUMP, 0, "loop");
  code:label("done"):answer(0);
});

PROGRAMS = [GCD, PRODUCT, MAXIMUM];

function answerOf(adderKind, program, data) {
  processor = Processor:create(adderKind);
  processor:execute(program, data, 1000);
  return processor.memory.words[0];
}

// The workload

Random = new();
Random.create = function (class, seed) {
  self = new(class);
  self.seed = seed;
  return self;
};

Random.below = function (self, limit) {
  self.seed = (self.seed * 1599 + 1598) % 1048573;
  return self.seed % limit;
};

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

// Feeds random operands to a circuit, and compares its output with the right answer.
TestBench = new();
TestBench.create = function (class, adderKind) {
  self = new(class);
  self.circuit = Circuit:create();
  self.a = newBus(self.width);
  self.b = newBus(self.width);
  self.output = self:build(adderKind:create(self.circuit));
  self.toggles = ToggleCounter:on(self.output);
  return self;
};

TestBench.check = function (self, a, b) {
  self.circuit:set(self.a, a);
  self.circuit:set(self.b, b);
  delay = self.circuit.simulator:settle();
  if (readBus(self.output) != self:expected(a, b)) {
    println("error: a wrong output for " + a + " and " + b);
    exit(1);
  }
  return delay;
};

TestBench.test = function (self, random, count) {
  checksum = self.circuit.gateCount;
  times(count, function (i) {
    delay = self:check(random:below(1 << self.width), random:below(1 << self.width));
    checksum = mix(checksum, delay);
  });
  return mix(checksum, self.toggles.count);
};

SumBench = new(TestBench);
SumBench.width = 16;
SumBench.build = function (self, adder) { return adder:add(self.a, self.b, self.circuit.low); };
SumBench.expected = function (self, a, b) { return a + b; };

ProductBench = new(TestBench);
ProductBench.width = 8;
ProductBench.build = function (self, adder) { return adder:multiply(self.a, self.b); };
ProductBench.expected = function (self, a, b) { return a * b; };

function runPrograms(adderKind, random, cycles) {
  processor = Processor:create(adderKind);
  circuit = processor.circuit;
  checksum = circuit.gateCount;
  Sampler:on(circuit.clock, processor.first, function (word) { checksum = mix(checksum, word); });
  for (job = 0; cycles > 0; job = job + 1) {
    data = tabulate(8, function (i) { return 50 + random:below(200); });
    cycles = cycles - processor:execute(PROGRAMS[job % length(PROGRAMS)], data, cycles);
    checksum = fold(slice(processor.memory.words, 0, 8), checksum, mix);
  }
  return mix(mix(checksum, circuit.simulator.now), circuit.simulator.changeCount);
}

function run(size, seed) {
  random = Random:create(seed);
  checksum = seed;
  each(ADDERS, function (kind) {
    checksum = mix(checksum, SumBench:create(kind):test(random, 1 + size / 6));
    checksum = mix(checksum, ProductBench:create(kind):test(random, 1 + size / 24));
  });
  each(ADDERS, function (kind) {
    checksum = mix(checksum, runPrograms(kind, random, 1 + size / 3));
  });
  return checksum;
}

// The number that the command line gives at this index, if it gives one.
function wordOr(index, fallback) {
  words = arguments();
  if (index >= length(words) || isNull(toNumber(words[index]))) {
    return fallback;
  }
  return toNumber(words[index]);
}

function main() {
  size = wordOr(0, 270);
  rounds = wordOr(1, 20);
  checksum = 1;
  for (round = 0; round < rounds; round = round + 1) {
    start = nanoTime();
    checksum = mix(checksum, run(size, checksum));
    elapsed = nanoTime() - start;
    println("round " + elapsed / 1000);
  }
  println("gcd of 1071 and 462: " + answerOf(PrefixAdder, GCD, [1071, 462]));
  println("123 times 45: " + answerOf(CarrySelectAdder, PRODUCT, [123, 45]));
  println("result " + checksum);
}
