// A spreadsheet. It parses formulas, fills them down a ledger, keeps the graph of their
// dependencies, recalculates what each edit or undo touches, and formats the sheet as text. The
// size is the number of rows after the first page.

"use strict";

// Removes one occurrence, and does not keep the order.
function remove(items, item) {
  items[items.lastIndexOf(item)] = items[items.length - 1];
  items.pop();
}

const zeroPadded = (number, width) => String(number).padStart(width, "0");

// Values

class Value {
  constructor(content) {
    this.content = content;
  }

  isNumber() { return false; }
  isError() { return false; }
  isTrue() { return false; }
  asNumber() { return WRONG_TYPE; }
  equals(other) { return this.content === other.content; }
  toText() { return this.content; }
  toSource() { return this.toText(); }
  display(format, width) { return this.toText().slice(0, width).padEnd(width); }
}

class NumberValue extends Value {
  isNumber() { return true; }
  isTrue() { return this.content !== 0; }
  asNumber() { return this; }
  toText() { return GENERAL.format(this.content); }

  display(format, width) {
    const text = format.format(this.content);
    return text.length > width ? "#".repeat(width) : text.padStart(width);
  }
}

class TextValue extends Value {
  toSource() { return `"${this.content}"`; }
}

class BooleanValue extends Value {
  isTrue() { return this === TRUE; }
  asNumber() { return this.isTrue() ? new NumberValue(1) : ZERO; }
}

class ErrorValue extends Value {
  isError() { return true; }
  asNumber() { return this; }
}

class BlankValue extends Value {
  asNumber() { return ZERO; }
}

const ZERO = new NumberValue(0);
const BLANK = new BlankValue("");
const TRUE = new BooleanValue("TRUE");
const FALSE = new BooleanValue("FALSE");
const WRONG_TYPE = new ErrorValue("#VALUE!");
const DIVISION_BY_ZERO = new ErrorValue("#DIV/0!");
const NOT_FOUND = new ErrorValue("#N/A");
const CYCLE = new ErrorValue("#CYCLE!");

const truth = (condition) => (condition ? TRUE : FALSE);

// Number formats

const POWERS_OF_TEN = [1, 10, 100, 1000];

class FixedFormat {
  constructor(decimals) {
    this.decimals = decimals;
  }

  format(number) {
    const scale = POWERS_OF_TEN[this.decimals];
    const units = Math.floor(Math.abs(number) * scale + 0.5);
    const text = this.whole(Math.floor(units / scale)) + this.fraction(units % scale);
    return number < 0 && units > 0 ? this.negative(text) : text;
  }

  whole(number) { return String(number); }
  negative(text) { return `-${text}`; }
  fraction(digits) { return this.decimals === 0 ? "" : `.${zeroPadded(digits, this.decimals)}`; }
}

class GeneralFormat extends FixedFormat {
  fraction(digits) { return digits === 0 ? "" : super.fraction(digits); }
}

class MoneyFormat extends FixedFormat {
  negative(text) { return `(${text})`; }

  whole(number) {
    if (number < 1000) return `$${number}`;
    return `${this.whole(Math.floor(number / 1000))},${zeroPadded(number % 1000, 3)}`;
  }
}

class PercentFormat extends FixedFormat {
  format(number) { return `${super.format(number * 100)}%`; }
}

const GENERAL = new GeneralFormat(2);
const WHOLE = new FixedFormat(0);
const MONEY = new MoneyFormat(2);
const PERCENT = new PercentFormat(1);

// Formulas

class Formula {
  eachCell(sheet, action) {}
  eachValue(sheet, action) { action(this.evaluate(sheet)); }
  shifted(rows) { return this; }
}

class Constant extends Formula {
  constructor(value) {
    super();
    this.value = value;
  }

  evaluate(sheet) { return this.value; }
  toSource() { return this.value.toSource(); }
}

class Reference extends Formula {
  constructor(column, row) {
    super();
    this.column = column;
    this.row = row;
  }

