// A relational query engine. It parses SQL, plans it with indexes and filters pushed down, and
// pulls rows through a tree of operators. The tables stay alive throughout, so every collection
// meets a large heap. The size is the number of customers.

// Collections

function each(items, action) {
  for (i = 0; i < length(items); i = i + 1) { action(items[i]); }
}

function map(items, transform) {
  results = [];
  each(items, function (item) { push(results, transform(item)); });
  return results;
}

function filter(items, test) {
  results = [];
  each(items, function (item) { if (test(item)) { push(results, item); } });
  return results;
}

function reduce(items, total, combine) {
  each(items, function (item) { total = combine(total, item); });
  return total;
}

function findIndex(items, test) {
  for (i = 0; i < length(items); i = i + 1) {
    if (test(items[i])) { return i; }
  }
  return -1;
}

function some(items, test) { return findIndex(items, test) >= 0; }

function every(items, test) {
  return !some(items, function (item) { return !test(item); });
}

function indexOf(items, wanted) {
  return findIndex(items, function (item) { return item == wanted; });
}

function concat(first, second) {
  results = slice(first, 0, length(first));
  each(second, function (item) { push(results, item); });
  return results;
}

function join(items, separator) {
  if (length(items) == 0) { return ""; }
  text = "" + items[0];
  for (i = 1; i < length(items); i = i + 1) { text = text + separator + items[i]; }
  return text;
}

function sorted(items, compare) {
  count = length(items);
  if (count < 2) { return items; }
  left = sorted(slice(items, 0, count / 2), compare);
  right = sorted(slice(items, count / 2, count), compare);
  results = [];
  i = 0;
  j = 0;
  while (i + j < count) {
    if (j == length(right) || (i < length(left) && compare(left[i], right[j]) <= 0)) {
      push(results, left[i]);
      i = i + 1;
    } else {
      push(results, right[j]);
      j = j + 1;
    }
  }
  return results;
}

// A map from a key to the rows that have it.
MultiMap = new();
NO_ROWS = [];

MultiMap.create = function (class) {
  self = new(class);
  self.buckets = new();
  return self;
};

MultiMap.add = function (self, key, row) {
  if (has(self.buckets, key)) {
    push(self.buckets[key], row);
  } else {
    self.buckets[key] = [row];
  }
};

MultiMap.get = function (self, key) {
  if (has(self.buckets, key)) { return self.buckets[key]; }
  return NO_ROWS;
};

MultiMap.keyCount = function (self) { return length(self.buckets); };

function fail(message) {
  println("error: " + message);
  exit(1);
}

function compareValues(a, b) {
  if (a == b) { return 0; }
  if (typeOf(a) == typeOf(0)) { return a - b; }
  for (i = 0; i < length(a) && i < length(b); i = i + 1) {
    difference = charCode(a, i) - charCode(b, i);
    if (difference != 0) { return difference; }
  }
  return length(a) - length(b);
}

// Tables

Table = new();
Table.create = function (class, name, columns, indexed) {
  self = new(class);
  self.name = name;
  self.columns = columns;
  self.rows = [];
  self.indexes = map(indexed, function (column) {
    index = new();
    index.column = column;
    index.position = indexOf(columns, column);
    index.entries = MultiMap:create();
    return index;
  });
  return self;
};

Table.insert = function (self, row) {
  push(self.rows, row);
  each(self.indexes, function (index) { index.entries:add(row[index.position], row); });
};

Table.indexOn = function (self, column) {
  found = findIndex(self.indexes, function (index) { return index.column == column; });
  if (found < 0) { return null; }
  return self.indexes[found];
};

// Expressions

Expression = new();
Expression.create = function (class, operands) {
  self = new(class);
  self.operands = operands;
  return self;
};

Expression.bind = function (self, columns) {
  each(self.operands, function (operand) { operand:bind(columns); });
  return self;
};

