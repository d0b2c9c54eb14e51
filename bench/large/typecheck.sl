// Checks modules of a small functional language: writes one at random, scans and parses it, infers
// its types in the manner of Hindley and Milner, looks for unused names, and prints what it found.
// A few expressions have the wrong type on purpose. The size is the number of modules in a round.

// Collections

List = new();
List.create = function (class) { return class:of([]); };

List.of = function (class, items) {
  self = new(class);
  self.items = items;
  return self;
};

List.generate = function (class, count, make) {
  self = class:create();
  for (i = 0; i < count; i = i + 1) { self:add(make(i)); }
  return self;
};

List.size = function (self) { return length(self.items); };
List.at = function (self, index) { return self.items[index]; };
List.add = function (self, item) { push(self.items, item); };

List.each = function (self, action) {
  for (i = 0; i < self:size(); i = i + 1) { action(self:at(i)); }
};

List.map = function (self, change) {
  results = List:create();
  self:each(function (item) { results:add(change(item)); });
  return results;
};

List.filter = function (self, test) {
  results = List:create();
  self:each(function (item) { if (test(item)) { results:add(item); } });
  return results;
};

List.fold = function (self, total, combine) {
  self:each(function (item) { total = combine(total, item); });
  return total;
};

List.find = function (self, test) {
  for (i = 0; i < self:size(); i = i + 1) {
    if (test(self:at(i))) { return self:at(i); }
  }
  return null;
};

List.some = function (self, test) { return self:find(test) != null; };

List.includes = function (self, wanted) {
  return self:some(function (item) { return item == wanted; });
};

List.join = function (self, separator) {
  text = "";
  for (i = 0; i < self:size(); i = i + 1) {
    if (i > 0) { text = text + separator; }
    text = text + self:at(i);
  }
  return text;
};

Map = new();

Map.create = function (class) {
  self = new(class);
  self.entries = new();
  return self;
};

Map.has = function (self, key) { return has(self.entries, key); };
Map.set = function (self, key, value) { self.entries[key] = value; };

Map.get = function (self, key) {
  if (self:has(key)) { return self.entries[key]; }
  return null;
};

function min(a, b) {
  if (a < b) { return a; }
  return b;
}

LINE_END = fromCharCode(10);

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

Random.between = function (self, low, high) { return low + self:below(high - low + 1); };
Random.chance = function (self, percent) { return self:below(100) < percent; };
Random.pick = function (self, items) { return items:at(self:below(items:size())); };

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function mixText(checksum, text) {
  result = checksum;
  for (i = 0; i < length(text); i = i + 1) { result = mix(result, charCode(text, i)); }
  return result;
}

// Types

GENERIC = 1000000;
LETTERS = "abcdefghijklmnopqrstuvwxyz";

Type = new();
Type.create = function (class) { return new(class); };
Type.resolve = function (self) { return self; };
Type.isVariable = function (self) { return false; };
Type.showInside = function (self, names) { return self:show(names); };
Type.describe = function (self) { return self:show(List:create()); };

// Its level is the depth of the `let` that owns it, or GENERIC once it stands for any type.
TypeVariable = new(Type);
TypeVariable.create = function (class, level) {
  self = Type.create(class);
  self.level = level;
  self.target = null;
  return self;
};

TypeVariable.isVariable = function (self) { return true; };

TypeVariable.resolve = function (self) {
  if (self.target == null) { return self; }
  self.target = self.target:resolve();
  return self.target;
};

TypeVariable.eachVariable = function (self, action) {
  if (self.target == null) {
    action(self);
  } else {
    self.target:eachVariable(action);
  }
};

TypeVariable.substitute = function (self, replace) {
  if (self.target == null) { return replace(self); }
  return self.target:substitute(replace);
};

TypeVariable.bind = function (self, type) {
  occurs = false;
  type:eachVariable(function (variable) {
    if (variable == self) { occurs = true; }
    variable.level = min(variable.level, self.level);
  });
  if (!occurs) { self.target = type; }
  return !occurs;
};

