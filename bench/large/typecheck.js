// Checks modules of a small functional language: writes one at random, scans and parses it, infers
// its types in the manner of Hindley and Milner, looks for unused names, and prints what it found.
// A few expressions have the wrong type on purpose. The size is the number of modules in a round.

"use strict";

function generate(count, make) {
  const items = [];
  for (let i = 0; i < count; i++) items.push(make(i));
  return items;
}

class Random {
  constructor(seed) {
    this.seed = seed;
  }

  below(limit) {
    this.seed = (this.seed * 1599 + 1598) % 1048573;
    return this.seed % limit;
  }

  between(low, high) { return low + this.below(high - low + 1); }
  chance(percent) { return this.below(100) < percent; }
  pick(items) { return items[this.below(items.length)]; }
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function mixText(checksum, text) {
  let result = checksum;
  for (let i = 0; i < text.length; i++) result = mix(result, text.charCodeAt(i));
  return result;
}

// Types

const GENERIC = 1000000;
const LETTERS = "abcdefghijklmnopqrstuvwxyz";

class Type {
  resolve() { return this; }
  isVariable() { return false; }
  showInside(names) { return this.show(names); }
  describe() { return this.show([]); }
}

// Its level is the depth of the `let` that owns it, or GENERIC once it stands for any type.
class TypeVariable extends Type {
  constructor(level) {
    super();
    this.level = level;
    this.target = null;
  }

  isVariable() { return true; }

  resolve() {
    if (this.target === null) return this;
    this.target = this.target.resolve();
    return this.target;
  }

  eachVariable(action) {
    if (this.target === null) {
      action(this);
    } else {
      this.target.eachVariable(action);
    }
  }

  substitute(replace) {
    return this.target === null ? replace(this) : this.target.substitute(replace);
  }

  bind(type) {
    let occurs = false;
    type.eachVariable((variable) => {
      if (variable === this) occurs = true;
      variable.level = Math.min(variable.level, this.level);
    });
    if (!occurs) this.target = type;
    return !occurs;
  }

  show(names) {
    if (this.target !== null) return this.target.show(names);
    if (!names.includes(this)) names.push(this);
    let place = 0;
    while (names[place] !== this) place++;
    return LETTERS.substring(place % 26, place % 26 + 1);
  }

  showInside(names) {
    return this.target === null ? this.show(names) : this.target.showInside(names);
  }
}

// Two of these agree if they have one tag and their parts agree.
class ConstructedType extends Type {
  constructor(tag, parts) {
    super();
    this.tag = tag;
    this.parts = parts;
  }

  eachVariable(action) {
    for (const part of this.parts) part.eachVariable(action);
  }

  substitute(replace) { return this.rebuild(this.parts.map((part) => part.substitute(replace))); }
}

class BasicType extends ConstructedType {
  constructor(tag, writeValue) {
    super(tag, []);
    this.writeValue = writeValue;
  }

  substitute(replace) { return this; }
  show(names) { return this.tag; }
  sample(writer, depth) { return this.writeValue(writer, depth); }
}

class ListType extends ConstructedType {
  constructor(element) {
    super("list", [element]);
  }

  rebuild(parts) { return new ListType(parts[0]); }
  show(names) { return `[${this.parts[0].show(names)}]`; }

  sample(writer, depth) {
    const items = generate(writer.random.between(1, 3), () => writer.write(this.parts[0], depth));
    return `[${items.join(", ")}]`;
  }
}

class PairType extends ConstructedType {
  constructor(first, second) {
    super("pair", [first, second]);
  }

  rebuild(parts) { return new PairType(parts[0], parts[1]); }
  show(names) { return `(${this.parts.map((part) => part.show(names)).join(", ")})`; }

  sample(writer, depth) {
    return `(${this.parts.map((part) => writer.write(part, depth)).join(", ")})`;
  }
}

class FunctionType extends ConstructedType {
  constructor(parameter, result) {
    super("function", [parameter, result]);
  }

  rebuild(parts) { return new FunctionType(parts[0], parts[1]); }
  show(names) { return `${this.parts[0].showInside(names)} -> ${this.parts[1].show(names)}`; }
  showInside(names) { return `(${this.show(names)})`; }