Expression.needsOnly = function (self, columns) {
  return every(self.operands, function (operand) { return operand:needsOnly(columns); });
};

Expression.conjuncts = function (self) { return [self]; };
Expression.isAggregate = function (self) { return false; };
Expression.accumulator = function (self) { return First:create(); };

// The lowest and highest value that this condition allows a column, or null if it does not say.
Expression.boundsOf = function (self, column) { return null; };
Expression.isColumn = function (self, column) { return false; };

Literal = new(Expression);
Literal.of = function (class, value) {
  self = class:create([]);
  self.value = value;
  return self;
};

Literal.evaluate = function (self, row) { return self.value; };

Column = new(Expression);
Column.named = function (class, name) {
  self = class:create([]);
  self.name = name;
  self.position = -1;
  return self;
};

Column.bind = function (self, columns) {
  self.position = indexOf(columns, self.name);
  if (self.position < 0) { fail("no column " + self.name); }
  return self;
};

Column.needsOnly = function (self, columns) { return indexOf(columns, self.name) >= 0; };
Column.isColumn = function (self, column) { return self.name == column; };
Column.evaluate = function (self, row) { return row[self.position]; };

Binary = new(Expression);
Binary.evaluate = function (self, row) {
  return self:apply(self.operands[0]:evaluate(row), self.operands[1]:evaluate(row));
};

Add = new(Binary);
Add.apply = function (self, a, b) { return a + b; };
Subtract = new(Binary);
Subtract.apply = function (self, a, b) { return a - b; };
Multiply = new(Binary);
Multiply.apply = function (self, a, b) { return a * b; };
Divide = new(Binary);
Divide.apply = function (self, a, b) { return a / b; };

Less = new(Binary);
Less.apply = function (self, a, b) { return compareValues(a, b) < 0; };
Greater = new(Binary);
Greater.apply = function (self, a, b) { return compareValues(a, b) > 0; };

Equal = new(Binary);
Equal.apply = function (self, a, b) { return a == b; };
Equal.boundsOf = function (self, column) {
  if (!self.operands[0]:isColumn(column) || !self.operands[1]:needsOnly([])) { return null; }
  value = self.operands[1]:evaluate([]);
  return [value, value];
};

Contains = new(Binary);
Contains.apply = function (self, text, part) {
  for (i = 0; i + length(part) <= length(text); i = i + 1) {
    if (substring(text, i, i + length(part)) == part) { return true; }
  }
  return false;
};

And = new(Expression);
And.evaluate = function (self, row) {
  return self.operands[0]:evaluate(row) && self.operands[1]:evaluate(row);
};

And.conjuncts = function (self) {
  return concat(self.operands[0]:conjuncts(), self.operands[1]:conjuncts());
};

Or = new(Expression);
Or.evaluate = function (self, row) {
  return self.operands[0]:evaluate(row) || self.operands[1]:evaluate(row);
};

Not = new(Expression);
Not.evaluate = function (self, row) { return !self.operands[0]:evaluate(row); };

Between = new(Expression);
Between.evaluate = function (self, row) {
  value = self.operands[0]:evaluate(row);
  return value >= self.operands[1]:evaluate(row) && value <= self.operands[2]:evaluate(row);
};

Between.boundsOf = function (self, column) {
  limits = slice(self.operands, 1, 3);
  if (!self.operands[0]:isColumn(column)) { return null; }
  if (!every(limits, function (limit) { return limit:needsOnly([]); })) { return null; }
  return map(limits, function (limit) { return limit:evaluate([]); });
};

OneOf = new(Expression);
OneOf.among = function (class, operand, choices) {
  self = class:create([operand]);
  self.choices = choices;
  return self;
};

OneOf.evaluate = function (self, row) {
  return indexOf(self.choices, self.operands[0]:evaluate(row)) >= 0;
};

Aggregate = new(Expression);
Aggregate.over = function (class, kind, operand) {
  self = class:create([operand]);
  self.kind = kind;
  return self;
};