TypeVariable.show = function (self, names) {
  if (self.target != null) { return self.target:show(names); }
  if (!names:includes(self)) { names:add(self); }
  place = 0;
  while (names:at(place) != self) { place = place + 1; }
  return substring(LETTERS, place % 26, place % 26 + 1);
};

TypeVariable.showInside = function (self, names) {
  if (self.target == null) { return self:show(names); }
  return self.target:showInside(names);
};

// Two of these agree if they have one tag and their parts agree.
ConstructedType = new(Type);
ConstructedType.create = function (class, tag, parts) {
  self = Type.create(class);
  self.tag = tag;
  self.parts = parts;
  return self;
};

ConstructedType.eachVariable = function (self, action) {
  self.parts:each(function (part) { part:eachVariable(action); });
};

ConstructedType.substitute = function (self, replace) {
  return self:rebuild(self.parts:map(function (part) { return part:substitute(replace); }));
};

BasicType = new(ConstructedType);
BasicType.create = function (class, tag, writeValue) {
  self = ConstructedType.create(class, tag, List:create());
  self.writeValue = writeValue;
  return self;
};

BasicType.substitute = function (self, replace) { return self; };
BasicType.show = function (self, names) { return self.tag; };
BasicType.sample = function (self, writer, depth) { return self.writeValue(writer, depth); };

ListType = new(ConstructedType);
ListType.create = function (class, element) {
  return ConstructedType.create(class, "list", List:of([element]));
};

ListType.rebuild = function (self, parts) { return ListType:create(parts:at(0)); };
ListType.show = function (self, names) { return "[" + self.parts:at(0):show(names) + "]"; };

ListType.sample = function (self, writer, depth) {
  items = List:generate(writer.random:between(1, 3), function () {
    return writer:write(self.parts:at(0), depth);
  });
  return "[" + items:join(", ") + "]";
};

PairType = new(ConstructedType);
PairType.create = function (class, first, second) {
  return ConstructedType.create(class, "pair", List:of([first, second]));
};

PairType.rebuild = function (self, parts) { return PairType:create(parts:at(0), parts:at(1)); };

PairType.show = function (self, names) {
  return "(" + self.parts:map(function (part) { return part:show(names); }):join(", ") + ")";
};

PairType.sample = function (self, writer, depth) {
  return "(" + self.parts:map(function (part) {
    return writer:write(part, depth);
  }):join(", ") + ")";
};

FunctionType = new(ConstructedType);
FunctionType.create = function (class, parameter, result) {
  return ConstructedType.create(class, "function", List:of([parameter, result]));
};

FunctionType.rebuild = function (self, parts) {
  return FunctionType:create(parts:at(0), parts:at(1));
};

FunctionType.show = function (self, names) {
  return self.parts:at(0):showInside(names) + " -> " + self.parts:at(1):show(names);
};

FunctionType.showInside = function (self, names) { return "(" + self:show(names) + ")"; };

FunctionType.sample = function (self, writer, depth) {
  return writer:binding(self.parts:at(0), function (name) {
    return "(fn " + name + " -> " + writer:write(self.parts:at(1), depth) + ")";
  });
};

INT = BasicType:create("int", function (writer, depth) {
  if (depth < 0) { return "" + writer.random:below(1000); }
  return writer:operation(INT, writer.random:pick(List:of(["+", "-", "*"])), depth);
});

BOOL = BasicType:create("bool", function (writer, depth) {
  if (depth < 0) { return writer.random:pick(List:of(["true", "false"])); }
  if (writer.random:chance(30)) { return writer:operation(BOOL, "&&", depth); }
  return writer:operation(INT, writer.random:pick(List:of(["<", "=="])), depth);
});

STRING = BasicType:create("string", function (writer, depth) {
  if (depth < 0) {
    return writer.random:pick(List:of(["'north'", "'a small step'", "''", "'total: '"]));
  }
  return writer:operation(STRING, "++", depth);
});

function unify(left, right) {
  a = left:resolve();
  b = right:resolve();
  if (a == b) { return true; }
  if (a:isVariable()) { return a:bind(b); }
  if (b:isVariable()) { return b:bind(a); }
  if (a.tag != b.tag) { return false; }
  for (i = 0; i < a.parts:size(); i = i + 1) {
    if (!unify(a.parts:at(i), b.parts:at(i))) { return false; }
  }
  return true;
}