  evaluate(sheet) { return sheet.cell(this.column, this.row).value; }
  eachCell(sheet, action) { action(sheet.cell(this.column, this.row)); }
  shifted(rows) { return new Reference(this.column, this.row + rows); }
  toSource() { return String.fromCharCode(65 + this.column) + this.row; }
}

// A reference such as B$2, which keeps its row when it is copied.
class AnchoredReference extends Reference {
  shifted(rows) { return this; }
  toSource() { return `${String.fromCharCode(65 + this.column)}$${this.row}`; }
}

class Range extends Formula {
  constructor(from, to) {
    super();
    this.from = from;
    this.to = to;
  }

  evaluate(sheet) { return WRONG_TYPE; }
  toSource() { return `${this.from.toSource()}:${this.to.toSource()}`; }
  shifted(rows) { return new Range(this.from.shifted(rows), this.to.shifted(rows)); }

  eachCell(sheet, action) {
    for (let row = this.from.row; row <= this.to.row; row++) {
      for (let column = this.from.column; column <= this.to.column; column++) {
        action(sheet.cell(column, row));
      }
    }
  }

  eachValue(sheet, action) { this.eachCell(sheet, (cell) => action(cell.value)); }
}

class Operation extends Formula {
  constructor(operator, left, right) {
    super();
    this.operator = operator;
    this.left = left;
    this.right = right;
  }

  evaluate(sheet) {
    const left = this.left.evaluate(sheet);
    if (left.isError()) return left;
    const right = this.right.evaluate(sheet);
    if (right.isError()) return right;
    return this.operator.apply(left, right);
  }

  eachCell(sheet, action) {
    this.left.eachCell(sheet, action);
    this.right.eachCell(sheet, action);
  }

  shifted(rows) {
    return new Operation(this.operator, this.left.shifted(rows), this.right.shifted(rows));
  }

  toSource() { return `(${this.left.toSource()}${this.operator.symbol}${this.right.toSource()})`; }
}

class Call extends Formula {
  constructor(callee, operands) {
    super();
    this.callee = callee;
    this.operands = operands;
  }

  evaluate(sheet) { return this.callee.call(sheet, this.operands); }
  eachCell(sheet, action) { this.operands.forEach((operand) => operand.eachCell(sheet, action)); }

  shifted(rows) {
    return new Call(this.callee, this.operands.map((operand) => operand.shifted(rows)));
  }

  toSource() {
    return `${this.callee.name}(${this.operands.map((operand) => operand.toSource()).join(",")})`;
  }
}

// Operators

class Operator {
  constructor(symbol, precedence, compute) {
    this.symbol = symbol;
    this.precedence = precedence;
    this.compute = compute;
  }

  apply(left, right) { return this.compute(left, right); }
}

class NumericOperator extends Operator {
  apply(left, right) {
    const a = left.asNumber();
    const b = right.asNumber();
    return a.isError() || b.isError() ? WRONG_TYPE : this.compute(a.content, b.content);
  }
}

const quotient = (a, b) => (b === 0 ? DIVISION_BY_ZERO : new NumberValue(a / b));

const OPERATORS = new Map([
  new Operator("=", 1, (a, b) => truth(a.equals(b))),
  new NumericOperator("<", 1, (a, b) => truth(a < b)),
  new NumericOperator(">", 1, (a, b) => truth(a > b)),
  new Operator("&", 2, (a, b) => new TextValue(a.toText() + b.toText())),
  new NumericOperator("+", 3, (a, b) => new NumberValue(a + b)),
  new NumericOperator("-", 3, (a, b) => new NumberValue(a - b)),
  new NumericOperator("*", 4, (a, b) => new NumberValue(a * b)),
  new NumericOperator("/", 4, quotient),
].map((operator) => [operator.symbol, operator]));

// Functions

// One that decides for itself which of its operands to evaluate.
class Builtin {
  constructor(name, compute) {
    this.name = name;
    this.compute = compute;
  }