Aggregate.isAggregate = function (self) { return true; };
Aggregate.accumulator = function (self) { return self.kind:create(); };
Aggregate.evaluate = function (self, row) { return self.operands[0]:evaluate(row); };

// Accumulators

Accumulator = new();
Accumulator.create = function (class) {
  self = new(class);
  self.count = 0;
  self.value = 0;
  return self;
};

Accumulator.add = function (self, value) {
  if (self.count == 0) { self.value = value; } else { self.value = self:merge(value); }
  self.count = self.count + 1;
};

Accumulator.merge = function (self, value) { return self.value; };
Accumulator.result = function (self) { return self.value; };

First = new(Accumulator);
Count = new(Accumulator);
Count.result = function (self) { return self.count; };

Sum = new(Accumulator);
Sum.merge = function (self, value) { return self.value + value; };

Average = new(Sum);
Average.result = function (self) { return self.value / self.count; };

Minimum = new(Accumulator);
Minimum.merge = function (self, value) {
  if (compareValues(value, self.value) < 0) { return value; }
  return self.value;
};

Maximum = new(Accumulator);
Maximum.merge = function (self, value) {
  if (compareValues(value, self.value) > 0) { return value; }
  return self.value;
};

// Operators. Each gives its next row, or null after the last.

Operator = new();
Operator.init = function (self, columns, estimate, inputs) {
  self.columns = columns;
  self.estimate = estimate;
  self.inputs = inputs;
  return self;
};

Operator.open = function (self) { each(self.inputs, function (input) { input:open(); }); };

Operator.drain = function (self, action) {
  self:open();
  for (row = self:next(); row != null; row = self:next()) { action(row); }
};

Operator.toArray = function (self) {
  rows = [];
  self:drain(function (row) { push(rows, row); });
  return rows;
};

Operator.explain = function (self) {
  inputs = map(self.inputs, function (input) { return input:explain(); });
  return self:label() + "(" + join(inputs, ", ") + ")";
};

// An operator that reads its rows from an array.
Cursor = new(Operator);
Cursor.open = function (self) {
  self.rows = self:load();
  self.position = 0;
};

Cursor.next = function (self) {
  if (self.position == length(self.rows)) { return null; }
  self.position = self.position + 1;
  return self.rows[self.position - 1];
};

TableScan = new(Cursor);
TableScan.create = function (class, table) {
  self = new(class):init(table.columns, length(table.rows), []);
  self.table = table;
  return self;
};

TableScan.label = function (self) { return "scan " + self.table.name; };
TableScan.load = function (self) { return self.table.rows; };

IndexScan = new(Cursor);
IndexScan.create = function (class, table, index, low, high) {
  estimate = (high - low + 1) * length(table.rows) / index.entries:keyCount();
  self = new(class):init(table.columns, estimate, []);
  self.index = index;
  self.low = low;
  self.high = high;
  return self;
};

IndexScan.label = function (self) { return "seek " + self.index.column; };

IndexScan.load = function (self) {
  rows = [];
  for (key = self.low; key <= self.high; key = key + 1) {
    each(self.index.entries:get(key), function (row) { push(rows, row); });
  }
  return rows;
};

Filter = new(Operator);
Filter.create = function (class, input, condition) {
  self = new(class):init(input.columns, input.estimate / 2, [input]);
  self.condition = condition:bind(input.columns);
  return self;
};

Filter.label = function (self) { return "filter"; };

Filter.next = function (self) {
  while (true) {
    row = self.inputs[0]:next();
    if (row == null || self.condition:evaluate(row)) { return row; }
  }
};

Project = new(Operator);
Project.create = function (class, input, names, outputs) {
  self = new(class):init(names, input.estimate, [input]);
  self.outputs = map(outputs, function (output) { return output:bind(input.columns); });
  return self;
};

