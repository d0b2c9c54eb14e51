// A spreadsheet. It parses formulas, fills them down a ledger, keeps the graph of their
// dependencies, recalculates what each edit or undo touches, and formats the sheet as text. The
// size is the number of rows after the first page.

// Collections. A subclass of Collection needs only `each`.

Collection = new();
Collection.fold = function (self, total, combine) {
  self:each(function (item) { total = combine(total, item); });
  return total;
};

Collection.map = function (self, transform) {
  results = List:empty();
  self:each(function (item) { results:add(transform(item)); });
  return results;
};

Collection.filter = function (self, test) {
  results = List:empty();
  self:each(function (item) { if (test(item)) { results:add(item); } });
  return results;
};

Collection.join = function (self, separator) {
  text = null;
  self:each(function (item) {
    if (text == null) { text = item; } else { text = text + separator + item; }
  });
  return text;
};

List = new(Collection);
List.empty = function (class) { return class:of([]); };

List.of = function (class, items) {
  self = new(class);
  self.items = items;
  return self;
};

List.size = function (self) { return length(self.items); };
List.at = function (self, index) { return self.items[index]; };
List.add = function (self, item) { push(self.items, item); };
List.removeLast = function (self) { return pop(self.items); };

// It also visits the items that the action adds.
List.each = function (self, action) {
  for (i = 0; i < self:size(); i = i + 1) { action(self:at(i)); }
};

List.find = function (self, test) {
  for (i = 0; i < self:size(); i = i + 1) {
    if (test(self:at(i))) { return self:at(i); }
  }
  return null;
};

// Removes one occurrence, and does not keep the order.
List.remove = function (self, item) {
  index = self:size() - 1;
  while (self:at(index) != item) { index = index - 1; }
  self.items[index] = self:at(self:size() - 1);
  self:removeLast();
};

// The integers from the first to the last.
Interval = new(Collection);
Interval.of = function (class, first, last) {
  self = new(class);
  self.first = first;
  self.last = last;
  return self;
};

Interval.each = function (self, action) {
  for (i = self.first; i <= self.last; i = i + 1) { action(i); }
};

function dictionary(pairs) {
  entries = new();
  List:of(pairs):each(function (pair) { entries[pair[0]] = pair[1]; });
  return entries;
}

function repeat(text, count) {
  result = "";
  for (i = 0; i < count; i = i + 1) { result = result + text; }
  return result;
}

function zeroPadded(number, width) { return repeat("0", width - length("" + number)) + number; }

// Values

QUOTE = fromCharCode(34);

Value = new();
Value.of = function (class, content) {
  self = new(class);
  self.content = content;
  return self;
};

Value.isNumber = function (self) { return false; };
Value.isError = function (self) { return false; };
Value.isTrue = function (self) { return false; };
Value.asNumber = function (self) { return WRONG_TYPE; };
Value.equals = function (self, other) { return self.content == other.content; };
Value.toText = function (self) { return self.content; };
Value.toSource = function (self) { return self:toText(); };
Value.display = function (self, format, width) { return padRight(self:toText(), width); };

NumberValue = new(Value);
NumberValue.isNumber = function (self) { return true; };
NumberValue.isTrue = function (self) { return self.content != 0.0; };
NumberValue.asNumber = function (self) { return self; };
NumberValue.toText = function (self) { return GENERAL:format(self.content); };

NumberValue.display = function (self, format, width) {
  text = format:format(self.content);
  if (length(text) > width) { return repeat("#", width); }
  return repeat(" ", width - length(text)) + text;
};

TextValue = new(Value);
TextValue.toSource = function (self) { return QUOTE + self.content + QUOTE; };

BooleanValue = new(Value);
BooleanValue.isTrue = function (self) { return self == TRUE; };

BooleanValue.asNumber = function (self) {
  if (self:isTrue()) { return NumberValue:of(1.0); }
  return ZERO;
};

ErrorValue = new(Value);
ErrorValue.isError = function (self) { return true; };
ErrorValue.asNumber = function (self) { return self; };

BlankValue = new(Value);
BlankValue.asNumber = function (self) { return ZERO; };

