// An event-driven simulator of digital logic. It builds three kinds of adder, a multiplier and a
// 16-bit processor out of gates, tests the arithmetic, and runs programs on the processor. The
// size is about the number of clock cycles in a round.

"use strict";

const tabulate = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const zip = (first, second, combine) => first.map((item, i) => combine(item, second[i]));

// Combines the items pairwise, as a balanced tree.
function foldTree(items, combine) {
  if (items.length === 1) return items[0];
  const half = items.length >> 1;
  return combine(foldTree(items.slice(0, half), combine), foldTree(items.slice(half), combine));
}

// A binary heap.
class Heap {
  constructor(isBefore) {
    this.items = [];
    this.isBefore = isBefore;
  }

  isEmpty() { return this.items.length === 0; }

  add(item) {
    const { items } = this;
    let hole = items.length;
    items.push(item);
    while (hole > 0 && this.isBefore(item, items[(hole - 1) >> 1])) {
      items[hole] = items[(hole - 1) >> 1];
      hole = (hole - 1) >> 1;
    }
    items[hole] = item;
  }

  removeFirst() {
    const { items } = this;
    const first = items[0];
    const last = items.pop();
    if (this.isEmpty()) return first;
    let hole = 0;
    for (let child = 1; child < items.length; child = 2 * hole + 1) {
      if (child + 1 < items.length && this.isBefore(items[child + 1], items[child])) child++;
      if (!this.isBefore(items[child], last)) break;
      items[hole] = items[child];
      hole = child;
    }
    items[hole] = last;
    return first;
  }
}

// The simulator

// The changes that are due at one time.
class Moment {
  constructor(time) {
    this.time = time;
    this.changes = [];
  }
}

class Change {
  constructor(wire, level) {
    this.wire = wire;
    this.level = level;
  }

  happen(simulator) { this.wire.become(this.level, simulator); }
}

// No delay is as long as this, so a ring of this size finds the moment of a given time.
const HORIZON = 16;

class Simulator {
  constructor() {
    this.now = 0;
    this.agenda = new Heap((a, b) => a.time < b.time);
    this.upcoming = new Array(HORIZON).fill(null);
    this.awake = [];
    this.changeCount = 0;
  }

  momentAt(time) {
    let moment = this.upcoming[time % HORIZON];
    if (moment === null) {
      moment = new Moment(time);
      this.upcoming[time % HORIZON] = moment;
      this.agenda.add(moment);
    }
    return moment;
  }

  drive(wire, level, delay) {
    if (wire.promised === level) return;
    wire.promised = level;
    this.momentAt(this.now + delay).changes.push(new Change(wire, level));
  }

  driveBus(bus, number, delay) {
    bus.forEach((wire, i) => this.drive(wire, number >> i & 1, delay));
  }

  wake(component) {
    if (component.isAwake) return;
    component.isAwake = true;
    this.awake.push(component);
  }

  updateAwake() {
    const components = this.awake;
    this.awake = [];
    for (const component of components) {
      component.isAwake = false;
      component.update(this);
    }
  }

  // Runs until nothing changes any more, and returns how long that took.
  settle() {
    const start = this.now;
    this.updateAwake();
    while (!this.agenda.isEmpty()) {
      const moment = this.agenda.removeFirst();
      this.now = moment.time;
      this.upcoming[moment.time % HORIZON] = null;
      this.changeCount += moment.changes.length;
      moment.changes.forEach((change) => change.happen(this));
      this.updateAwake();
    }
    return this.now - start;
  }
}

class Wire {
  constructor(level) {
    this.level = level;
    this.promised = level;
    this.listeners = [];
  }

  isHigh() { return this.level === 1; }

  become(level, simulator) {
    this.level = level;
    this.listeners.forEach((listener) => listener.notice(this, simulator));
  }
}

// A bus is an array of wires, the lowest bit first.
const newBus = (width) => tabulate(width, () => new Wire(0));
const readBus = (bus) => bus.reduce((number, wire, i) => number | wire.level << i, 0);

// Components

class Component {
  constructor(inputs) {
    this.inputs = inputs;
    this.isAwake = false;
    inputs.forEach((wire) => wire.listeners.push(this));
  }

  notice(wire, simulator) { simulator.wake(this); }
}

class Gate extends Component {
  constructor(output, inputs) {
    super(inputs);
    this.output = output;
  }

  get delay() { return 2; }
  input(index) { return this.inputs[index].level; }
  update(simulator) { simulator.drive(this.output, this.compute(), this.delay); }
}