Project.label = function (self) { return "project"; };

Project.next = function (self) {
  row = self.inputs[0]:next();
  if (row == null) { return null; }
  return map(self.outputs, function (output) { return output:evaluate(row); });
};

Join = new(Operator);
Join.initJoin = function (self, inputs, rightColumns, leftKey) {
  left = inputs[0];
  self:init(concat(left.columns, rightColumns), left.estimate, inputs);
  self.leftKey = leftKey:bind(left.columns);
  self.leftRow = null;
  self.matches = NO_ROWS;
  self.position = 0;
  return self;
};

Join.open = function (self) {
  self.inputs[0]:open();
  self.lookup = self:buildLookup();
};

Join.next = function (self) {
  while (self.position == length(self.matches)) {
    self.leftRow = self.inputs[0]:next();
    if (self.leftRow == null) { return null; }
    self.matches = self.lookup:get(self.leftKey:evaluate(self.leftRow));
    self.position = 0;
  }
  self.position = self.position + 1;
  return concat(self.leftRow, self.matches[self.position - 1]);
};

IndexJoin = new(Join);
IndexJoin.create = function (class, left, table, leftKey, index) {
  self = new(class):initJoin([left], table.columns, leftKey);
  self.index = index;
  return self;
};

IndexJoin.label = function (self) { return "index join " + self.index.column; };
IndexJoin.buildLookup = function (self) { return self.index.entries; };

HashJoin = new(Join);
HashJoin.create = function (class, left, right, leftKey, rightKey) {
  self = new(class):initJoin([left, right], right.columns, leftKey);
  self.rightKey = rightKey:bind(right.columns);
  return self;
};

HashJoin.label = function (self) { return "hash join " + self.rightKey.name; };

HashJoin.buildLookup = function (self) {
  lookup = MultiMap:create();
  self.inputs[1]:drain(function (row) { lookup:add(self.rightKey:evaluate(row), row); });
  return lookup;
};

Group = new(Cursor);
Group.create = function (class, input, names, outputs, groupKeys) {
  self = new(class):init(names, input.estimate / 10, [input]);
  self.outputs = map(outputs, function (output) { return output:bind(input.columns); });
  self.groupKeys = map(groupKeys, function (key) { return key:bind(input.columns); });
  return self;
};

Group.label = function (self) { return "group"; };

Group.keyOf = function (self, row) {
  if (length(self.groupKeys) == 1) { return self.groupKeys[0]:evaluate(row); }
  return join(map(self.groupKeys, function (key) { return key:evaluate(row); }), "|");
};

Group.load = function (self) {
  byKey = new();
  groups = [];
  self.inputs[0]:drain(function (row) {
    key = self:keyOf(row);
    if (!has(byKey, key)) {
      byKey[key] = map(self.outputs, function (output) { return output:accumulator(); });
      push(groups, byKey[key]);
    }
    accumulators = byKey[key];
    for (i = 0; i < length(accumulators); i = i + 1) {
      accumulators[i]:add(self.outputs[i]:evaluate(row));
    }
  });
  return map(groups, function (group) {
    return map(group, function (accumulator) { return accumulator:result(); });
  });
};

Sort = new(Cursor);
Sort.create = function (class, input, orderings) {
  self = new(class):init(input.columns, input.estimate, [input]);
  each(orderings, function (ordering) { ordering.key:bind(input.columns); });
  self.orderings = orderings;
  return self;
};

Sort.label = function (self) { return "sort"; };

Sort.compare = function (self, a, b) {
  for (i = 0; i < length(self.orderings); i = i + 1) {
    ordering = self.orderings[i];
    order = compareValues(ordering.key:evaluate(a), ordering.key:evaluate(b));
    if (order != 0) { return order * ordering.direction; }
  }
  return 0;
};

Sort.load = function (self) {
  return sorted(self.inputs[0]:toArray(), function (a, b) { return self:compare(a, b); });
};