  sample(writer, depth) {
    return writer.binding(this.parts[0], (name) => {
      return `(fn ${name} -> ${writer.write(this.parts[1], depth)})`;
    });
  }
}

const INT = new BasicType("int", (writer, depth) => {
  if (depth < 0) return `${writer.random.below(1000)}`;
  return writer.operation(INT, writer.random.pick(["+", "-", "*"]), depth);
});

const BOOL = new BasicType("bool", (writer, depth) => {
  if (depth < 0) return writer.random.pick(["true", "false"]);
  if (writer.random.chance(30)) return writer.operation(BOOL, "&&", depth);
  return writer.operation(INT, writer.random.pick(["<", "=="]), depth);
});

const STRING = new BasicType("string", (writer, depth) => {
  if (depth < 0) return writer.random.pick(["'north'", "'a small step'", "''", "'total: '"]);
  return writer.operation(STRING, "++", depth);
});

function unify(left, right) {
  const a = left.resolve();
  const b = right.resolve();
  if (a === b) return true;
  if (a.isVariable()) return a.bind(b);
  if (b.isVariable()) return b.bind(a);
  if (a.tag !== b.tag) return false;
  for (let i = 0; i < a.parts.length; i++) {
    if (!unify(a.parts[i], b.parts[i])) return false;
  }
  return true;
}

// Scopes, as chains of bindings

class Binding {
  constructor(name, type, outer) {
    this.name = name;
    this.type = type;
    this.outer = outer;
    this.isUsed = false;
  }

  search(test) {
    let binding = this;
    while (binding !== null && !test(binding)) binding = binding.outer;
    return binding;
  }

  lookUp(name) { return this.search((binding) => binding.name === name); }
  extend(name, type) { return new Binding(name, type, this); }
}

function standardScope() {
  const a = new TypeVariable(GENERIC);
  const b = new TypeVariable(GENERIC);
  let scope = new Binding("true", BOOL, null).extend("false", BOOL);
  scope = scope.extend("first", new FunctionType(new PairType(a, b), a));
  scope = scope.extend("second", new FunctionType(new PairType(a, b), b));
  return scope.extend("show", new FunctionType(a, STRING));
}

// The syntax tree

class Expression {
  constructor(line) {
    this.line = line;
  }

  children() { return []; }
  weight() { return this.children().reduce((total, child) => total + child.weight(), 1); }
}

class Literal extends Expression {
  constructor(line, type) {
    super(line);
    this.type = type;
  }

  infer(checker, scope) { return this.type; }
}

class Reference extends Expression {
  constructor(line, name) {
    super(line);
    this.name = name;
  }

  infer(checker, scope) {
    const binding = scope.lookUp(this.name);
    if (binding === null) return checker.complain(this, `unknown name ${this.name}`);
    binding.isUsed = true;
    return checker.instantiate(binding.type);
  }
}

class Lambda extends Expression {
  constructor(line, name, body) {
    super(line);
    this.name = name;
    this.body = body;
  }

  children() { return [this.body]; }

  infer(checker, scope) {
    const inner = checker.declare(scope, this.name, checker.fresh());
    return new FunctionType(inner.type, this.body.infer(checker, inner));
  }
}

class Application extends Expression {
  constructor(line, callee, argument) {
    super(line);
    this.callee = callee;
    this.argument = argument;
  }

  children() { return [this.callee, this.argument]; }

  infer(checker, scope) {
    const result = checker.fresh();
    const parameter = checker.fresh();
    checker.check(this.callee, scope, new FunctionType(parameter, result));
    checker.check(this.argument, scope, parameter);
    return result;
  }
}

class Operation extends Expression {
  constructor(line, operator, left, right) {
    super(line);
    this.operator = operator;
    this.left = left;
    this.right = right;
  }

  children() { return [this.left, this.right]; }

  infer(checker, scope) {
    const types = this.operator.signature(checker);
    checker.check(this.left, scope, types[0]);
    checker.check(this.right, scope, types[1]);
    return types[2];
  }
}

class Let extends Expression {
  constructor(line, name, value, body) {
    super(line);
    this.name = name;
    this.value = value;
    this.body = body;
  }

  children() { return [this.value, this.body]; }

  infer(checker, scope) {
    const type = checker.generalize(() => this.value.infer(checker, scope));
    return this.body.infer(checker, checker.declare(scope, this.name, type));
  }
}

class Conditional extends Expression {
  constructor(line, condition, consequent, alternative) {
    super(line);
    this.condition = condition;
    this.consequent = consequent;
    this.alternative = alternative;
  }

  children() { return [this.condition, this.consequent, this.alternative]; }

  infer(checker, scope) {
    checker.check(this.condition, scope, BOOL);
    return checker.check(this.alternative, scope, this.consequent.infer(checker, scope));
  }
}

class Match extends Expression {
  constructor(line, subject, whenEmpty, names, otherwise) {
    super(line);
    this.subject = subject;
    this.whenEmpty = whenEmpty;
    this.names = names;
    this.otherwise = otherwise;
  }