  call(sheet, operands) { return this.compute(sheet, operands); }
}

// One that takes values, and passes on the first error among them.
class StrictBuiltin extends Builtin {
  call(sheet, operands) {
    const values = operands.map((operand) => operand.evaluate(sheet));
    return values.find((value) => value.isError()) || this.compute(values);
  }
}

// One that takes all the numbers in its operands.
class Statistic extends Builtin {
  call(sheet, operands) {
    const numbers = [];
    let error = null;
    for (const operand of operands) {
      operand.eachValue(sheet, (value) => {
        if (value.isNumber()) numbers.push(value.content);
        if (value.isError() && error === null) error = value;
      });
    }
    return error || this.compute(numbers);
  }
}

const total = (numbers) => numbers.reduce((sum, x) => sum + x, 0);

function extreme(numbers, isBetter) {
  if (numbers.length === 0) return ZERO;
  return new NumberValue(numbers.reduce((best, x) => (isBetter(x, best) ? x : best)));
}

function deviation(numbers) {
  if (numbers.length < 2) return DIVISION_BY_ZERO;
  const mean = total(numbers) / numbers.length;
  const squares = numbers.map((x) => (x - mean) * (x - mean));
  return new NumberValue(Math.sqrt(total(squares) / (numbers.length - 1)));
}

function rounded(values) {
  const number = values[0].asNumber();
  if (number.isError()) return number;
  const scale = POWERS_OF_TEN[Math.floor(values[1].content)];
  return new NumberValue(Math.floor(number.content * scale + 0.5) / scale);
}

const prefix = (values) => new TextValue(values[0].toText().slice(0, values[1].content));
const allTrue = (values) => truth(values.every((value) => value.isTrue()));

function choice(sheet, operands) {
  const condition = operands[0].evaluate(sheet);
  if (condition.isError()) return condition;
  return condition.isTrue() ? operands[1].evaluate(sheet) : operands[2].evaluate(sheet);
}

function fallback(sheet, operands) {
  const value = operands[0].evaluate(sheet);
  return value.isError() ? operands[1].evaluate(sheet) : value;
}

function lookUp(sheet, operands) {
  const key = operands[0].evaluate(sheet);
  const { from, to } = operands[1];
  const column = from.column + Math.floor(operands[2].evaluate(sheet).content) - 1;
  for (let row = from.row; row <= to.row; row++) {
    if (sheet.cell(from.column, row).value.equals(key)) return sheet.cell(column, row).value;
  }
  return NOT_FOUND;
}

function matchingRows(sheet, operands) {
  const { from, to } = operands[0];
  const key = operands[1].evaluate(sheet);
  const rows = [];
  for (let row = from.row; row <= to.row; row++) {
    if (sheet.cell(from.column, row).value.equals(key)) rows.push(row);
  }
  return rows;
}

const countMatching = (sheet, operands) => new NumberValue(matchingRows(sheet, operands).length);

function sumMatching(sheet, operands) {
  const { column } = operands[2].from;
  const values = matchingRows(sheet, operands).map((row) => sheet.cell(column, row).value);
  const numbers = values.filter((value) => value.isNumber());
  return new NumberValue(total(numbers.map((value) => value.content)));
}

const BUILTINS = new Map([
  new Statistic("SUM", (xs) => new NumberValue(total(xs))),
  new Statistic("AVERAGE", (xs) => quotient(total(xs), xs.length)),
  new Statistic("MIN", (xs) => extreme(xs, (a, b) => a < b)),
  new Statistic("MAX", (xs) => extreme(xs, (a, b) => a > b)),
  new Statistic("STDEV", deviation),
  new StrictBuiltin("ROUND", rounded),
  new StrictBuiltin("LEFT", prefix),
  new StrictBuiltin("AND", allTrue),
  new Builtin("IF", choice),
  new Builtin("IFERROR", fallback),
  new Builtin("VLOOKUP", lookUp),
  new Builtin("COUNTIF", countMatching),
  new Builtin("SUMIF", sumMatching),
].map((builtin) => [builtin.name, builtin]));