ZERO = NumberValue:of(0.0);
BLANK = BlankValue:of("");
TRUE = BooleanValue:of("TRUE");
FALSE = BooleanValue:of("FALSE");
WRONG_TYPE = ErrorValue:of("#VALUE!");
DIVISION_BY_ZERO = ErrorValue:of("#DIV/0!");
NOT_FOUND = ErrorValue:of("#N/A");
CYCLE = ErrorValue:of("#CYCLE!");

function truth(condition) {
  if (condition) { return TRUE; }
  return FALSE;
}

function padRight(text, width) {
  if (length(text) > width) { return substring(text, 0, width); }
  return text + repeat(" ", width - length(text));
}

// Number formats

POWERS_OF_TEN = [1, 10, 100, 1000];

FixedFormat = new();
FixedFormat.create = function (class, decimals) {
  self = new(class);
  self.decimals = decimals;
  return self;
};

FixedFormat.format = function (self, number) {
  scale = POWERS_OF_TEN[self.decimals];
  units = floor(abs(number) * scale + 0.5);
  text = self:whole(units / scale) + self:fraction(units % scale);
  if (number < 0.0 && units > 0) { return self:negative(text); }
  return text;
};

FixedFormat.whole = function (self, number) { return "" + number; };
FixedFormat.negative = function (self, text) { return "-" + text; };

FixedFormat.fraction = function (self, digits) {
  if (self.decimals == 0) { return ""; }
  return "." + zeroPadded(digits, self.decimals);
};

GeneralFormat = new(FixedFormat);
GeneralFormat.fraction = function (self, digits) {
  if (digits == 0) { return ""; }
  return FixedFormat.fraction(self, digits);
};

MoneyFormat = new(FixedFormat);
MoneyFormat.negative = function (self, text) { return "(" + text + ")"; };

MoneyFormat.whole = function (self, number) {
  if (number < 1000) { return "$" + number; }
  return self:whole(number / 1000) + "," + zeroPadded(number % 1000, 3);
};

PercentFormat = new(FixedFormat);
PercentFormat.format = function (self, number) {
  return FixedFormat.format(self, number * 100.0) + "%";
};

GENERAL = GeneralFormat:create(2);
WHOLE = FixedFormat:create(0);
MONEY = MoneyFormat:create(2);
PERCENT = PercentFormat:create(1);

// Formulas

Formula = new();
Formula.eachCell = function (self, sheet, action) {};
Formula.eachValue = function (self, sheet, action) { action(self:evaluate(sheet)); };
Formula.shifted = function (self, rows) { return self; };

Constant = new(Formula);
Constant.create = function (class, value) {
  self = new(class);
  self.value = value;
  return self;
};

Constant.evaluate = function (self, sheet) { return self.value; };
Constant.toSource = function (self) { return self.value:toSource(); };

Reference = new(Formula);
Reference.create = function (class, column, row) {
  self = new(class);
  self.column = column;
  self.row = row;
  return self;
};

Reference.evaluate = function (self, sheet) { return sheet:cell(self.column, self.row).value; };
Reference.eachCell = function (self, sheet, action) { action(sheet:cell(self.column, self.row)); };

Reference.shifted = function (self, rows) {
  return Reference:create(self.column, self.row + rows);
};

Reference.toSource = function (self) { return fromCharCode(65 + self.column) + self.row; };

// A reference such as B$2, which keeps its row when it is copied.
AnchoredReference = new(Reference);
AnchoredReference.shifted = function (self, rows) { return self; };

AnchoredReference.toSource = function (self) {
  return fromCharCode(65 + self.column) + "$" + self.row;
};

Range = new(Formula);
Range.create = function (class, from, to) {
  self = new(class);
  self.from = from;
  self.to = to;
  return self;
};

Range.rows = function (self) { return Interval:of(self.from.row, self.to.row); };
Range.evaluate = function (self, sheet) { return WRONG_TYPE; };
Range.toSource = function (self) { return self.from:toSource() + ":" + self.to:toSource(); };

Range.shifted = function (self, rows) {
  return Range:create(self.from:shifted(rows), self.to:shifted(rows));
};

Range.eachCell = function (self, sheet, action) {
  columns = Interval:of(self.from.column, self.to.column);
  self:rows():each(function (row) {
    columns:each(function (column) { action(sheet:cell(column, row)); });
  });
};