class Repeater extends Gate {
  get delay() { return 1; }
  compute() { return this.input(0); }
}

class Not extends Repeater {
  compute() { return 1 - this.input(0); }
}

class And extends Gate {
  compute() { return this.input(0) & this.input(1); }
}

class Or extends Gate {
  compute() { return this.input(0) | this.input(1); }
}

class Nand extends And {
  get delay() { return 1; }
  compute() { return 1 - super.compute(); }
}

class Xor extends Gate {
  get delay() { return 3; }
  compute() { return this.input(0) ^ this.input(1); }
}

// Any number of inputs.
class Nor extends Gate {
  compute() { return 1 - this.inputs.reduce((level, wire) => level | wire.level, 0); }
}

// The first input chooses between the other two.
class Multiplexer extends Gate {
  compute() { return this.input(1 + this.input(0)); }
}

// A component that acts when its one input, the clock, rises.
class Clocked extends Component {
  notice(wire, simulator) {
    if (wire.isHigh()) simulator.wake(this);
  }
}

class FlipFlop extends Clocked {
  constructor(clock, data, output) {
    super([clock]);
    this.data = data;
    this.output = output;
  }

  update(simulator) { simulator.drive(this.output, this.data.level, 2); }
}

class ReadPort extends Component {
  constructor(words, address, width) {
    super(address);
    this.words = words;
    this.data = newBus(width);
  }

  update(simulator) { simulator.driveBus(this.data, this.words[readBus(this.inputs)], 6); }
}

class WritePort extends Clocked {
  constructor(reader, clock, enable, data) {
    super([clock]);
    this.reader = reader;
    this.enable = enable;
    this.data = data;
  }

  update(simulator) {
    if (!this.enable.isHigh()) return;
    this.reader.words[readBus(this.reader.inputs)] = readBus(this.data);
    simulator.wake(this.reader);
  }
}

// Counts how often its wires change, glitches included.
class ToggleCounter extends Component {
  constructor(bus) {
    super(bus);
    this.count = 0;
  }

  notice(wire, simulator) { this.count++; }
}

// Gives the value of a bus to a function at each rise of the clock.
class Sampler extends Clocked {
  constructor(clock, bus, report) {
    super([clock]);
    this.bus = bus;
    this.report = report;
  }

  update(simulator) { this.report(readBus(this.bus)); }
}

// Building. Each method adds gates and returns the wire or the bus that they drive.

class Circuit {
  constructor() {
    this.simulator = new Simulator();
    this.low = new Wire(0);
    this.high = new Wire(1);
    this.clock = new Wire(0);
    this.gateCount = 0;
  }

  place(Kind, output, inputs) {
    this.gateCount++;
    this.simulator.wake(new Kind(output, inputs));
    return output;
  }

  gate(kind, inputs) { return this.place(kind, new Wire(0), inputs); }
  not(a) { return this.gate(Not, [a]); }
  and(a, b) { return this.gate(And, [a, b]); }
  or(a, b) { return this.gate(Or, [a, b]); }
  xor(a, b) { return this.gate(Xor, [a, b]); }
  nand(a, b) { return this.gate(Nand, [a, b]); }
  any(wires) { return foldTree(wires, (a, b) => this.or(a, b)); }
  bitwise(kind, first, second) { return zip(first, second, (a, b) => this.gate(kind, [a, b])); }
  masked(kind, bus, mask) { return bus.map((wire) => this.gate(kind, [wire, mask])); }
  widen(bus, width) { return bus.concat(new Array(width - bus.length).fill(this.low)); }
  connect(source, target) { source.forEach((from, i) => this.place(Repeater, target[i], [from])); }

  choose(selector, whenLow, whenHigh) {
    return zip(whenLow, whenHigh, (a, b) => this.gate(Multiplexer, [selector, a, b]));
  }

  select(address, buses) {
    for (const selector of address) {
      buses = tabulate(
        buses.length / 2, (i) => this.choose(selector, buses[2 * i], buses[2 * i + 1]));
    }
    return buses[0];
  }

  // One wire for each value of the address.
  decode(address, enable) {
    return address.reduce((lines, wire) => (
      this.masked(And, lines, this.not(wire)).concat(this.masked(And, lines, wire))), [enable]);
  }

  register(data, enable) {
    const stored = newBus(data.length);
    const next = this.choose(enable, stored, data);
    stored.forEach((output, i) => new FlipFlop(this.clock, next[i], output));
    return stored;
  }