  children() { return [this.subject, this.whenEmpty, this.otherwise]; }

  infer(checker, scope) {
    const element = checker.fresh();
    const list = checker.check(this.subject, scope, new ListType(element));
    const withHead = checker.declare(scope, this.names[0], element);
    const inner = checker.declare(withHead, this.names[1], list);
    return checker.check(this.otherwise, inner, this.whenEmpty.infer(checker, scope));
  }
}

class Aggregate extends Expression {
  constructor(line, items) {
    super(line);
    this.items = items;
  }

  children() { return this.items; }
}

class ListExpression extends Aggregate {
  infer(checker, scope) {
    const element = checker.fresh();
    for (const item of this.items) checker.check(item, scope, element);
    return new ListType(element);
  }
}

class PairExpression extends Aggregate {
  infer(checker, scope) {
    const types = this.items.map((item) => item.infer(checker, scope));
    return new PairType(types[0], types[1]);
  }
}

// A definition may refer to itself.
class Definition {
  constructor(name, value) {
    this.name = name;
    this.value = value;
  }

  define(checker, scope) {
    const inner = scope.extend(this.name, null);
    checker.generalize(() => {
      inner.type = checker.fresh();
      return checker.check(this.value, inner, inner.type);
    });
    return inner;
  }
}

// Inference

class Checker {
  constructor() {
    this.level = 0;
    this.locals = [];
    this.messages = [];
  }

  fresh() { return new TypeVariable(this.level); }

  complain(node, message) {
    this.messages.push(`line ${node.line}: ${message}`);
    return this.fresh();
  }

  declare(scope, name, type) {
    const binding = scope.extend(name, type);
    this.locals.push(binding);
    return binding;
  }

  check(node, scope, expected) {
    const actual = node.infer(this, scope);
    if (!unify(expected, actual)) {
      this.complain(node, `expected ${expected.describe()}, found ${actual.describe()}`);
    }
    return expected;
  }

  generalize(inferType) {
    this.level++;
    const type = inferType();
    this.level--;
    type.eachVariable((variable) => {
      if (variable.level > this.level) variable.level = GENERIC;
    });
    return type;
  }

  instantiate(type) {
    const copies = [];
    return type.substitute((variable) => {
      if (variable.level !== GENERIC) return variable;
      const known = copies.find((pair) => pair[0] === variable);
      if (known !== undefined) return known[1];
      const copy = this.fresh();
      copies.push([variable, copy]);
      return copy;
    });
  }

  unusedNames() {
    return this.locals.filter((binding) => !binding.isUsed).map((binding) => binding.name);
  }
}

// Scanning

class Operator {
  constructor(precedence, signature) {
    this.precedence = precedence;
    this.signature = signature;
  }
}

function operatorTable() {
  const operators = new Map();
  operators.set("&&", new Operator(1, () => [BOOL, BOOL, BOOL]));
  operators.set("<", new Operator(2, () => [INT, INT, BOOL]));
  operators.set("==", new Operator(2, (checker) => {
    const operand = checker.fresh();
    return [operand, operand, BOOL];
  }));
  operators.set("::", new Operator(3, (checker) => {
    const element = checker.fresh();
    return [element, new ListType(element), new ListType(element)];
  }));
  operators.set("++", new Operator(4, () => [STRING, STRING, STRING]));
  for (const symbol of ["+", "-"]) operators.set(symbol, new Operator(4, () => [INT, INT, INT]));
  operators.set("*", new Operator(5, () => [INT, INT, INT]));
  return operators;
}

const OPERATORS = operatorTable();
const KEYWORDS = ["let", "in", "fn", "if", "then", "else", "match", "with"];
const OPERAND_STARTS = ["name", "number", "string", "(", "["];
const NEWLINE = 10;
const SPACE = 32;
const QUOTE = 39;

function isDigit(code) { return code >= 48 && code <= 57; }
function isLetter(code) { return code >= 97 && code <= 122; }

class Token {
  constructor(kind, text, line) {
    this.kind = kind;
    this.text = text;
    this.line = line;
  }
}

class Scanner {
  constructor(source) {
    this.source = source;
    this.position = 0;
    this.line = 1;
  }

  isDone() { return this.position >= this.source.length; }
  peek() { return this.source.charCodeAt(this.position); }