// Scopes, as chains of bindings

Binding = new();

Binding.create = function (class, name, type, outer) {
  self = new(class);
  self.name = name;
  self.type = type;
  self.outer = outer;
  self.isUsed = false;
  return self;
};

Binding.search = function (self, test) {
  binding = self;
  while (binding != null && !test(binding)) { binding = binding.outer; }
  return binding;
};

Binding.lookUp = function (self, name) {
  return self:search(function (binding) { return binding.name == name; });
};

Binding.extend = function (self, name, type) { return Binding:create(name, type, self); };

function standardScope() {
  a = TypeVariable:create(GENERIC);
  b = TypeVariable:create(GENERIC);
  scope = Binding:create("true", BOOL, null):extend("false", BOOL);
  scope = scope:extend("first", FunctionType:create(PairType:create(a, b), a));
  scope = scope:extend("second", FunctionType:create(PairType:create(a, b), b));
  return scope:extend("show", FunctionType:create(a, STRING));
}

// The syntax tree

Expression = new();

Expression.create = function (class, line) {
  self = new(class);
  self.line = line;
  return self;
};

Expression.children = function (self) { return List:create(); };

Expression.weight = function (self) {
  return self:children():fold(1, function (total, child) { return total + child:weight(); });
};

Literal = new(Expression);
Literal.create = function (class, line, type) {
  self = Expression.create(class, line);
  self.type = type;
  return self;
};

Literal.infer = function (self, checker, scope) { return self.type; };

Reference = new(Expression);
Reference.create = function (class, line, name) {
  self = Expression.create(class, line);
  self.name = name;
  return self;
};

Reference.infer = function (self, checker, scope) {
  binding = scope:lookUp(self.name);
  if (binding == null) { return checker:complain(self, "unknown name " + self.name); }
  binding.isUsed = true;
  return checker:instantiate(binding.type);
};

Lambda = new(Expression);
Lambda.create = function (class, line, name, body) {
  self = Expression.create(class, line);
  self.name = name;
  self.body = body;
  return self;
};

Lambda.children = function (self) { return List:of([self.body]); };

Lambda.infer = function (self, checker, scope) {
  inner = checker:declare(scope, self.name, checker:fresh());
  return FunctionType:create(inner.type, self.body:infer(checker, inner));
};

Application = new(Expression);
Application.create = function (class, line, callee, argument) {
  self = Expression.create(class, line);
  self.callee = callee;
  self.argument = argument;
  return self;
};

Application.children = function (self) { return List:of([self.callee, self.argument]); };

Application.infer = function (self, checker, scope) {
  result = checker:fresh();
  parameter = checker:fresh();
  checker:check(self.callee, scope, FunctionType:create(parameter, result));
  checker:check(self.argument, scope, parameter);
  return result;
};

Operation = new(Expression);
Operation.create = function (class, line, operator, left, right) {
  self = Expression.create(class, line);
  self.operator = operator;
  self.left = left;
  self.right = right;
  return self;
};

Operation.children = function (self) { return List:of([self.left, self.right]); };

Operation.infer = function (self, checker, scope) {
  types = self.operator.signature(checker);
  checker:check(self.left, scope, types:at(0));
  checker:check(self.right, scope, types:at(1));
  return types:at(2);
};

Let = new(Expression);
Let.create = function (class, line, name, value, body) {
  self = Expression.create(class, line);
  self.name = name;
  self.value = value;
  self.body = body;
  return self;
};

Let.children = function (self) { return List:of([self.value, self.body]); };

Let.infer = function (self, checker, scope) {
  type = checker:generalize(function () { return self.value:infer(checker, scope); });
  return self.body:infer(checker, checker:declare(scope, self.name, type));
};

Conditional = new(Expression);
Conditional.create = function (class, line, condition, consequent, alternative) {
  self = Expression.create(class, line);
  self.condition = condition;
  self.consequent = consequent;
  self.alternative = alternative;
  return self;
};