Range.eachValue = function (self, sheet, action) {
  self:eachCell(sheet, function (cell) { action(cell.value); });
};

Operation = new(Formula);
Operation.create = function (class, operator, left, right) {
  self = new(class);
  self.operator = operator;
  self.left = left;
  self.right = right;
  return self;
};

Operation.evaluate = function (self, sheet) {
  left = self.left:evaluate(sheet);
  if (left:isError()) { return left; }
  right = self.right:evaluate(sheet);
  if (right:isError()) { return right; }
  return self.operator:apply(left, right);
};

Operation.eachCell = function (self, sheet, action) {
  self.left:eachCell(sheet, action);
  self.right:eachCell(sheet, action);
};

Operation.shifted = function (self, rows) {
  return Operation:create(self.operator, self.left:shifted(rows), self.right:shifted(rows));
};

Operation.toSource = function (self) {
  return "(" + self.left:toSource() + self.operator.symbol + self.right:toSource() + ")";
};

Call = new(Formula);
Call.create = function (class, callee, operands) {
  self = new(class);
  self.callee = callee;
  self.operands = operands;
  return self;
};

Call.evaluate = function (self, sheet) { return self.callee:call(sheet, self.operands); };

Call.eachCell = function (self, sheet, action) {
  self.operands:each(function (operand) { operand:eachCell(sheet, action); });
};

Call.shifted = function (self, rows) {
  moved = self.operands:map(function (operand) { return operand:shifted(rows); });
  return Call:create(self.callee, moved);
};

Call.toSource = function (self) {
  sources = self.operands:map(function (operand) { return operand:toSource(); });
  return self.callee.name + "(" + sources:join(",") + ")";
};

// Operators

Operator = new();
Operator.create = function (class, symbol, precedence, compute) {
  self = new(class);
  self.symbol = symbol;
  self.precedence = precedence;
  self.compute = compute;
  return self;
};

Operator.apply = function (self, left, right) { return self.compute(left, right); };

NumericOperator = new(Operator);
NumericOperator.apply = function (self, left, right) {
  a = left:asNumber();
  b = right:asNumber();
  if (a:isError() || b:isError()) { return WRONG_TYPE; }
  return self.compute(a.content, b.content);
};

function quotient(a, b) {
  if (b == 0.0) { return DIVISION_BY_ZERO; }
  return NumberValue:of(a / b);
}

OPERATORS = dictionary(List:of([
  Operator:create("=", 1, function (a, b) { return truth(a:equals(b)); }),
  NumericOperator:create("<", 1, function (a, b) { return truth(a < b); }),
  NumericOperator:create(">", 1, function (a, b) { return truth(a > b); }),
  Operator:create("&", 2, function (a, b) { return TextValue:of(a:toText() + b:toText()); }),
  NumericOperator:create("+", 3, function (a, b) { return NumberValue:of(a + b); }),
  NumericOperator:create("-", 3, function (a, b) { return NumberValue:of(a - b); }),
  NumericOperator:create("*", 4, function (a, b) { return NumberValue:of(a * b); }),
  NumericOperator:create("/", 4, quotient)
]):map(function (operator) { return [operator.symbol, operator]; }).items);

// Functions

// One that decides for itself which of its operands to evaluate.
Builtin = new();
Builtin.create = function (class, name, compute) {
  self = new(class);
  self.name = name;
  self.compute = compute;
  return self;
};

Builtin.call = function (self, sheet, operands) { return self.compute(sheet, operands); };

// One that takes values, and passes on the first error among them.
StrictBuiltin = new(Builtin);
StrictBuiltin.call = function (self, sheet, operands) {
  values = operands:map(function (operand) { return operand:evaluate(sheet); });
  error = values:find(function (value) { return value:isError(); });
  if (error != null) { return error; }
  return self.compute(values);
};

// One that takes all the numbers in its operands.
Statistic = new(Builtin);
Statistic.call = function (self, sheet, operands) {
  numbers = List:empty();
  error = null;
  operands:each(function (operand) {
    operand:eachValue(sheet, function (value) {
      if (value:isNumber()) { numbers:add(value.content); }
      if (value:isError() && error == null) { error = value; }
    });
  });
  if (error != null) { return error; }
  return self.compute(numbers);
};