  set(bus, number) { this.simulator.driveBus(bus, number, 1); }

  tick() {
    this.set([this.clock], 1);
    this.simulator.settle();
    this.set([this.clock], 0);
    this.simulator.settle();
  }
}

// Adders. Each builds a bus one wire wider than its operands.

class Adder {
  constructor(circuit) {
    this.circuit = circuit;
  }

  addWrapping(a, b, carry) { return this.add(a, b, carry).slice(0, a.length); }

  multiply(a, b) {
    const { circuit } = this;
    const product = [];
    let partial = circuit.widen([], a.length);
    for (const wire of b) {
      const sum = this.add(partial, circuit.masked(And, a, wire), circuit.low);
      product.push(sum[0]);
      partial = sum.slice(1);
    }
    return product.concat(partial);
  }
}

class RippleAdder extends Adder {
  add(a, b, carry) {
    const { circuit } = this;
    const sum = zip(a, b, (x, y) => {
      const half = circuit.xor(x, y);
      const digit = circuit.xor(half, carry);
      carry = circuit.nand(circuit.nand(x, y), circuit.nand(half, carry));
      return digit;
    });
    return [...sum, carry];
  }
}

const BLOCK = 4;

// Adds each block for both carries, and chooses when the real one arrives.
class CarrySelectAdder extends RippleAdder {
  add(a, b, carry) {
    const { circuit } = this;
    const sum = [];
    for (let from = 0; from < a.length; from += BLOCK) {
      const x = a.slice(from, from + BLOCK);
      const y = b.slice(from, from + BLOCK);
      const without = super.add(x, y, circuit.low);
      const block = circuit.choose(carry, without, super.add(x, y, circuit.high));
      carry = block.pop();
      sum.push(...block);
    }
    return [...sum, carry];
  }
}

// Finds all the carries in a logarithmic number of steps, after Kogge and Stone.
class PrefixAdder extends Adder {
  add(a, b, carry) {
    const { circuit } = this;
    const halves = circuit.bitwise(Xor, a, b);
    const carries = [carry, ...circuit.bitwise(And, a, b)];
    const passes = [circuit.low, ...halves];
    for (let span = 1; span < carries.length; span *= 2) {
      for (let i = carries.length - 1; i >= span; i--) {
        carries[i] = circuit.or(carries[i], circuit.and(passes[i], carries[i - span]));
        passes[i] = circuit.and(passes[i], passes[i - span]);
      }
    }
    return [...circuit.bitwise(Xor, halves, carries), carries[a.length]];
  }
}

const ADDERS = [RippleAdder, CarrySelectAdder, PrefixAdder];

// The processor. An instruction has an operation, two registers and a constant, of 4, 3, 3 and 6
// bits. The operations below STORE write the first register.

const WORD = 16;
const ADDRESS_BITS = 6;
const MEMORY_WORDS = 64;
const ADD = 0;
const SUBTRACT = 1;
const ADD_CONSTANT = 2;
const AND = 3;
const XOR = 4;
const HALVE = 5;
const SET = 6;
const LOAD = 7;
const STORE = 8;
const JUMP = 9;
const JUMP_IF_ZERO = 10;
const JUMP_IF_NEGATIVE = 11;
const HALT = 12;

class Processor {
  constructor(AdderKind) {
    const circuit = new Circuit();
    this.circuit = circuit;
    this.reset = new Wire(0);
    const nextCounter = newBus(ADDRESS_BITS);
    this.counter = circuit.register(nextCounter, circuit.high);
    this.code = new ReadPort(new Array(MEMORY_WORDS).fill(0), this.counter, WORD);
    this.decodeInstruction(this.code.data);
    const result = newBus(WORD);
    this.buildRegisters(result);
    this.buildMemory();
    circuit.connect(this.buildArithmetic(new AdderKind(circuit)), result);
    circuit.connect(this.buildSequencer(), nextCounter);
  }

  decodeInstruction(instruction) {
    this.operation = instruction.slice(0, 4);
    this.firstName = instruction.slice(4, 7);
    this.secondName = instruction.slice(7, 10);
    this.constant = instruction.slice(10);
    this.is = this.circuit.decode(this.operation, this.circuit.not(this.reset));
  }

  buildRegisters(result) {
    const { circuit } = this;
    const writes = circuit.gate(Nor, [this.operation[3], this.reset]);
    const registers = circuit.decode(this.firstName, writes)
      .map((enable) => circuit.register(result, enable));
    this.first = circuit.select(this.firstName, registers);
    this.second = circuit.select(this.secondName, registers);
  }