Conditional.children = function (self) {
  return List:of([self.condition, self.consequent, self.alternative]);
};

Conditional.infer = function (self, checker, scope) {
  checker:check(self.condition, scope, BOOL);
  return checker:check(self.alternative, scope, self.consequent:infer(checker, scope));
};

Match = new(Expression);
Match.create = function (class, line, subject, whenEmpty, names, otherwise) {
  self = Expression.create(class, line);
  self.subject = subject;
  self.whenEmpty = whenEmpty;
  self.names = names;
  self.otherwise = otherwise;
  return self;
};

Match.children = function (self) {
  return List:of([self.subject, self.whenEmpty, self.otherwise]);
};

Match.infer = function (self, checker, scope) {
  element = checker:fresh();
  list = checker:check(self.subject, scope, ListType:create(element));
  withHead = checker:declare(scope, self.names:at(0), element);
  inner = checker:declare(withHead, self.names:at(1), list);
  return checker:check(self.otherwise, inner, self.whenEmpty:infer(checker, scope));
};

Aggregate = new(Expression);
Aggregate.create = function (class, line, items) {
  self = Expression.create(class, line);
  self.items = items;
  return self;
};

Aggregate.children = function (self) { return self.items; };

ListExpression = new(Aggregate);
ListExpression.infer = function (self, checker, scope) {
  element = checker:fresh();
  self.items:each(function (item) { checker:check(item, scope, element); });
  return ListType:create(element);
};

PairExpression = new(Aggregate);
PairExpression.infer = function (self, checker, scope) {
  types = self.items:map(function (item) { return item:infer(checker, scope); });
  return PairType:create(types:at(0), types:at(1));
};

// A definition may refer to itself.
Definition = new();

Definition.create = function (class, name, value) {
  self = new(class);
  self.name = name;
  self.value = value;
  return self;
};

Definition.define = function (self, checker, scope) {
  inner = scope:extend(self.name, null);
  checker:generalize(function () {
    inner.type = checker:fresh();
    return checker:check(self.value, inner, inner.type);
  });
  return inner;
};

// Inference

Checker = new();

Checker.create = function (class) {
  self = new(class);
  self.level = 0;
  self.locals = List:create();
  self.messages = List:create();
  return self;
};

Checker.fresh = function (self) { return TypeVariable:create(self.level); };

Checker.complain = function (self, node, message) {
  self.messages:add("line " + node.line + ": " + message);
  return self:fresh();
};

Checker.declare = function (self, scope, name, type) {
  binding = scope:extend(name, type);
  self.locals:add(binding);
  return binding;
};

Checker.check = function (self, node, scope, expected) {
  actual = node:infer(self, scope);
  if (!unify(expected, actual)) {
    self:complain(node, "expected " + expected:describe() + ", found " + actual:describe());
  }
  return expected;
};

Checker.generalize = function (self, inferType) {
  self.level = self.level + 1;
  type = inferType();
  self.level = self.level - 1;
  type:eachVariable(function (variable) {
    if (variable.level > self.level) { variable.level = GENERIC; }
  });
  return type;
};

Checker.instantiate = function (self, type) {
  copies = List:create();
  return type:substitute(function (variable) {
    if (variable.level != GENERIC) { return variable; }
    known = copies:find(function (pair) { return pair:at(0) == variable; });
    if (known != null) { return known:at(1); }
    copy = self:fresh();
    copies:add(List:of([variable, copy]));
    return copy;
  });
};

Checker.unusedNames = function (self) {
  return self.locals:filter(function (binding) {
    return !binding.isUsed;
  }):map(function (binding) {
    return binding.name;
  });
};

// Scanning

Operator = new();

Operator.create = function (class, precedence, signature) {
  self = new(class);
  self.precedence = precedence;
  self.signature = signature;
  return self;
};