Limit = new(Operator);
Limit.create = function (class, input, count) {
  self = new(class):init(input.columns, count, [input]);
  self.remaining = count;
  return self;
};

Limit.label = function (self) { return "limit"; };

Limit.next = function (self) {
  if (self.remaining == 0) { return null; }
  self.remaining = self.remaining - 1;
  return self.inputs[0]:next();
};

Assign = new(Operator);
Assign.create = function (class, input, target, value) {
  self = new(class):init(input.columns, input.estimate, [input]);
  self.target = target:bind(input.columns);
  self.value = value:bind(input.columns);
  return self;
};

Assign.label = function (self) { return "assign " + self.target.name; };

Assign.next = function (self) {
  row = self.inputs[0]:next();
  if (row != null) { row[self.target.position] = self.value:evaluate(row); }
  return row;
};

// Planning. The planner holds the conditions that no operator checks yet.

Planner = new();
Planner.create = function (class, tables, condition) {
  self = new(class);
  self.tables = tables;
  self.pending = [];
  if (condition != null) { self.pending = condition:conjuncts(); }
  return self;
};

Planner.withFilters = function (self, input) {
  ready = filter(self.pending, function (test) { return test:needsOnly(input.columns); });
  self.pending = filter(self.pending, function (test) { return indexOf(ready, test) < 0; });
  return reduce(ready, input, function (plan, test) { return Filter:create(plan, test); });
};

Planner.access = function (self, name) {
  table = self.tables[name];
  best = TableScan:create(table);
  used = null;
  each(table.indexes, function (index) {
    each(self.pending, function (test) {
      bounds = test:boundsOf(index.column);
      if (bounds == null) { return; }
      scan = IndexScan:create(table, index, bounds[0], bounds[1]);
      if (scan.estimate < best.estimate) {
        best = scan;
        used = test;
      }
    });
  });
  self.pending = filter(self.pending, function (test) { return test != used; });
  return self:withFilters(best);
};

Planner.join = function (self, left, clause) {
  table = self.tables[clause.table];
  index = table:indexOn(clause.rightKey.name);
  if (index != null && left.estimate < length(table.rows)) {
    return self:withFilters(IndexJoin:create(left, table, clause.leftKey, index));
  }
  right = self:access(clause.table);
  return self:withFilters(HashJoin:create(left, right, clause.leftKey, clause.rightKey));
};

Select = new();
Select.plan = function (self, tables) {
  planner = Planner:create(tables, self.condition);
  plan = reduce(self.joins, planner:access(self.table), function (left, clause) {
    return planner:join(left, clause);
  });
  if (length(planner.pending) > 0) { fail("a condition names an unknown column"); }
  if (some(self.outputs, function (output) { return output:isAggregate(); })) {
    plan = Group:create(plan, self.names, self.outputs, self.groupKeys);
  } else {
    plan = Project:create(plan, self.names, self.outputs);
  }
  if (self.having != null) { plan = Filter:create(plan, self.having); }
  if (length(self.orderings) > 0) { plan = Sort:create(plan, self.orderings); }
  if (self.limit != null) { plan = Limit:create(plan, self.limit); }
  return plan;
};

Update = new();
Update.plan = function (self, tables) {
  rows = Planner:create(tables, self.condition):access(self.table);
  return Assign:create(rows, self.target, self.value);
};

// Parsing

function isDigit(code) { return code >= 48 && code <= 57; }
function isLetter(code) { return (code >= 97 && code <= 122) || code == 95; }

function newToken(kind, text) {
  token = new();
  token.kind = kind;
  token.text = text;
  return token;
}