  buildMemory() {
    const address = this.second.slice(0, ADDRESS_BITS);
    this.memory = new ReadPort(new Array(MEMORY_WORDS).fill(0), address, WORD);
    new WritePort(this.memory, this.circuit.clock, this.is[STORE], this.first);
  }

  buildArithmetic(adder) {
    const { circuit } = this;
    const constant = circuit.widen(this.constant, WORD);
    const operand = circuit.choose(this.is[ADD_CONSTANT], this.second, constant);
    const subtracts = this.is[SUBTRACT];
    const sum = adder.addWrapping(this.first, circuit.masked(Xor, operand, subtracts), subtracts);
    const both = circuit.bitwise(And, this.first, this.second);
    const either = circuit.bitwise(Xor, this.first, this.second);
    const halved = circuit.widen(this.first.slice(1), WORD);
    const results = [sum, sum, sum, both, either, halved, constant, this.memory.data];
    return circuit.select(this.operation.slice(0, 3), results);
  }

  buildSequencer() {
    const { circuit } = this;
    const jumps = circuit.any([
      this.is[JUMP],
      circuit.and(this.is[JUMP_IF_ZERO], circuit.gate(Nor, this.first)),
      circuit.and(this.is[JUMP_IF_NEGATIVE], this.first[WORD - 1]),
    ]);
    const zero = circuit.widen([], ADDRESS_BITS);
    const step = circuit.not(this.is[HALT]);
    const following = new RippleAdder(circuit).addWrapping(this.counter, zero, step);
    return circuit.choose(this.reset, circuit.choose(jumps, following, this.constant), zero);
  }

  fill(port, words) {
    words.forEach((word, i) => { port.words[i] = word; });
    this.circuit.simulator.wake(port);
  }

  setReset(level) {
    this.circuit.set([this.reset], level);
    this.circuit.simulator.settle();
  }

  // Runs a program until it halts or reaches the limit, and returns the number of cycles.
  execute(program, data, limit) {
    this.fill(this.code, program);
    this.fill(this.memory, data);
    this.setReset(1);
    this.circuit.tick();
    this.setReset(0);
    let cycles = 1;
    for (; cycles < limit && !this.is[HALT].isHigh(); cycles++) this.circuit.tick();
    return cycles;
  }
}

// Programs. Each finds its input at the start of memory, and leaves its answer in the first word.

class Assembler {
  constructor() {
    this.labels = new Map();
  }

  // The first pass finds the labels and the second uses them.
  static assemble(write) {
    const assembler = new Assembler();
    for (let pass = 0; pass < 2; pass++) {
      assembler.words = [];
      write(assembler);
    }
    return assembler.words;
  }

  emit(operation, first, second, constant) {
    this.words.push(operation | first << 4 | second << 7 | constant << 10);
    return this;
  }

  label(name) {
    this.labels.set(name, this.words.length);
    return this;
  }

  apply(operation, first, second) { return this.emit(operation, first, second, 0); }
  set(first, constant) { return this.emit(SET, first, 0, constant); }
  increment(first) { return this.emit(ADD_CONSTANT, first, 0, 1); }
  copy(to, from) { return this.set(to, 0).apply(ADD, to, from); }
  fetch(to, address) { return this.set(7, address).apply(LOAD, to, 7); }
  answer(from) { this.set(7, 0).apply(STORE, from, 7).apply(HALT, 0, 0); }

  branch(operation, first, name) {
    return this.emit(operation, first, 0, this.labels.get(name) || 0);
  }
}

const GCD = Assembler.assemble((code) => {
  code.fetch(0, 0).fetch(1, 1);
  code.label("loop").branch(JUMP_IF_ZERO, 1, "done");
  code.apply(SUBTRACT, 0, 1).branch(JUMP_IF_NEGATIVE, 0, "swap").branch(JUMP, 0, "loop");
  code.label("swap").apply(ADD, 0, 1).apply(XOR, 0, 1).apply(XOR, 1, 0).apply(XOR, 0, 1);
  code.branch(JUMP, 0, "loop");
  code.label("done").answer(0);
});

const PRODUCT = Assembler.assemble((code) => {
  code.fetch(0, 0).fetch(1, 1).set(2, 0);
  code.label("loop").set(3, 1).apply(AND, 3, 1).branch(JUMP_IF_ZERO, 3, "even").apply(ADD, 2, 0);
  code.label("even").apply(ADD, 0, 0).apply(HALVE, 1, 0).branch(JUMP_IF_ZERO, 1, "done");
  code.branch(JUMP, 0, "loop");
  code.label("done").answer(2);
});