function operatorTable() {
  operators = Map:create();
  operators:set("&&", Operator:create(1, function () { return List:of([BOOL, BOOL, BOOL]); }));
  operators:set("<", Operator:create(2, function () { return List:of([INT, INT, BOOL]); }));
  operators:set("==", Operator:create(2, function (checker) {
    operand = checker:fresh();
    return List:of([operand, operand, BOOL]);
  }));
  operators:set("::", Operator:create(3, function (checker) {
    element = checker:fresh();
    return List:of([element, ListType:create(element), ListType:create(element)]);
  }));
  operators:set("++", Operator:create(4, function () {
    return List:of([STRING, STRING, STRING]);
  }));
  List:of(["+", "-"]):each(function (symbol) {
    operators:set(symbol, Operator:create(4, function () { return List:of([INT, INT, INT]); }));
  });
  operators:set("*", Operator:create(5, function () { return List:of([INT, INT, INT]); }));
  return operators;
}

OPERATORS = operatorTable();
KEYWORDS = List:of(["let", "in", "fn", "if", "then", "else", "match", "with"]);
OPERAND_STARTS = List:of(["name", "number", "string", "(", "["]);
NEWLINE = 10;
SPACE = 32;
QUOTE = 39;

function isDigit(code) { return code >= 48 && code <= 57; }
function isLetter(code) { return code >= 97 && code <= 122; }

Token = new();

Token.create = function (class, kind, text, line) {
  self = new(class);
  self.kind = kind;
  self.text = text;
  self.line = line;
  return self;
};

Scanner = new();

Scanner.create = function (class, source) {
  self = new(class);
  self.source = source;
  self.position = 0;
  self.line = 1;
  return self;
};

Scanner.isDone = function (self) { return self.position >= length(self.source); };
Scanner.peek = function (self) { return charCode(self.source, self.position); };

Scanner.takeWhile = function (self, test) {
  start = self.position;
  while (!self:isDone() && test(self:peek())) { self.position = self.position + 1; }
  return substring(self.source, start, self.position);
};

Scanner.scanWord = function (self) {
  text = self:takeWhile(function (code) { return isLetter(code) || isDigit(code); });
  if (KEYWORDS:includes(text)) { return Token:create(text, text, self.line); }
  return Token:create("name", text, self.line);
};

Scanner.scanString = function (self) {
  self.position = self.position + 1;
  text = self:takeWhile(function (code) { return code != QUOTE; });
  self.position = self.position + 1;
  return Token:create("string", text, self.line);
};

Scanner.scanSymbol = function (self) {
  start = self.position;
  text = substring(self.source, start, min(start + 2, length(self.source)));
  if (text != "->" && !OPERATORS:has(text)) { text = substring(text, 0, 1); }
  self.position = self.position + length(text);
  return Token:create(text, text, self.line);
};

Scanner.scanToken = function (self, code) {
  if (isLetter(code)) { return self:scanWord(); }
  if (isDigit(code)) { return Token:create("number", self:takeWhile(isDigit), self.line); }
  if (code == QUOTE) { return self:scanString(); }
  return self:scanSymbol();
};

Scanner.scanAll = function (self) {
  tokens = List:create();
  while (!self:isDone()) {
    code = self:peek();
    if (code == NEWLINE) { self.line = self.line + 1; }
    if (code == NEWLINE || code == SPACE) {
      self.position = self.position + 1;
    } else {
      tokens:add(self:scanToken(code));
    }
  }
  tokens:add(Token:create("end", "", self.line));
  return tokens;
};

// Parsing

Parser = new();

Parser.create = function (class, tokens) {
  self = new(class);
  self.tokens = tokens;
  self.position = 0;
  self.mistakes = 0;
  return self;
};

Parser.current = function (self) { return self.tokens:at(self.position); };
Parser.sees = function (self, kind) { return self:current().kind == kind; };

Parser.accept = function (self, kind) {
  if (!self:sees(kind)) { return false; }
  self.position = self.position + 1;
  return true;
};

Parser.expect = function (self, kind) {
  token = self:current();
  if (token.kind != kind) { self.mistakes = self.mistakes + 1; }
  if (token.kind != "end") { self.position = self.position + 1; }
  return token.text;
};

Parser.expressionAfter = function (self, kind) {
  self:expect(kind);
  return self:expression();
};