function total(numbers) { return numbers:fold(0.0, function (sum, x) { return sum + x; }); }

function extreme(numbers, isBetter) {
  if (numbers:size() == 0) { return ZERO; }
  return NumberValue:of(numbers:fold(numbers:at(0), function (best, x) {
    if (isBetter(x, best)) { return x; }
    return best;
  }));
}

function deviation(numbers) {
  if (numbers:size() < 2) { return DIVISION_BY_ZERO; }
  mean = total(numbers) / numbers:size();
  squares = numbers:map(function (x) { return (x - mean) * (x - mean); });
  return NumberValue:of(sqrt(total(squares) / (numbers:size() - 1)));
}

function rounded(values) {
  number = values:at(0):asNumber();
  if (number:isError()) { return number; }
  scale = POWERS_OF_TEN[floor(values:at(1).content)];
  return NumberValue:of(toFloat(floor(number.content * scale + 0.5)) / scale);
}

function prefix(values) {
  text = values:at(0):toText();
  count = floor(values:at(1).content);
  if (count < length(text)) { text = substring(text, 0, count); }
  return TextValue:of(text);
}

function allTrue(values) {
  return truth(values:find(function (value) { return !value:isTrue(); }) == null);
}

function choice(sheet, operands) {
  condition = operands:at(0):evaluate(sheet);
  if (condition:isError()) { return condition; }
  if (condition:isTrue()) { return operands:at(1):evaluate(sheet); }
  return operands:at(2):evaluate(sheet);
}

function fallback(sheet, operands) {
  value = operands:at(0):evaluate(sheet);
  if (value:isError()) { return operands:at(1):evaluate(sheet); }
  return value;
}

function lookUp(sheet, operands) {
  key = operands:at(0):evaluate(sheet);
  range = operands:at(1);
  column = range.from.column + floor(operands:at(2):evaluate(sheet).content) - 1;
  for (row = range.from.row; row <= range.to.row; row = row + 1) {
    if (sheet:cell(range.from.column, row).value:equals(key)) {
      return sheet:cell(column, row).value;
    }
  }
  return NOT_FOUND;
}

function matchingRows(sheet, operands) {
  range = operands:at(0);
  key = operands:at(1):evaluate(sheet);
  return range:rows():filter(function (row) {
    return sheet:cell(range.from.column, row).value:equals(key);
  });
}

function countMatching(sheet, operands) {
  return NumberValue:of(toFloat(matchingRows(sheet, operands):size()));
}

function sumMatching(sheet, operands) {
  column = operands:at(2).from.column;
  rows = matchingRows(sheet, operands);
  values = rows:map(function (row) { return sheet:cell(column, row).value; });
  numbers = values:filter(function (value) { return value:isNumber(); });
  return NumberValue:of(total(numbers:map(function (value) { return value.content; })));
}

BUILTINS = dictionary(List:of([
  Statistic:create("SUM", function (xs) { return NumberValue:of(total(xs)); }),
  Statistic:create("AVERAGE", function (xs) { return quotient(total(xs), toFloat(xs:size())); }),
  Statistic:create("MIN", function (xs) { return extreme(xs, function (a, b) { return a < b; }); }),
  Statistic:create("MAX", function (xs) { return extreme(xs, function (a, b) { return a > b; }); }),
  Statistic:create("STDEV", deviation),
  StrictBuiltin:create("ROUND", rounded),
  StrictBuiltin:create("LEFT", prefix),
  StrictBuiltin:create("AND", allTrue),
  Builtin:create("IF", choice),
  Builtin:create("IFERROR", fallback),
  Builtin:create("VLOOKUP", lookUp),
  Builtin:create("COUNTIF", countMatching),
  Builtin:create("SUMIF", sumMatching)
]):map(function (builtin) { return [builtin.name, builtin]; }).items);

// Parsing

function isDigit(code) { return code >= 48 && code <= 57; }
function isNumeric(code) { return isDigit(code) || code == 46; }
function isCapital(code) { return code >= 65 && code <= 90; }