// Replaces each of the first eight words by the largest so far.
const MAXIMUM = Assembler.assemble((code) => {
  code.set(0, 0).set(4, 0);
  code.label("loop").apply(LOAD, 5, 4).copy(6, 5).apply(SUBTRACT, 6, 0);
  code.branch(JUMP_IF_NEGATIVE, 6, "smaller").copy(0, 5);
  code.label("smaller").apply(STORE, 0, 4).increment(4);
  code.set(6, 7).apply(SUBTRACT, 6, 4).branch(JUMP_IF_NEGATIVE, 6, "done").branch(JUMP, 0, "loop");
  code.label("done").answer(0);
});

const PROGRAMS = [GCD, PRODUCT, MAXIMUM];

function answerOf(adderKind, program, data) {
  const processor = new Processor(adderKind);
  processor.execute(program, data, 1000);
  return processor.memory.words[0];
}

// The workload

class Random {
  constructor(seed) {
    this.seed = seed;
  }

  below(limit) {
    this.seed = (this.seed * 1599 + 1598) % 1048573;
    return this.seed % limit;
  }
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

// Feeds random operands to a circuit, and compares its output with the right answer.
class TestBench {
  constructor(AdderKind) {
    this.circuit = new Circuit();
    this.a = newBus(this.width);
    this.b = newBus(this.width);
    this.output = this.build(new AdderKind(this.circuit));
    this.toggles = new ToggleCounter(this.output);
  }

  check(a, b) {
    this.circuit.set(this.a, a);
    this.circuit.set(this.b, b);
    const delay = this.circuit.simulator.settle();
    if (readBus(this.output) !== this.expected(a, b)) {
      throw new Error(`a wrong output for ${a} and ${b}`);
    }
    return delay;
  }

  test(random, count) {
    let checksum = this.circuit.gateCount;
    for (let i = 0; i < count; i++) {
      const delay = this.check(random.below(1 << this.width), random.below(1 << this.width));
      checksum = mix(checksum, delay);
    }
    return mix(checksum, this.toggles.count);
  }
}

class SumBench extends TestBench {
  get width() { return 16; }
  build(adder) { return adder.add(this.a, this.b, this.circuit.low); }
  expected(a, b) { return a + b; }
}

class ProductBench extends TestBench {
  get width() { return 8; }
  build(adder) { return adder.multiply(this.a, this.b); }
  expected(a, b) { return a * b; }
}

function runPrograms(adderKind, random, cycles) {
  const processor = new Processor(adderKind);
  const { circuit } = processor;
  let checksum = circuit.gateCount;
  new Sampler(circuit.clock, processor.first, (word) => { checksum = mix(checksum, word); });
  for (let job = 0; cycles > 0; job++) {
    const data = tabulate(8, () => 50 + random.below(200));
    cycles -= processor.execute(PROGRAMS[job % PROGRAMS.length], data, cycles);
    checksum = processor.memory.words.slice(0, 8).reduce(mix, checksum);
  }
  return mix(mix(checksum, circuit.simulator.now), circuit.simulator.changeCount);
}

function run(size, seed) {
  const random = new Random(seed);
  let checksum = seed;
  for (const kind of ADDERS) {
    checksum = mix(checksum, new SumBench(kind).test(random, 1 + Math.floor(size / 6)));
    checksum = mix(checksum, new ProductBench(kind).test(random, 1 + Math.floor(size / 24)));
  }
  for (const kind of ADDERS) {
    checksum = mix(checksum, runPrograms(kind, random, 1 + Math.floor(size / 3)));
  }
  return checksum;
}

function main() {
  const size = Number(process.argv[2]) || 270;
  const rounds = Number(process.argv[3]) || 20;
  let checksum = 1;
  for (let round = 0; round < rounds; round++) {
    const start = process.hrtime.bigint();
    checksum = mix(checksum, run(size, checksum));
    const elapsed = process.hrtime.bigint() - start;
    console.log("round " + elapsed / 1000n);
  }
  console.log("gcd of 1071 and 462: " + answerOf(PrefixAdder, GCD, [1071, 462]));
  console.log("123 times 45: " + answerOf(CarrySelectAdder, PRODUCT, [123, 45]));
  console.log("result " + checksum);
}

main();