Parser.separated = function (self, closer, parseItem) {
  items = List:create();
  while (!self:accept(closer) && !self:sees("end")) {
    if (items:size() > 0) { self:expect(","); }
    items:add(parseItem());
  }
  return items;
};

Parser.definitions = function (self) {
  definitions = List:create();
  while (self:accept("let")) {
    definitions:add(Definition:create(self:expect("name"), self:parametersAndBody("=")));
    self:expect(";");
  }
  self:expect("end");
  return definitions;
};

Parser.parametersAndBody = function (self, separator) {
  if (!self:sees("name")) { return self:expressionAfter(separator); }
  return Lambda:create(self:current().line, self:expect("name"), self:parametersAndBody(separator));
};

Parser.expression = function (self) {
  line = self:current().line;
  if (self:accept("fn")) { return self:parametersAndBody("->"); }
  if (self:accept("match")) { return self:matchCases(line, self:expression()); }
  if (self:accept("let")) {
    name = self:expect("name");
    return Let:create(line, name, self:parametersAndBody("="), self:expressionAfter("in"));
  }
  if (self:accept("if")) {
    test = self:expression();
    consequent = self:expressionAfter("then");
    return Conditional:create(line, test, consequent, self:expressionAfter("else"));
  }
  return self:operation(1);
};

Parser.matchCases = function (self, line, subject) {
  List:of(["with", "[", "]"]):each(function (kind) { self:expect(kind); });
  whenEmpty = self:expressionAfter("->");
  self:expect("|");
  head = self:expect("name");
  self:expect("::");
  names = List:of([head, self:expect("name")]);
  return Match:create(line, subject, whenEmpty, names, self:expressionAfter("->"));
};

Parser.operation = function (self, lowest) {
  left = self:application();
  while (true) {
    token = self:current();
    operator = OPERATORS:get(token.kind);
    if (operator == null || operator.precedence < lowest) { return left; }
    self.position = self.position + 1;
    left = Operation:create(token.line, operator, left, self:operation(operator.precedence + 1));
  }
};

Parser.application = function (self) {
  node = self:operand();
  while (OPERAND_STARTS:some(function (kind) { return self:sees(kind); })) {
    node = Application:create(node.line, node, self:operand());
  }
  return node;
};

Parser.operand = function (self) {
  line = self:current().line;
  if (self:accept("number")) { return Literal:create(line, INT); }
  if (self:accept("string")) { return Literal:create(line, STRING); }
  if (self:accept("[")) {
    return ListExpression:create(line, self:separated("]", function () {
      return self:expression();
    }));
  }
  if (self:accept("(")) {
    items = self:separated(")", function () { return self:expression(); });
    if (items:size() == 1) { return items:at(0); }
    return PairExpression:create(line, items);
  }
  return Reference:create(line, self:expect("name"));
};

// Writing modules

PRELUDE = List:of([
  "let compose f g x = f (g x);",
  "let twice f = compose f f;",
  "let swap p = (second p, first p);",
  "let map f xs = match xs with [] -> [] | y :: ys -> f y :: map f ys;",
  "let fold f a xs = match xs with [] -> a | y :: ys -> fold f (f a y) ys;"
]);

// Each writes an expression of the given type, perhaps by way of another type.
FORMS = List:of([
  function (writer, type, other, depth) {
    test = writer:write(BOOL, depth);
    return "(if " + test + " then " + writer:write(type, depth) + " else " +
      writer:write(type, depth) + ")";
  },
  function (writer, type, other, depth) {
    value = writer:write(other, depth);
    return writer:binding(other, function (name) {
      return "(let " + name + " = " + value + " in" + LINE_END + " " + writer:write(type, depth) +
        ")";
    });
  },
  function (writer, type, other, depth) {
    start = "match " + writer:write(ListType:create(other), depth) + " with []";
    whenEmpty = writer:write(type, depth);
    return writer:binding(other, function (name) {
      return "(" + start + " -> " + whenEmpty + LINE_END + " | " + name + " :: rest -> " +
        writer:write(type, depth) + ")";
    });
  },
  function (writer, type, other, depth) {
    step = FunctionType:create(type, FunctionType:create(other, type));
    return writer:call("fold", List:of([step, type, ListType:create(other)]), depth);
  },
  function (writer, type, other, depth) {
    outer = FunctionType:create(other, type);
    return writer:call("compose", List:of([outer, FunctionType:create(INT, other), INT]), depth);
  },
  function (writer, type, other, depth) {
    return writer:call("twice", List:of([FunctionType:create(type, type), type]), depth);
  },
  function (writer, type, other, depth) {
    return "(first " + writer:call("swap", List:of([PairType:create(other, type)]), depth) + ")";
  }
]);