  takeWhile(test) {
    const start = this.position;
    while (!this.isDone() && test(this.peek())) this.position++;
    return this.source.substring(start, this.position);
  }

  scanWord() {
    const text = this.takeWhile((code) => isLetter(code) || isDigit(code));
    if (KEYWORDS.includes(text)) return new Token(text, text, this.line);
    return new Token("name", text, this.line);
  }

  scanString() {
    this.position++;
    const text = this.takeWhile((code) => code !== QUOTE);
    this.position++;
    return new Token("string", text, this.line);
  }

  scanSymbol() {
    const start = this.position;
    let text = this.source.substring(start, Math.min(start + 2, this.source.length));
    if (text !== "->" && !OPERATORS.has(text)) text = text.substring(0, 1);
    this.position += text.length;
    return new Token(text, text, this.line);
  }

  scanToken(code) {
    if (isLetter(code)) return this.scanWord();
    if (isDigit(code)) return new Token("number", this.takeWhile(isDigit), this.line);
    return code === QUOTE ? this.scanString() : this.scanSymbol();
  }

  scanAll() {
    const tokens = [];
    while (!this.isDone()) {
      const code = this.peek();
      if (code === NEWLINE) this.line++;
      if (code === NEWLINE || code === SPACE) {
        this.position++;
      } else {
        tokens.push(this.scanToken(code));
      }
    }
    tokens.push(new Token("end", "", this.line));
    return tokens;
  }
}

// Parsing

class Parser {
  constructor(tokens) {
    this.tokens = tokens;
    this.position = 0;
    this.mistakes = 0;
  }

  current() { return this.tokens[this.position]; }
  sees(kind) { return this.current().kind === kind; }

  accept(kind) {
    if (!this.sees(kind)) return false;
    this.position++;
    return true;
  }

  expect(kind) {
    const token = this.current();
    if (token.kind !== kind) this.mistakes++;
    if (token.kind !== "end") this.position++;
    return token.text;
  }

  expressionAfter(kind) {
    this.expect(kind);
    return this.expression();
  }

  separated(closer, parseItem) {
    const items = [];
    while (!this.accept(closer) && !this.sees("end")) {
      if (items.length > 0) this.expect(",");
      items.push(parseItem());
    }
    return items;
  }

  definitions() {
    const definitions = [];
    while (this.accept("let")) {
      definitions.push(new Definition(this.expect("name"), this.parametersAndBody("=")));
      this.expect(";");
    }
    this.expect("end");
    return definitions;
  }

  parametersAndBody(separator) {
    if (!this.sees("name")) return this.expressionAfter(separator);
    return new Lambda(this.current().line, this.expect("name"), this.parametersAndBody(separator));
  }

  expression() {
    const line = this.current().line;
    if (this.accept("fn")) return this.parametersAndBody("->");
    if (this.accept("match")) return this.matchCases(line, this.expression());
    if (this.accept("let")) {
      const name = this.expect("name");
      return new Let(line, name, this.parametersAndBody("="), this.expressionAfter("in"));
    }
    if (this.accept("if")) {
      const test = this.expression();
      const consequent = this.expressionAfter("then");
      return new Conditional(line, test, consequent, this.expressionAfter("else"));
    }
    return this.operation(1);
  }

  matchCases(line, subject) {
    for (const kind of ["with", "[", "]"]) this.expect(kind);
    const whenEmpty = this.expressionAfter("->");
    this.expect("|");
    const head = this.expect("name");
    this.expect("::");
    const names = [head, this.expect("name")];
    return new Match(line, subject, whenEmpty, names, this.expressionAfter("->"));
  }

  operation(lowest) {
    let left = this.application();
    while (true) {
      const token = this.current();
      const operator = OPERATORS.get(token.kind);
      if (operator === undefined || operator.precedence < lowest) return left;
      this.position++;
      left = new Operation(token.line, operator, left, this.operation(operator.precedence + 1));
    }
  }

  application() {
    let node = this.operand();
    while (OPERAND_STARTS.some((kind) => this.sees(kind))) {
      node = new Application(node.line, node, this.operand());
    }
    return node;
  }