function tokenize(source) {
  tokens = [];
  position = 0;
  takeWhile = function (test) {
    from = position;
    while (position < length(source) && test(charCode(source, position))) {
      position = position + 1;
    }
    return substring(source, from, position);
  };
  while (position < length(source)) {
    code = charCode(source, position);
    if (isDigit(code)) {
      push(tokens, newToken("number", takeWhile(isDigit)));
    } else if (isLetter(code)) {
      push(tokens, newToken("word", takeWhile(isLetter)));
    } else {
      position = position + 1;
      if (code == 39) {
        push(tokens, newToken("text", takeWhile(function (next) { return next != 39; })));
        position = position + 1;
      } else if (code != 32) {
        push(tokens, newToken("symbol", fromCharCode(code)));
      }
    }
  }
  push(tokens, newToken("end", ""));
  return tokens;
}

function dictionary(pairs) {
  entries = new();
  each(pairs, function (pair) { entries[pair[0]] = pair[1]; });
  return entries;
}

AGGREGATES = dictionary([
  ["count", Count], ["sum", Sum], ["avg", Average], ["min", Minimum], ["max", Maximum]
]);

// The binary operators, loosest first.
LEVELS = [
  dictionary([["or", Or]]),
  dictionary([["and", And]]),
  dictionary([["=", Equal], ["<", Less], [">", Greater], ["contains", Contains]]),
  dictionary([["+", Add], ["-", Subtract]]),
  dictionary([["*", Multiply], ["/", Divide]])
];
COMPARISON_LEVEL = 2;

Parser = new();
Parser.create = function (class, source) {
  self = new(class);
  self.tokens = tokenize(source);
  self.position = 0;
  return self;
};

Parser.peek = function (self) { return self.tokens[self.position]; };

Parser.take = function (self) {
  self.position = self.position + 1;
  return self.tokens[self.position - 1];
};

Parser.accept = function (self, text) {
  if (self:peek().kind == "text" || self:peek().text != text) { return false; }
  self:take();
  return true;
};

Parser.expect = function (self, text) {
  if (!self:accept(text)) { fail("expected " + text + ", found " + self:peek().text); }
};

Parser.list = function (self, parseItem) {
  items = [parseItem()];
  while (self:accept(",")) { push(items, parseItem()); }
  return items;
};

Parser.after = function (self, word) {
  self:expect(word);
  return self:expression(0);
};

Parser.optional = function (self, word) {
  if (self:accept(word)) { return self:expression(0); }
  return null;
};

Parser.expression = function (self, level) {
  if (level == length(LEVELS)) { return self:primary(); }
  left = self:expression(level + 1);
  while (has(LEVELS[level], self:peek().text)) {
    class = LEVELS[level][self:take().text];
    left = class:create([left, self:expression(level + 1)]);
  }
  if (level == COMPARISON_LEVEL) { return self:membership(left); }
  return left;
};

Parser.membership = function (self, operand) {
  if (self:accept("between")) {
    low = self:expression(COMPARISON_LEVEL + 1);
    self:expect("and");
    return Between:create([operand, low, self:expression(COMPARISON_LEVEL + 1)]);
  }
  if (!self:accept("in")) { return operand; }
  self:expect("(");
  choices = self:list(function () { return self:primary().value; });
  self:expect(")");
  return OneOf:among(operand, choices);
};

Parser.closedBy = function (self, word, expression) {
  self:expect(word);
  return expression;
};

Parser.primary = function (self) {
  if (self:accept("(")) { return self:closedBy(")", self:expression(0)); }
  if (self:accept("not")) { return Not:create([self:expression(COMPARISON_LEVEL)]); }
  token = self:take();
  if (token.kind == "number") { return Literal:of(toNumber(token.text)); }
  if (token.kind == "text") { return Literal:of(token.text); }
  if (!has(AGGREGATES, token.text)) { return Column:named(token.text); }
  return self:closedBy(")", Aggregate:over(AGGREGATES[token.text], self:after("(")));
};

Parser.joinClause = function (self) {
  clause = new();
  clause.table = self:take().text;
  self:expect("on");
  clause.leftKey = self:primary();
  self:expect("=");
  clause.rightKey = self:primary();
  return clause;
};