Parser = new();
Parser.create = function (class, source) {
  self = new(class);
  self.source = source;
  self.position = 0;
  return self;
};

Parser.sees = function (self, test) {
  return self.position < length(self.source) && test(charCode(self.source, self.position));
};

Parser.peek = function (self) {
  if (self.position == length(self.source)) { return ""; }
  return substring(self.source, self.position, self.position + 1);
};

Parser.accept = function (self, symbol) {
  if (self:peek() != symbol) { return false; }
  self.position = self.position + 1;
  return true;
};

Parser.closedBy = function (self, symbol, result) {
  if (!self:accept(symbol)) {
    println("error: expected '" + symbol + "' in " + self.source);
    exit(1);
  }
  return result;
};

Parser.takeWhile = function (self, test) {
  from = self.position;
  while (self:sees(test)) { self.position = self.position + 1; }
  return substring(self.source, from, self.position);
};

Parser.number = function (self) {
  return Constant:create(NumberValue:of(toFloat(toNumber(self:takeWhile(isNumeric)))));
};

Parser.reference = function (self, letter) {
  kind = Reference;
  if (self:accept("$")) { kind = AnchoredReference; }
  return kind:create(charCode(letter, 0) - 65, toNumber(self:takeWhile(isDigit)));
};

Parser.operands = function (self) {
  operands = List:of([self:expression(1)]);
  while (self:accept(",")) { operands:add(self:expression(1)); }
  return self:closedBy(")", operands);
};

Parser.primary = function (self) {
  if (self:sees(isDigit)) { return self:number(); }
  if (self:accept("(")) { return self:closedBy(")", self:expression(1)); }
  if (self:accept(QUOTE)) {
    text = self:takeWhile(function (code) { return code != 34; });
    return self:closedBy(QUOTE, Constant:create(TextValue:of(text)));
  }
  name = self:takeWhile(isCapital);
  if (self:accept("(")) { return Call:create(BUILTINS[name], self:operands()); }
  from = self:reference(name);
  if (!self:accept(":")) { return from; }
  return Range:create(from, self:reference(self:takeWhile(isCapital)));
};

Parser.expression = function (self, precedence) {
  left = self:primary();
  while (has(OPERATORS, self:peek()) && OPERATORS[self:peek()].precedence >= precedence) {
    operator = OPERATORS[self:peek()];
    self:accept(operator.symbol);
    left = Operation:create(operator, left, self:expression(operator.precedence + 1));
  }
  return left;
};

// What a user types into a cell: a formula, a number or text.
Parser.entry = function (self) {
  if (self:accept("=")) { return self:closedBy("", self:expression(1)); }
  if (self:sees(isDigit)) { return self:closedBy("", self:number()); }
  return Constant:create(TextValue:of(self.source));
};

// The sheet

NO_FORMULA = Constant:create(BLANK);

Cell = new();
Cell.create = function (class) {
  self = new(class);
  self.formula = NO_FORMULA;
  self.value = BLANK;
  self.dependents = List:empty();
  self.isStale = false;
  self.staleInputs = 0;
  return self;
};

Sheet = new();
Sheet.create = function (class, columns, rows) {
  self = new(class);
  self.columns = columns;
  self.cells = Interval:of(1, columns * rows):map(function (i) { return Cell:create(); });
  self.stale = List:empty();
  self.evaluations = 0;
  return self;
};

Sheet.cell = function (self, column, row) {
  return self.cells:at((row - 1) * self.columns + column);
};

Sheet.markStale = function (self, cell) {
  if (cell.isStale) { return; }
  cell.isStale = true;
  self.stale:add(cell);
};

// Returns the formula that the cell had.
Sheet.replace = function (self, cell, formula) {
  old = cell.formula;
  old:eachCell(self, function (input) { input.dependents:remove(cell); });
  cell.formula = formula;
  formula:eachCell(self, function (input) { input.dependents:add(cell); });
  self:markStale(cell);
  return old;
};