  operand() {
    const line = this.current().line;
    if (this.accept("number")) return new Literal(line, INT);
    if (this.accept("string")) return new Literal(line, STRING);
    if (this.accept("[")) {
      return new ListExpression(line, this.separated("]", () => this.expression()));
    }
    if (this.accept("(")) {
      const items = this.separated(")", () => this.expression());
      return items.length === 1 ? items[0] : new PairExpression(line, items);
    }
    return new Reference(line, this.expect("name"));
  }
}

// Writing modules

const PRELUDE = [
  "let compose f g x = f (g x);",
  "let twice f = compose f f;",
  "let swap p = (second p, first p);",
  "let map f xs = match xs with [] -> [] | y :: ys -> f y :: map f ys;",
  "let fold f a xs = match xs with [] -> a | y :: ys -> fold f (f a y) ys;",
];

// Each writes an expression of the given type, perhaps by way of another type.
const FORMS = [
  (writer, type, other, depth) => {
    const test = writer.write(BOOL, depth);
    return `(if ${test} then ${writer.write(type, depth)} else ${writer.write(type, depth)})`;
  },
  (writer, type, other, depth) => {
    const value = writer.write(other, depth);
    return writer.binding(other, (name) => {
      return `(let ${name} = ${value} in\n ${writer.write(type, depth)})`;
    });
  },
  (writer, type, other, depth) => {
    const start = `match ${writer.write(new ListType(other), depth)} with []`;
    const whenEmpty = writer.write(type, depth);
    return writer.binding(other, (name) => {
      return `(${start} -> ${whenEmpty}\n | ${name} :: rest -> ${writer.write(type, depth)})`;
    });
  },
  (writer, type, other, depth) => {
    const step = new FunctionType(type, new FunctionType(other, type));
    return writer.call("fold", [step, type, new ListType(other)], depth);
  },
  (writer, type, other, depth) => {
    const outer = new FunctionType(other, type);
    return writer.call("compose", [outer, new FunctionType(INT, other), INT], depth);
  },
  (writer, type, other, depth) => writer.call("twice", [new FunctionType(type, type), type], depth),
  (writer, type, other, depth) => {
    return `(first ${writer.call("swap", [new PairType(other, type)], depth)})`;
  },
];

class Writer {
  constructor(random) {
    this.random = random;
    this.scope = new Binding("true", BOOL, null);
    this.nameCount = 0;
  }

  newName(prefix) {
    this.nameCount++;
    return `${prefix}${this.nameCount}`;
  }

  anyType(depth) {
    if (depth === 0 || this.random.chance(45)) return this.random.pick([INT, INT, BOOL, STRING]);
    const part = () => this.anyType(depth - 1);
    const choice = this.random.below(3);
    if (choice === 0) return new ListType(part());
    return choice === 1 ? new PairType(part(), part()) : new FunctionType(part(), part());
  }

  binding(type, writeBody) {
    this.scope = this.scope.extend(this.newName("v"), type);
    const text = writeBody(this.scope.name);
    this.scope = this.scope.outer;
    return text;
  }

  operation(type, symbol, depth) {
    return `(${this.write(type, depth)} ${symbol} ${this.write(type, depth)})`;
  }

  call(name, types, depth) {
    return `(${name} ${types.map((type) => this.write(type, depth)).join(" ")})`;
  }

  write(type, depth) {
    if (this.random.below(400) === 0) return this.random.pick(["missing", "[]", "(0, '')"]);
    if (depth <= 0 && this.random.chance(60)) {
      const known = this.scope.search((binding) => unify(binding.type, type));
      if (known !== null) return known.name;
    }
    if (depth <= 0 || this.random.chance(35)) return type.sample(this, depth - 1);
    const form = this.random.pick(FORMS);
    return form(this, type, this.anyType(1), depth - 1);
  }

  definition() {
    const type = this.anyType(2);
    const text = this.write(type, 3);
    this.scope = this.scope.extend(this.newName("item"), type);
    return `let ${this.scope.name} =\n ${text};`;
  }

  wholeModule() {
    return `${PRELUDE.join("\n")}\n${generate(12, () => this.definition()).join("\n")}`;
  }
}

function checkModule(source) {
  const parser = new Parser(new Scanner(source).scanAll());
  const definitions = parser.definitions();
  const checker = new Checker();
  let scope = standardScope();
  const report = definitions.map((definition) => {
    scope = definition.define(checker, scope);
    return `${scope.name}: ${scope.type.describe()}, ${definition.value.weight()} nodes`;
  });
  for (const message of checker.messages) report.push(message);
  report.push(`unused: ${checker.unusedNames().join(", ")}`);
  report.push(`${parser.mistakes} syntax errors`);
  return report;
}

function run(size, seed) {
  const random = new Random(seed);
  const sources = generate(size, () => new Writer(random).wholeModule());
  return sources.map(checkModule).reduce((total, report) => report.reduce(mixText, total), seed);
}

function main() {
  const size = Number(process.argv[2]) || 70;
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