Parser.ordering = function (self) {
  ordering = new();
  ordering.key = self:expression(0);
  ordering.direction = 1;
  if (self:accept("desc")) { ordering.direction = -1; }
  return ordering;
};

Parser.byList = function (self, word, parseItem) {
  if (!self:accept(word)) { return []; }
  self:expect("by");
  return self:list(parseItem);
};

Parser.select = function (self) {
  query = new(Select);
  query.names = [];
  query.outputs = self:list(function () {
    output = self:expression(0);
    if (self:accept("as")) {
      push(query.names, self:take().text);
    } else {
      push(query.names, output.name);
    }
    return output;
  });
  self:expect("from");
  query.table = self:take().text;
  query.joins = [];
  while (self:accept("join")) { push(query.joins, self:joinClause()); }
  query.condition = self:optional("where");
  query.groupKeys = self:byList("group", function () { return self:expression(0); });
  query.having = self:optional("having");
  query.orderings = self:byList("order", function () { return self:ordering(); });
  query.limit = null;
  if (self:accept("limit")) { query.limit = self:primary().value; }
  return query;
};

Parser.update = function (self) {
  query = new(Update);
  query.table = self:take().text;
  self:expect("set");
  query.target = self:primary();
  query.value = self:after("=");
  query.condition = self:optional("where");
  return query;
};

Parser.statement = function (self) {
  if (self:accept("update")) { return self:closedBy("", self:update()); }
  self:expect("select");
  return self:closedBy("", self:select());
};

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

Random.pick = function (self, items) { return items[self:below(length(items))]; };

Random.range = function (self, limit, width) {
  low = self:below(limit - width);
  return " between " + low + " and " + (low + width);
};

DAYS = 2000;
REGIONS = ["north", "south", "east", "west", "coast", "islands", "highlands", "capital"];
SEGMENTS = ["retail", "trade", "public", "export", "online"];
STATUSES = ["open", "paid", "shipped", "returned"];
MODES = ["air", "rail", "road", "sea", "post"];
COLOURS = ["red", "green", "blue", "black", "white", "amber", "grey"];
GOODS = ["bolt", "hinge", "valve", "cable", "lamp", "pump", "brush", "panel", "spring"];
SYLLABLES = ["an", "bel", "cor", "da", "el", "fin", "gar", "hol", "is", "jun", "ka", "lor"];

function productCount(size) { return 20 + size / 10; }

function createTables(size) {
  random = Random:create(1);
  regions = Table:create("regions", ["r_id", "r_name"], []);
  products = Table:create("products", ["p_id", "p_name", "p_kind", "p_price"], ["p_id"]);
  customers = Table:create(
    "customers", ["c_id", "c_name", "c_region", "c_segment", "c_balance"], ["c_id"]);
  orders = Table:create(
    "orders", ["o_id", "o_customer", "o_day", "o_status"], ["o_id", "o_customer", "o_day"]);
  items = Table:create(
    "items", ["i_order", "i_product", "i_quantity", "i_discount", "i_mode", "i_delay"],
    ["i_order", "i_product"]);
  each(REGIONS, function (region) { regions:insert([length(regions.rows), region]); });
  for (id = 0; id < productCount(size); id = id + 1) {
    kind = random:pick(GOODS);
    products:insert([id, random:pick(COLOURS) + " " + kind, kind, 100 + random:below(900)]);
  }
  for (id = 0; id < size; id = id + 1) {
    name = random:pick(SYLLABLES) + random:pick(SYLLABLES) + random:pick(SYLLABLES);
    region = random:below(length(REGIONS));
    customers:insert([id, name, region, random:pick(SEGMENTS), random:below(10000)]);
  }
  for (id = 0; id < 4 * size; id = id + 1) {
    orders:insert([id, random:below(size), random:below(DAYS), random:pick(STATUSES)]);
    for (lines = 1 + random:below(7); lines > 0; lines = lines - 1) {
      items:insert([
        id, random:below(productCount(size)), 1 + random:below(20), random:below(30),
        random:pick(MODES), random:below(40)
      ]);
    }
  }
  all = [regions, products, customers, orders, items];
  return dictionary(map(all, function (table) { return [table.name, table]; }));
}