// Evaluates each stale cell after its inputs. Those that never get their turn depend on a cycle.
Sheet.recalculate = function (self) {
  self.stale:each(function (cell) {
    cell.dependents:each(function (dependent) {
      dependent.staleInputs = dependent.staleInputs + 1;
      self:markStale(dependent);
    });
  });
  ready = self.stale:filter(function (cell) { return cell.staleInputs == 0; });
  ready:each(function (cell) {
    cell.value = cell.formula:evaluate(self);
    cell.dependents:each(function (dependent) {
      dependent.staleInputs = dependent.staleInputs - 1;
      if (dependent.staleInputs == 0) { ready:add(dependent); }
    });
  });
  self.stale:each(function (cell) {
    if (cell.staleInputs > 0) { cell.value = CYCLE; }
    cell.staleInputs = 0;
    cell.isStale = false;
  });
  self.evaluations = self.evaluations + ready:size();
  self.stale = List:empty();
};

// Editing

Command = new();
Command.at = function (class, column, row) {
  self = new(class);
  self.column = column;
  self.row = row;
  self.replaced = List:empty();
  return self;
};

Command.write = function (self, sheet, row, formula) {
  cell = sheet:cell(self.column, row);
  self.replaced:add([cell, sheet:replace(cell, formula)]);
};

Command.undo = function (self, sheet) {
  self.replaced:each(function (pair) { sheet:replace(pair[0], pair[1]); });
};

Enter = new(Command);
Enter.create = function (class, column, row, source) {
  self = class:at(column, row);
  self.source = source;
  return self;
};

Enter.perform = function (self, sheet) {
  self:write(sheet, self.row, Parser:create(self.source):entry());
};

Clear = new(Command);
Clear.perform = function (self, sheet) { self:write(sheet, self.row, NO_FORMULA); };

FillDown = new(Command);
FillDown.create = function (class, column, row, lastRow) {
  self = class:at(column, row);
  self.lastRow = lastRow;
  return self;
};

FillDown.perform = function (self, sheet) {
  formula = sheet:cell(self.column, self.row).formula;
  Interval:of(self.row + 1, self.lastRow):each(function (row) {
    self:write(sheet, row, formula:shifted(row - self.row));
  });
};

Editor = new();
Editor.create = function (class, sheet) {
  self = new(class);
  self.sheet = sheet;
  self.history = List:empty();
  return self;
};

Editor.perform = function (self, command) {
  command:perform(self.sheet);
  self.history:add(command);
};

Editor.enter = function (self, column, row, source) {
  self:perform(Enter:create(column, row, source));
};

Editor.fill = function (self, column, row, lastRow, source) {
  self:enter(column, row, source);
  self:perform(FillDown:create(column, row, lastRow));
};

Editor.undo = function (self) { self.history:removeLast():undo(self.sheet); };

// A view shows some columns, each as [column, width, format].
View = new();
View.create = function (class, columns) {
  self = new(class);
  self.columns = List:of(columns);
  return self;
};

View.show = function (self, cell, width, format) { return cell.value:display(format, width); };

View.render = function (self, sheet, rows) {
  return rows:map(function (row) {
    return self.columns:map(function (layout) {
      return self:show(sheet:cell(layout[0], row), layout[1], layout[2]);
    }):join("|");
  });
};

FormulaView = new(View);
FormulaView.show = function (self, cell, width, format) { return cell.formula:toSource(); };

// The workload: sales in columns A to J, a price list with totals in K to O, and figures in P.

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

Random.pick = function (self, items) { return items:at(self:below(items:size())); };

Random.price = function (self) {
  return (1 + self:below(90)) + "." + zeroPadded(self:below(100), 2);
};

GOODS = List:of(["apples", "bread", "cheese", "dates", "eggs", "flour", "grapes", "honey"]);
COLUMNS = 16;
PAGE = 20;
EDITS = 24;

LEDGER_LAYOUT = [
  [0, 8, GENERAL], [1, 4, WHOLE], [2, 7, MONEY], [3, 10, MONEY], [4, 6, PERCENT], [5, 10, MONEY],
  [6, 13, MONEY], [7, 9, GENERAL], [8, 10, MONEY], [9, 12, GENERAL]
];
LEDGER = View:create(LEDGER_LAYOUT);
LEDGER_FORMULAS = FormulaView:create(LEDGER_LAYOUT);
SUMMARY = View:create([
  [10, 8, GENERAL], [11, 7, MONEY], [12, 5, WHOLE], [13, 13, MONEY], [14, 6, PERCENT],
  [15, 14, GENERAL]
]);

