// A relational query engine. It parses SQL, plans it with indexes and filters pushed down, and
// pulls rows through a tree of operators. The tables stay alive throughout, so every collection
// meets a large heap. The size is the number of customers.

"use strict";

const NO_ROWS = [];

// A map from a key to the rows that have it.
class MultiMap {
  constructor() {
    this.buckets = new Map();
  }

  add(key, row) {
    const bucket = this.buckets.get(key);
    if (bucket) bucket.push(row);
    else this.buckets.set(key, [row]);
  }

  get(key) { return this.buckets.get(key) || NO_ROWS; }
  keyCount() { return this.buckets.size; }
}

function compareValues(a, b) {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

// Tables

class Table {
  constructor(name, columns, indexed) {
    this.name = name;
    this.columns = columns;
    this.rows = [];
    this.indexes = indexed.map((column) => (
      { column, position: columns.indexOf(column), entries: new MultiMap() }));
  }

  insert(row) {
    this.rows.push(row);
    this.indexes.forEach((index) => index.entries.add(row[index.position], row));
  }

  indexOn(column) { return this.indexes.find((index) => index.column === column); }
}

// Expressions

class Expression {
  constructor(operands) {
    this.operands = operands;
  }

  bind(columns) {
    this.operands.forEach((operand) => operand.bind(columns));
    return this;
  }

  needsOnly(columns) { return this.operands.every((operand) => operand.needsOnly(columns)); }
  conjuncts() { return [this]; }
  isAggregate() { return false; }
  accumulator() { return new First(); }

  // The lowest and highest value that this condition allows a column, or null if it does not say.
  boundsOf(column) { return null; }
  isColumn(column) { return false; }
}

class Literal extends Expression {
  constructor(value) {
    super([]);
    this.value = value;
  }

  evaluate(row) { return this.value; }
}

class Column extends Expression {
  constructor(name) {
    super([]);
    this.name = name;
    this.position = -1;
  }

  bind(columns) {
    this.position = columns.indexOf(this.name);
    if (this.position < 0) throw new Error(`no column ${this.name}`);
    return this;
  }

  needsOnly(columns) { return columns.includes(this.name); }
  isColumn(column) { return this.name === column; }
  evaluate(row) { return row[this.position]; }
}

class Binary extends Expression {
  evaluate(row) {
    return this.apply(this.operands[0].evaluate(row), this.operands[1].evaluate(row));
  }
}

class Add extends Binary {
  apply(a, b) { return a + b; }
}

class Subtract extends Binary {
  apply(a, b) { return a - b; }
}

class Multiply extends Binary {
  apply(a, b) { return a * b; }
}

class Divide extends Binary {
  apply(a, b) { return Math.trunc(a / b); }
}

class Less extends Binary {
  apply(a, b) { return compareValues(a, b) < 0; }
}

class Greater extends Binary {
  apply(a, b) { return compareValues(a, b) > 0; }
}

class Equal extends Binary {
  apply(a, b) { return a === b; }

  boundsOf(column) {
    if (!this.operands[0].isColumn(column) || !this.operands[1].needsOnly([])) return null;
    const value = this.operands[1].evaluate([]);
    return [value, value];
  }
}

class Contains extends Binary {
  apply(text, part) { return text.includes(part); }
}

class And extends Expression {
  evaluate(row) { return this.operands[0].evaluate(row) && this.operands[1].evaluate(row); }
  conjuncts() { return this.operands[0].conjuncts().concat(this.operands[1].conjuncts()); }
}

class Or extends Expression {
  evaluate(row) { return this.operands[0].evaluate(row) || this.operands[1].evaluate(row); }
}

class Not extends Expression {
  evaluate(row) { return !this.operands[0].evaluate(row); }
}

class Between extends Expression {
  evaluate(row) {
    const value = this.operands[0].evaluate(row);
    return value >= this.operands[1].evaluate(row) && value <= this.operands[2].evaluate(row);
  }

  boundsOf(column) {
    const limits = this.operands.slice(1);
    if (!this.operands[0].isColumn(column)) return null;
    if (!limits.every((limit) => limit.needsOnly([]))) return null;
    return limits.map((limit) => limit.evaluate([]));
  }
}

class OneOf extends Expression {
  constructor(operand, choices) {
    super([operand]);
    this.choices = choices;
  }

  evaluate(row) { return this.choices.includes(this.operands[0].evaluate(row)); }
}

class Aggregate extends Expression {
  constructor(kind, operand) {
    super([operand]);
    this.kind = kind;
  }

  isAggregate() { return true; }
  accumulator() { return new this.kind(); }
  evaluate(row) { return this.operands[0].evaluate(row); }
}

// Accumulators

class Accumulator {
  constructor() {
    this.count = 0;
    this.value = 0;
  }

  add(value) {
    this.value = this.count === 0 ? value : this.merge(value);
    this.count++;
  }

  merge(value) { return this.value; }
  result() { return this.value; }
}

class First extends Accumulator {}

class Count extends Accumulator {
  result() { return this.count; }
}

class Sum extends Accumulator {
  merge(value) { return this.value + value; }
}

class Average extends Sum {
  result() { return Math.trunc(this.value / this.count); }
}

class Minimum extends Accumulator {
  merge(value) { return compareValues(value, this.value) < 0 ? value : this.value; }
}

class Maximum extends Accumulator {
  merge(value) { return compareValues(value, this.value) > 0 ? value : this.value; }
}

// Operators. Each gives its next row, or null after the last.

class Operator {
  constructor(columns, estimate, inputs) {
    this.columns = columns;
    this.estimate = estimate;
    this.inputs = inputs;
  }

  open() { this.inputs.forEach((input) => input.open()); }

  drain(action) {
    this.open();
    for (let row = this.next(); row !== null; row = this.next()) action(row);
  }

  toArray() {
    const rows = [];
    this.drain((row) => rows.push(row));
    return rows;
  }

  explain() {
    return `${this.label()}(${this.inputs.map((input) => input.explain()).join(", ")})`;
  }
}

// An operator that reads its rows from an array.
class Cursor extends Operator {
  open() {
    this.rows = this.load();
    this.position = 0;
  }

  next() { return this.position === this.rows.length ? null : this.rows[this.position++]; }
}

class TableScan extends Cursor {
  constructor(table) {
    super(table.columns, table.rows.length, []);
    this.table = table;
  }

  label() { return `scan ${this.table.name}`; }
  load() { return this.table.rows; }
}

class IndexScan extends Cursor {
  constructor(table, index, low, high) {
    const estimate = Math.floor((high - low + 1) * table.rows.length / index.entries.keyCount());
    super(table.columns, estimate, []);
    this.index = index;
    this.low = low;
    this.high = high;
  }

  label() { return `seek ${this.index.column}`; }

  load() {
    const rows = [];
    for (let key = this.low; key <= this.high; key++) {
      this.index.entries.get(key).forEach((row) => rows.push(row));
    }
    return rows;
  }
}

class Filter extends Operator {
  constructor(input, condition) {
    super(input.columns, Math.floor(input.estimate / 2), [input]);
    this.condition = condition.bind(input.columns);
  }

  label() { return "filter"; }

  next() {
    while (true) {
      const row = this.inputs[0].next();
      if (row === null || this.condition.evaluate(row)) return row;
    }
  }
}

class Project extends Operator {
  constructor(input, names, outputs) {
    super(names, input.estimate, [input]);
    this.outputs = outputs.map((output) => output.bind(input.columns));
  }

  label() { return "project"; }

  next() {
    const row = this.inputs[0].next();
    return row === null ? null : this.outputs.map((output) => output.evaluate(row));
  }
}

class Join extends Operator {
  constructor(inputs, rightColumns, leftKey) {
    const left = inputs[0];
    super(left.columns.concat(rightColumns), left.estimate, inputs);
    this.leftKey = leftKey.bind(left.columns);
    this.leftRow = null;
    this.matches = NO_ROWS;
    this.position = 0;
  }

  open() {
    this.inputs[0].open();
    this.lookup = this.buildLookup();
  }

  next() {
    while (this.position === this.matches.length) {
      this.leftRow = this.inputs[0].next();
      if (this.leftRow === null) return null;
      this.matches = this.lookup.get(this.leftKey.evaluate(this.leftRow));
      this.position = 0;
    }
    return [...this.leftRow, ...this.matches[this.position++]];
  }
}

class IndexJoin extends Join {
  constructor(left, table, leftKey, index) {
    super([left], table.columns, leftKey);
    this.index = index;
  }

  label() { return `index join ${this.index.column}`; }
  buildLookup() { return this.index.entries; }
}

class HashJoin extends Join {
  constructor(left, right, leftKey, rightKey) {
    super([left, right], right.columns, leftKey);
    this.rightKey = rightKey.bind(right.columns);
  }

  label() { return `hash join ${this.rightKey.name}`; }

  buildLookup() {
    const lookup = new MultiMap();
    this.inputs[1].drain((row) => lookup.add(this.rightKey.evaluate(row), row));
    return lookup;
  }
}

class Group extends Cursor {
  constructor(input, names, outputs, groupKeys) {
    super(names, Math.floor(input.estimate / 10), [input]);
    this.outputs = outputs.map((output) => output.bind(input.columns));
    this.groupKeys = groupKeys.map((key) => key.bind(input.columns));
  }

  label() { return "group"; }

  keyOf(row) {
    if (this.groupKeys.length === 1) return this.groupKeys[0].evaluate(row);
    return this.groupKeys.map((key) => key.evaluate(row)).join("|");
  }

  load() {
    const groups = new Map();
    this.inputs[0].drain((row) => {
      const key = this.keyOf(row);
      let accumulators = groups.get(key);
      if (!accumulators) {
        accumulators = this.outputs.map((output) => output.accumulator());
        groups.set(key, accumulators);
      }
      for (let i = 0; i < accumulators.length; i++) {
        accumulators[i].add(this.outputs[i].evaluate(row));
      }
    });
    return [...groups.values()].map((group) => group.map((accumulator) => accumulator.result()));
  }
}

class Sort extends Cursor {
  constructor(input, orderings) {
    super(input.columns, input.estimate, [input]);
    orderings.forEach((ordering) => ordering.key.bind(input.columns));
    this.orderings = orderings;
  }

  label() { return "sort"; }

  compare(a, b) {
    for (const { key, direction } of this.orderings) {
      const order = compareValues(key.evaluate(a), key.evaluate(b));
      if (order !== 0) return order * direction;
    }
    return 0;
  }

  load() { return this.inputs[0].toArray().sort((a, b) => this.compare(a, b)); }
}

class Limit extends Operator {
  constructor(input, count) {
    super(input.columns, count, [input]);
    this.remaining = count;
  }

  label() { return "limit"; }

  next() {
    if (this.remaining === 0) return null;
    this.remaining--;
    return this.inputs[0].next();
  }
}

class Assign extends Operator {
  constructor(input, target, value) {
    super(input.columns, input.estimate, [input]);
    this.target = target.bind(input.columns);
    this.value = value.bind(input.columns);
  }

  label() { return `assign ${this.target.name}`; }

  next() {
    const row = this.inputs[0].next();
    if (row !== null) row[this.target.position] = this.value.evaluate(row);
    return row;
  }
}

// Planning. The planner holds the conditions that no operator checks yet.

class Planner {
  constructor(tables, condition) {
    this.tables = tables;
    this.pending = condition ? condition.conjuncts() : [];
  }

  withFilters(input) {
    const ready = this.pending.filter((test) => test.needsOnly(input.columns));
    this.pending = this.pending.filter((test) => !ready.includes(test));
    return ready.reduce((plan, test) => new Filter(plan, test), input);
  }

  access(name) {
    const table = this.tables.get(name);
    let best = new TableScan(table);
    let used = null;
    for (const index of table.indexes) {
      for (const test of this.pending) {
        const bounds = test.boundsOf(index.column);
        if (!bounds) continue;
        const scan = new IndexScan(table, index, bounds[0], bounds[1]);
        if (scan.estimate < best.estimate) {
          best = scan;
          used = test;
        }
      }
    }
    this.pending = this.pending.filter((test) => test !== used);
    return this.withFilters(best);
  }

  join(left, clause) {
    const table = this.tables.get(clause.table);
    const index = table.indexOn(clause.rightKey.name);
    if (index && left.estimate < table.rows.length) {
      return this.withFilters(new IndexJoin(left, table, clause.leftKey, index));
    }
    const right = this.access(clause.table);
    return this.withFilters(new HashJoin(left, right, clause.leftKey, clause.rightKey));
  }
}

class Select {
  plan(tables) {
    const planner = new Planner(tables, this.condition);
    let plan = this.joins.reduce(
      (left, clause) => planner.join(left, clause), planner.access(this.table));
    if (planner.pending.length > 0) throw new Error("a condition names an unknown column");
    if (this.outputs.some((output) => output.isAggregate())) {
      plan = new Group(plan, this.names, this.outputs, this.groupKeys);
    } else {
      plan = new Project(plan, this.names, this.outputs);
    }
    if (this.having) plan = new Filter(plan, this.having);
    if (this.orderings.length > 0) plan = new Sort(plan, this.orderings);
    if (this.limit !== null) plan = new Limit(plan, this.limit);
    return plan;
  }
}

class Update {
  plan(tables) {
    const rows = new Planner(tables, this.condition).access(this.table);
    return new Assign(rows, this.target, this.value);
  }
}

// Parsing

const isDigit = (code) => code >= 48 && code <= 57;
const isLetter = (code) => (code >= 97 && code <= 122) || code === 95;

function tokenize(source) {
  const tokens = [];
  let position = 0;
  const takeWhile = (test) => {
    const from = position;
    while (position < source.length && test(source.charCodeAt(position))) position++;
    return source.slice(from, position);
  };
  while (position < source.length) {
    const code = source.charCodeAt(position);
    if (isDigit(code)) {
      tokens.push({ kind: "number", text: takeWhile(isDigit) });
    } else if (isLetter(code)) {
      tokens.push({ kind: "word", text: takeWhile(isLetter) });
    } else {
      position++;
      if (code === 39) {
        tokens.push({ kind: "text", text: takeWhile((next) => next !== 39) });
        position++;
      } else if (code !== 32) {
        tokens.push({ kind: "symbol", text: String.fromCharCode(code) });
      }
    }
  }
  tokens.push({ kind: "end", text: "" });
  return tokens;
}

const AGGREGATES = new Map([
  ["count", Count], ["sum", Sum], ["avg", Average], ["min", Minimum], ["max", Maximum],
]);

// The binary operators, loosest first.
const LEVELS = [
  new Map([["or", Or]]),
  new Map([["and", And]]),
  new Map([["=", Equal], ["<", Less], [">", Greater], ["contains", Contains]]),
  new Map([["+", Add], ["-", Subtract]]),
  new Map([["*", Multiply], ["/", Divide]]),
];
const COMPARISON_LEVEL = 2;

class Parser {
  constructor(source) {
    this.tokens = tokenize(source);
    this.position = 0;
  }

  peek() { return this.tokens[this.position]; }
  take() { return this.tokens[this.position++]; }

  accept(text) {
    if (this.peek().kind === "text" || this.peek().text !== text) return false;
    this.take();
    return true;
  }

  expect(text) {
    if (!this.accept(text)) throw new Error(`expected ${text}, found ${this.peek().text}`);
  }

  list(parseItem) {
    const items = [parseItem()];
    while (this.accept(",")) items.push(parseItem());
    return items;
  }

  after(word) {
    this.expect(word);
    return this.expression(0);
  }

  optional(word) { return this.accept(word) ? this.expression(0) : null; }

  expression(level) {
    if (level === LEVELS.length) return this.primary();
    let left = this.expression(level + 1);
    while (LEVELS[level].has(this.peek().text)) {
      const Kind = LEVELS[level].get(this.take().text);
      left = new Kind([left, this.expression(level + 1)]);
    }
    return level === COMPARISON_LEVEL ? this.membership(left) : left;
  }

  membership(operand) {
    if (this.accept("between")) {
      const low = this.expression(COMPARISON_LEVEL + 1);
      this.expect("and");
      return new Between([operand, low, this.expression(COMPARISON_LEVEL + 1)]);
    }
    if (!this.accept("in")) return operand;
    this.expect("(");
    const choices = this.list(() => this.primary().value);
    this.expect(")");
    return new OneOf(operand, choices);
  }

  closedBy(word, expression) {
    this.expect(word);
    return expression;
  }

  primary() {
    if (this.accept("(")) return this.closedBy(")", this.expression(0));
    if (this.accept("not")) return new Not([this.expression(COMPARISON_LEVEL)]);
    const { kind, text } = this.take();
    if (kind === "number") return new Literal(Number(text));
    if (kind === "text") return new Literal(text);
    if (!AGGREGATES.has(text)) return new Column(text);
    return this.closedBy(")", new Aggregate(AGGREGATES.get(text), this.after("(")));
  }

  joinClause() {
    const table = this.take().text;
    this.expect("on");
    const leftKey = this.primary();
    this.expect("=");
    return { table, leftKey, rightKey: this.primary() };
  }

  ordering() { return { key: this.expression(0), direction: this.accept("desc") ? -1 : 1 }; }

  byList(word, parseItem) {
    if (!this.accept(word)) return [];
    this.expect("by");
    return this.list(parseItem);
  }

  select() {
    const query = new Select();
    query.names = [];
    query.outputs = this.list(() => {
      const output = this.expression(0);
      query.names.push(this.accept("as") ? this.take().text : output.name);
      return output;
    });
    this.expect("from");
    query.table = this.take().text;
    query.joins = [];
    while (this.accept("join")) query.joins.push(this.joinClause());
    query.condition = this.optional("where");
    query.groupKeys = this.byList("group", () => this.expression(0));
    query.having = this.optional("having");
    query.orderings = this.byList("order", () => this.ordering());
    query.limit = this.accept("limit") ? this.primary().value : null;
    return query;
  }

  update() {
    const query = new Update();
    query.table = this.take().text;
    this.expect("set");
    query.target = this.primary();
    query.value = this.after("=");
    query.condition = this.optional("where");
    return query;
  }

  statement() {
    if (this.accept("update")) return this.closedBy("", this.update());
    this.expect("select");
    return this.closedBy("", this.select());
  }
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

  pick(items) { return items[this.below(items.length)]; }

  range(limit, width) {
    const low = this.below(limit - width);
    return `between ${low} and ${low + width}`;
  }
}

const DAYS = 2000;
const REGIONS = ["north", "south", "east", "west", "coast", "islands", "highlands", "capital"];
const SEGMENTS = ["retail", "trade", "public", "export", "online"];
const STATUSES = ["open", "paid", "shipped", "returned"];
const MODES = ["air", "rail", "road", "sea", "post"];
const COLOURS = ["red", "green", "blue", "black", "white", "amber", "grey"];
const GOODS = ["bolt", "hinge", "valve", "cable", "lamp", "pump", "brush", "panel", "spring"];
const SYLLABLES = ["an", "bel", "cor", "da", "el", "fin", "gar", "hol", "is", "jun", "ka", "lor"];

const productCount = (size) => 20 + Math.floor(size / 10);

function createTables(size) {
  const random = new Random(1);
  const regions = new Table("regions", ["r_id", "r_name"], []);
  const products = new Table("products", ["p_id", "p_name", "p_kind", "p_price"], ["p_id"]);
  const customers = new Table(
    "customers", ["c_id", "c_name", "c_region", "c_segment", "c_balance"], ["c_id"]);
  const orders = new Table(
    "orders", ["o_id", "o_customer", "o_day", "o_status"], ["o_id", "o_customer", "o_day"]);
  const items = new Table(
    "items", ["i_order", "i_product", "i_quantity", "i_discount", "i_mode", "i_delay"],
    ["i_order", "i_product"]);
  REGIONS.forEach((region, id) => regions.insert([id, region]));
  for (let id = 0; id < productCount(size); id++) {
    const kind = random.pick(GOODS);
    products.insert([id, `${random.pick(COLOURS)} ${kind}`, kind, 100 + random.below(900)]);
  }
  for (let id = 0; id < size; id++) {
    const name = random.pick(SYLLABLES) + random.pick(SYLLABLES) + random.pick(SYLLABLES);
    const region = random.below(REGIONS.length);
    customers.insert([id, name, region, random.pick(SEGMENTS), random.below(10000)]);
  }
  for (let id = 0; id < 4 * size; id++) {
    orders.insert([id, random.below(size), random.below(DAYS), random.pick(STATUSES)]);
    for (let lines = 1 + random.below(7); lines > 0; lines--) {
      items.insert([
        id, random.below(productCount(size)), 1 + random.below(20), random.below(30),
        random.pick(MODES), random.below(40),
      ]);
    }
  }
  const all = [regions, products, customers, orders, items];
  return new Map(all.map((table) => [table.name, table]));
}

// Short statements that touch a few rows each.
function transactions(random, size) {
  const customer = random.below(size);
  return [
    `select o_id, o_day, o_status from orders where o_customer = ${customer}`
      + " order by o_day desc, o_id limit 3",
    "select p_name, i_quantity * p_price as cost from items join products on i_product = p_id"
      + ` where i_order = ${random.below(4 * size)}`,
    `update customers set c_balance = c_balance / 2 + ${random.below(5000)}`
      + ` where c_id = ${customer}`,
    `update orders set o_status = '${random.pick(STATUSES)}' where o_id = `
      + `${random.below(4 * size)} and not o_status = 'returned'`,
  ];
}

// Long statements that join, group and sort thousands of rows.
function reports(random, size) {
  return [
    "select i_mode, o_status, count(1) as lines, sum(i_quantity) as units, avg(i_delay) as delay"
      + ` from orders join items on o_id = i_order where o_day ${random.range(DAYS, 30)}`
      + " group by i_mode, o_status order by i_mode, o_status",
    "select r_name, sum(i_quantity * p_price * (100 - i_discount) / 100) as revenue from orders"
      + " join customers on o_customer = c_id join regions on c_region = r_id"
      + " join items on o_id = i_order join products on i_product = p_id"
      + ` where o_day ${random.range(DAYS, 40)} and c_segment in ('retail', 'online')`
      + " and p_price > 200 group by r_name order by revenue desc, r_name",
    "select c_id, c_name, count(1) as placed, max(o_day) as latest from customers"
      + ` join orders on c_id = o_customer where c_id ${random.range(size, Math.floor(size / 25))}`
      + " and (o_status = 'open' or c_balance < 5000) group by c_id having placed > 2"
      + " order by placed desc, c_name, c_id limit 25",
    `select c_name, c_balance, c_id from customers where c_segment = '${random.pick(SEGMENTS)}'`
      + ` and c_name contains '${random.pick(SYLLABLES)}' and c_balance`
      + ` ${random.range(10000, 4000)} order by c_name, c_id limit 50`,
    "select p_kind, min(p_name) as sample, sum(i_delay / 7) as late"
      + " from items join products on i_product = p_id where i_order"
      + ` ${random.range(4 * size, Math.floor(size / 20))} and not i_mode in ('air', 'post')`
      + " group by p_kind order by late, p_kind",
    "select o_day / 100 as period, sum(i_quantity) as units from items"
      + " join orders on i_order = o_id where i_product"
      + ` ${random.range(productCount(size), 15)} group by o_day / 100 order by period`,
  ];
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function mixText(checksum, text) {
  for (let i = 0; i < text.length; i++) checksum = mix(checksum, text.charCodeAt(i));
  return checksum;
}

function run(tables, size, seed) {
  const random = new Random(seed);
  let checksum = seed;
  const execute = (source) => {
    const plan = new Parser(source).statement().plan(tables);
    checksum = mixText(checksum, plan.explain());
    plan.drain((row) => { checksum = mixText(checksum, row.join(",")); });
  };
  for (let i = 0; i <= size / 200; i++) transactions(random, size).forEach(execute);
  reports(random, size).forEach(execute);
  return checksum;
}

function main() {
  const size = Number(process.argv[2]) || 30000;
  const rounds = Number(process.argv[3]) || 20;
  const tables = createTables(size);
  let checksum = 1;
  for (let round = 0; round < rounds; round++) {
    const start = process.hrtime.bigint();
    checksum = mix(checksum, run(tables, size, checksum));
    const elapsed = process.hrtime.bigint() - start;
    console.log("round " + elapsed / 1000n);
  }
  console.log("result " + checksum);
}

main();