// Parsing

const isDigit = (code) => code >= 48 && code <= 57;
const isNumeric = (code) => isDigit(code) || code === 46;
const isCapital = (code) => code >= 65 && code <= 90;

class Parser {
  constructor(source) {
    this.source = source;
    this.position = 0;
  }

  sees(test) {
    return this.position < this.source.length && test(this.source.charCodeAt(this.position));
  }

  peek() { return this.position < this.source.length ? this.source[this.position] : ""; }

  accept(symbol) {
    if (this.peek() !== symbol) return false;
    this.position++;
    return true;
  }

  closedBy(symbol, result) {
    if (!this.accept(symbol)) throw new Error(`expected '${symbol}' in ${this.source}`);
    return result;
  }

  takeWhile(test) {
    const from = this.position;
    while (this.sees(test)) this.position++;
    return this.source.slice(from, this.position);
  }

  number() { return new Constant(new NumberValue(Number(this.takeWhile(isNumeric)))); }

  reference(letter) {
    const Kind = this.accept("$") ? AnchoredReference : Reference;
    return new Kind(letter.charCodeAt(0) - 65, Number(this.takeWhile(isDigit)));
  }

  operands() {
    const operands = [this.expression(1)];
    while (this.accept(",")) operands.push(this.expression(1));
    return this.closedBy(")", operands);
  }

  primary() {
    if (this.sees(isDigit)) return this.number();
    if (this.accept("(")) return this.closedBy(")", this.expression(1));
    if (this.accept('"')) {
      const text = this.takeWhile((code) => code !== 34);
      return this.closedBy('"', new Constant(new TextValue(text)));
    }
    const name = this.takeWhile(isCapital);
    if (this.accept("(")) return new Call(BUILTINS.get(name), this.operands());
    const from = this.reference(name);
    return this.accept(":") ? new Range(from, this.reference(this.takeWhile(isCapital))) : from;
  }

  expression(precedence) {
    let left = this.primary();
    while (true) {
      const operator = OPERATORS.get(this.peek());
      if (!operator || operator.precedence < precedence) return left;
      this.accept(operator.symbol);
      left = new Operation(operator, left, this.expression(operator.precedence + 1));
    }
  }

  // What a user types into a cell: a formula, a number or text.
  entry() {
    if (this.accept("=")) return this.closedBy("", this.expression(1));
    if (this.sees(isDigit)) return this.closedBy("", this.number());
    return new Constant(new TextValue(this.source));
  }
}

// The sheet

const NO_FORMULA = new Constant(BLANK);

class Cell {
  constructor() {
    this.formula = NO_FORMULA;
    this.value = BLANK;
    this.dependents = [];
    this.isStale = false;
    this.staleInputs = 0;
  }
}

class Sheet {
  constructor(columns, rows) {
    this.columns = columns;
    this.cells = Array.from({ length: columns * rows }, () => new Cell());
    this.stale = [];
    this.evaluations = 0;
  }

  cell(column, row) { return this.cells[(row - 1) * this.columns + column]; }

  markStale(cell) {
    if (cell.isStale) return;
    cell.isStale = true;
    this.stale.push(cell);
  }

  // Returns the formula that the cell had.
  replace(cell, formula) {
    const old = cell.formula;
    old.eachCell(this, (input) => remove(input.dependents, cell));
    cell.formula = formula;
    formula.eachCell(this, (input) => input.dependents.push(cell));
    this.markStale(cell);
    return old;
  }

  // Evaluates each stale cell after its inputs. Those that never get their turn depend on a cycle.
  recalculate() {
    for (const cell of this.stale) {
      for (const dependent of cell.dependents) {
        dependent.staleInputs++;
        this.markStale(dependent);
      }
    }
    const ready = this.stale.filter((cell) => cell.staleInputs === 0);
    for (const cell of ready) {
      cell.value = cell.formula.evaluate(this);
      for (const dependent of cell.dependents) {
        if (--dependent.staleInputs === 0) ready.push(dependent);
      }
    }
    for (const cell of this.stale) {
      if (cell.staleInputs > 0) cell.value = CYCLE;
      cell.staleInputs = 0;
      cell.isStale = false;
    }
    this.evaluations += ready.length;
    this.stale = [];
  }
}