function quoted(text) { return QUOTE + text + QUOTE; }

function enterLedger(editor, random, last) {
  Interval:of(1, last):each(function (row) {
    editor:enter(0, row, random:pick(GOODS));
    editor:enter(1, row, "" + random:below(40));
  });
  editor:fill(2, 1, last, "=VLOOKUP(A1,K$1:L$8,2)");
  editor:fill(3, 1, last, "=B1*C1");
  editor:fill(4, 1, last, "=IF(AND(B1>10,D1>P$2),MIN(0.25,B1/200),0)");
  editor:fill(5, 1, last, "=IFERROR(ROUND(D1*(1-E1)*(1+P$1),2),0)");
  editor:enter(6, 1, "=F1");
  editor:fill(6, 2, last, "=G1+F2");
  editor:fill(7, 5, last, "=AVERAGE(F1:F5)");
  editor:fill(8, 5, last, "=F5-H5");
  editor:fill(9, 1, last, "=IF(B1=0," + quoted("none") + ",LEFT(A1,3)&" + quoted("@") + "&F1/B1)");
}

function enterSummary(editor, random, last) {
  Interval:of(1, GOODS:size()):each(function (row) {
    editor:enter(10, row, GOODS:at(row - 1));
    editor:enter(11, row, random:price());
  });
  sales = "F$1:F$" + last;
  editor:fill(12, 1, GOODS:size(), "=COUNTIF(A$1:A$" + last + ",K1)");
  editor:fill(13, 1, GOODS:size(), "=SUMIF(A$1:A$" + last + ",K1," + sales + ")");
  editor:fill(14, 1, GOODS:size(), "=N1/P$3");
  editor:enter(15, 1, "0.2");
  editor:enter(15, 2, "400");
  editor:enter(15, 3, "=SUM(" + sales + ")");
  editor:enter(15, 4, "=MAX(" + sales + ")-MIN(" + sales + ")");
  editor:enter(15, 5, "=STDEV(I5:I" + last + ")");
  editor:enter(15, 6, "=ROUND(P3-G" + last + ",1)=0");
}

// Some edits are mistakes: unknown goods, text for a number, and a cycle that is then undone.
function edit(editor, random, number, row) {
  kind = number % 12;
  if (kind == 1) {
    editor:enter(0, row, random:pick(GOODS));
  } else if (kind == 3) {
    editor:enter(11, 1 + random:below(GOODS:size()), random:price());
  } else if (kind == 4) {
    editor:enter(1, row, "=G" + row + "/1000");
  } else if (kind == 5) {
    editor:undo();
  } else if (kind == 6) {
    editor:enter(random:below(2), row, "unknown");
  } else if (kind == 8) {
    editor:perform(Clear:at(1, row));
  } else if (kind == 10) {
    editor:enter(15, 1, "0." + (10 + random:below(15)));
  } else {
    editor:enter(1, row, "=" + random:below(20) + "+" + random:below(5) + "*4");
  }
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function mixText(checksum, text) {
  for (i = 0; i < length(text); i = i + 1) { checksum = mix(checksum, charCode(text, i)); }
  return checksum;
}

function run(size, seed) {
  random = Random:create(seed);
  last = PAGE + size;
  sheet = Sheet:create(COLUMNS, last);
  editor = Editor:create(sheet);
  checksum = seed;
  show = function (view, from, to) {
    checksum = view:render(sheet, Interval:of(from, to)):fold(checksum, mixText);
  };
  enterLedger(editor, random, last);
  enterSummary(editor, random, last);
  sheet:recalculate();
  for (number = 0; number < EDITS; number = number + 1) {
    row = 1 + random:below(last - PAGE + 1);
    edit(editor, random, number, row);
    sheet:recalculate();
    show(LEDGER, row, row + PAGE - 1);
    show(SUMMARY, 1, GOODS:size());
  }
  show(LEDGER, 1, last);
  show(LEDGER_FORMULAS, 1, last);
  return mix(checksum, sheet.evaluations);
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
  size = wordOr(0, 800);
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