Writer = new();

Writer.create = function (class, random) {
  self = new(class);
  self.random = random;
  self.scope = Binding:create("true", BOOL, null);
  self.nameCount = 0;
  return self;
};

Writer.newName = function (self, prefix) {
  self.nameCount = self.nameCount + 1;
  return prefix + self.nameCount;
};

Writer.anyType = function (self, depth) {
  if (depth == 0 || self.random:chance(45)) {
    return self.random:pick(List:of([INT, INT, BOOL, STRING]));
  }
  part = function () { return self:anyType(depth - 1); };
  choice = self.random:below(3);
  if (choice == 0) { return ListType:create(part()); }
  if (choice == 1) { return PairType:create(part(), part()); }
  return FunctionType:create(part(), part());
};

Writer.binding = function (self, type, writeBody) {
  self.scope = self.scope:extend(self:newName("v"), type);
  text = writeBody(self.scope.name);
  self.scope = self.scope.outer;
  return text;
};

Writer.operation = function (self, type, symbol, depth) {
  return "(" + self:write(type, depth) + " " + symbol + " " + self:write(type, depth) + ")";
};

Writer.call = function (self, name, types, depth) {
  return "(" + name + " " + types:map(function (type) {
    return self:write(type, depth);
  }):join(" ") + ")";
};

Writer.write = function (self, type, depth) {
  if (self.random:below(400) == 0) {
    return self.random:pick(List:of(["missing", "[]", "(0, '')"]));
  }
  if (depth <= 0 && self.random:chance(60)) {
    known = self.scope:search(function (binding) { return unify(binding.type, type); });
    if (known != null) { return known.name; }
  }
  if (depth <= 0 || self.random:chance(35)) { return type:sample(self, depth - 1); }
  form = self.random:pick(FORMS);
  return form(self, type, self:anyType(1), depth - 1);
};

Writer.definition = function (self) {
  type = self:anyType(2);
  text = self:write(type, 3);
  self.scope = self.scope:extend(self:newName("item"), type);
  return "let " + self.scope.name + " =" + LINE_END + " " + text + ";";
};

Writer.wholeModule = function (self) {
  return PRELUDE:join(LINE_END) + LINE_END + List:generate(12, function () {
    return self:definition();
  }):join(LINE_END);
};

function checkModule(source) {
  parser = Parser:create(Scanner:create(source):scanAll());
  definitions = parser:definitions();
  checker = Checker:create();
  scope = standardScope();
  report = definitions:map(function (definition) {
    scope = definition:define(checker, scope);
    return scope.name + ": " + scope.type:describe() + ", " + definition.value:weight() + " nodes";
  });
  checker.messages:each(function (message) { report:add(message); });
  report:add("unused: " + checker:unusedNames():join(", "));
  report:add(parser.mistakes + " syntax errors");
  return report;
}

function run(size, seed) {
  random = Random:create(seed);
  sources = List:generate(size, function () { return Writer:create(random):wholeModule(); });
  return sources:map(checkModule):fold(seed, function (total, report) {
    return report:fold(total, mixText);
  });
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
  size = wordOr(0, 70);
  rounds = wordOr(1, 20);
  checksum = 1;
  for (round = 0; round < rounds; round = round + 1) {
    start = nanoTime();
    checksum = mix(checksum, run(size, checksum));
    elapsed = nanoTime() - start;
    println("round " + elapsed / 1000);
  }
  println("result " + checksum);
}