// Editing

class Command {
  constructor(column, row) {
    this.column = column;
    this.row = row;
    this.replaced = [];
  }

  write(sheet, row, formula) {
    const cell = sheet.cell(this.column, row);
    this.replaced.push([cell, sheet.replace(cell, formula)]);
  }

  undo(sheet) { this.replaced.forEach(([cell, formula]) => sheet.replace(cell, formula)); }
}

class Enter extends Command {
  constructor(column, row, source) {
    super(column, row);
    this.source = source;
  }

  perform(sheet) { this.write(sheet, this.row, new Parser(this.source).entry()); }
}

class Clear extends Command {
  perform(sheet) { this.write(sheet, this.row, NO_FORMULA); }
}

class FillDown extends Command {
  constructor(column, row, lastRow) {
    super(column, row);
    this.lastRow = lastRow;
  }

  perform(sheet) {
    const { formula } = sheet.cell(this.column, this.row);
    for (let row = this.row + 1; row <= this.lastRow; row++) {
      this.write(sheet, row, formula.shifted(row - this.row));
    }
  }
}

class Editor {
  constructor(sheet) {
    this.sheet = sheet;
    this.history = [];
  }

  perform(command) {
    command.perform(this.sheet);
    this.history.push(command);
  }

  enter(column, row, source) { this.perform(new Enter(column, row, source)); }

  fill(column, row, lastRow, source) {
    this.enter(column, row, source);
    this.perform(new FillDown(column, row, lastRow));
  }

  undo() { this.history.pop().undo(this.sheet); }
}

// A view shows some columns, each as [column, width, format].
class View {
  constructor(columns) {
    this.columns = columns;
  }

  show(cell, width, format) { return cell.value.display(format, width); }

  render(sheet, from, to) {
    const lines = [];
    for (let row = from; row <= to; row++) {
      const texts = this.columns.map(
        ([column, width, format]) => this.show(sheet.cell(column, row), width, format));
      lines.push(texts.join("|"));
    }
    return lines;
  }
}

class FormulaView extends View {
  show(cell, width, format) { return cell.formula.toSource(); }
}

// The workload: sales in columns A to J, a price list with totals in K to O, and figures in P.

class Random {
  constructor(seed) {
    this.seed = seed;
  }

  below(limit) {
    this.seed = (this.seed * 1599 + 1598) % 1048573;
    return this.seed % limit;
  }

  pick(items) { return items[this.below(items.length)]; }
  price() { return `${1 + this.below(90)}.${zeroPadded(this.below(100), 2)}`; }
}

const GOODS = ["apples", "bread", "cheese", "dates", "eggs", "flour", "grapes", "honey"];
const COLUMNS = 16;
const PAGE = 20;
const EDITS = 24;

const LEDGER_LAYOUT = [
  [0, 8, GENERAL], [1, 4, WHOLE], [2, 7, MONEY], [3, 10, MONEY], [4, 6, PERCENT], [5, 10, MONEY],
  [6, 13, MONEY], [7, 9, GENERAL], [8, 10, MONEY], [9, 12, GENERAL],
];
const LEDGER = new View(LEDGER_LAYOUT);
const LEDGER_FORMULAS = new FormulaView(LEDGER_LAYOUT);
const SUMMARY = new View([
  [10, 8, GENERAL], [11, 7, MONEY], [12, 5, WHOLE], [13, 13, MONEY], [14, 6, PERCENT],
  [15, 14, GENERAL],
]);