// Short statements that touch a few rows each.
function transactions(random, size) {
  customer = random:below(size);
  return [
    "select o_id, o_day, o_status from orders where o_customer = " + customer
      + " order by o_day desc, o_id limit 3",
    "select p_name, i_quantity * p_price as cost from items join products on i_product = p_id"
      + " where i_order = " + random:below(4 * size),
    "update customers set c_balance = c_balance / 2 + " + random:below(5000)
      + " where c_id = " + customer,
    "update orders set o_status = '" + random:pick(STATUSES) + "' where o_id = "
      + random:below(4 * size) + " and not o_status = 'returned'"
  ];
}

// Long statements that join, group and sort thousands of rows.
function reports(random, size) {
  return [
    "select i_mode, o_status, count(1) as lines, sum(i_quantity) as units, avg(i_delay) as delay"
      + " from orders join items on o_id = i_order where o_day" + random:range(DAYS, 30)
      + " group by i_mode, o_status order by i_mode, o_status",
    "select r_name, sum(i_quantity * p_price * (100 - i_discount) / 100) as revenue from orders"
      + " join customers on o_customer = c_id join regions on c_region = r_id"
      + " join items on o_id = i_order join products on i_product = p_id"
      + " where o_day" + random:range(DAYS, 40) + " and c_segment in ('retail', 'online')"
      + " and p_price > 200 group by r_name order by revenue desc, r_name",
    "select c_id, c_name, count(1) as placed, max(o_day) as latest from customers"
      + " join orders on c_id = o_customer where c_id" + random:range(size, size / 25)
      + " and (o_status = 'open' or c_balance < 5000) group by c_id having placed > 2"
      + " order by placed desc, c_name, c_id limit 25",
    "select c_name, c_balance, c_id from customers where c_segment = '" + random:pick(SEGMENTS)
      + "' and c_name contains '" + random:pick(SYLLABLES) + "' and c_balance"
      + random:range(10000, 4000) + " order by c_name, c_id limit 50",
    "select p_kind, min(p_name) as sample, sum(i_delay / 7) as late"
      + " from items join products on i_product = p_id where i_order"
      + random:range(4 * size, size / 20) + " and not i_mode in ('air', 'post')"
      + " group by p_kind order by late, p_kind",
    "select o_day / 100 as period, sum(i_quantity) as units from items"
      + " join orders on i_order = o_id where i_product"
      + random:range(productCount(size), 15) + " group by o_day / 100 order by period"
  ];
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function mixText(checksum, text) {
  for (i = 0; i < length(text); i = i + 1) { checksum = mix(checksum, charCode(text, i)); }
  return checksum;
}

function run(tables, size, seed) {
  random = Random:create(seed);
  checksum = seed;
  execute = function (source) {
    plan = Parser:create(source):statement():plan(tables);
    checksum = mixText(checksum, plan:explain());
    plan:drain(function (row) { checksum = mixText(checksum, join(row, ",")); });
  };
  for (i = 0; i <= size / 200; i = i + 1) { each(transactions(random, size), execute); }
  each(reports(random, size), execute);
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
  size = wordOr(0, 30000);
  rounds = wordOr(1, 20);
  tables = createTables(size);
  checksum = 1;
  for (round = 0; round < rounds; round = round + 1) {
    start = nanoTime();
    checksum = mix(checksum, run(tables, size, checksum));
    elapsed = nanoTime() - start;
    println("round " + elapsed / 1000);
  }
  println("result " + checksum);
}