function enterLedger(editor, random, last) {
  for (let row = 1; row <= last; row++) {
    editor.enter(0, row, random.pick(GOODS));
    editor.enter(1, row, String(random.below(40)));
  }
  editor.fill(2, 1, last, "=VLOOKUP(A1,K$1:L$8,2)");
  editor.fill(3, 1, last, "=B1*C1");
  editor.fill(4, 1, last, "=IF(AND(B1>10,D1>P$2),MIN(0.25,B1/200),0)");
  editor.fill(5, 1, last, "=IFERROR(ROUND(D1*(1-E1)*(1+P$1),2),0)");
  editor.enter(6, 1, "=F1");
  editor.fill(6, 2, last, "=G1+F2");
  editor.fill(7, 5, last, "=AVERAGE(F1:F5)");
  editor.fill(8, 5, last, "=F5-H5");
  editor.fill(9, 1, last, '=IF(B1=0,"none",LEFT(A1,3)&"@"&F1/B1)');
}

function enterSummary(editor, random, last) {
  GOODS.forEach((name, i) => {
    editor.enter(10, i + 1, name);
    editor.enter(11, i + 1, random.price());
  });
  const sales = `F$1:F$${last}`;
  editor.fill(12, 1, GOODS.length, `=COUNTIF(A$1:A$${last},K1)`);
  editor.fill(13, 1, GOODS.length, `=SUMIF(A$1:A$${last},K1,${sales})`);
  editor.fill(14, 1, GOODS.length, "=N1/P$3");
  editor.enter(15, 1, "0.2");
  editor.enter(15, 2, "400");
  editor.enter(15, 3, `=SUM(${sales})`);
  editor.enter(15, 4, `=MAX(${sales})-MIN(${sales})`);
  editor.enter(15, 5, `=STDEV(I5:I${last})`);
  editor.enter(15, 6, `=ROUND(P3-G${last},1)=0`);
}

// Some edits are mistakes: unknown goods, text for a number, and a cycle that is then undone.
function edit(editor, random, number, row) {
  switch (number % 12) {
    case 1: return editor.enter(0, row, random.pick(GOODS));
    case 3: return editor.enter(11, 1 + random.below(GOODS.length), random.price());
    case 4: return editor.enter(1, row, `=G${row}/1000`);
    case 5: return editor.undo();
    case 6: return editor.enter(random.below(2), row, "unknown");
    case 8: return editor.perform(new Clear(1, row));
    case 10: return editor.enter(15, 1, `0.${10 + random.below(15)}`);
    default: return editor.enter(1, row, `=${random.below(20)}+${random.below(5)}*4`);
  }
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function mixText(checksum, text) {
  for (let i = 0; i < text.length; i++) checksum = mix(checksum, text.charCodeAt(i));
  return checksum;
}

function run(size, seed) {
  const random = new Random(seed);
  const last = PAGE + size;
  const sheet = new Sheet(COLUMNS, last);
  const editor = new Editor(sheet);
  let checksum = seed;
  const show = (view, from, to) => {
    checksum = view.render(sheet, from, to).reduce(mixText, checksum);
  };
  enterLedger(editor, random, last);
  enterSummary(editor, random, last);
  sheet.recalculate();
  for (let number = 0; number < EDITS; number++) {
    const row = 1 + random.below(last - PAGE + 1);
    edit(editor, random, number, row);
    sheet.recalculate();
    show(LEDGER, row, row + PAGE - 1);
    show(SUMMARY, 1, GOODS.length);
  }
  show(LEDGER, 1, last);
  show(LEDGER_FORMULAS, 1, last);
  return mix(checksum, sheet.evaluations);
}

function main() {
  const size = Number(process.argv[2]) || 800;
  const rounds = Number(process.argv[3]) || 20;
  let checksum = 1;
  for (let round = 0; round < rounds; round++) {
    const start = process.hrtime.bigint();
    checksum = mix(checksum, run(size, checksum));
    const elapsed = process.hrtime.bigint() - start;
    console.log("round " + elapsed / 1000n);
  }
  console.log("result " + checksum);
}

main();
