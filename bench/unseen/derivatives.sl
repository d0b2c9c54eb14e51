// Differentiates random formulas again and again, simplifying as it goes. The trees are immutable.

// A linear congruential generator.
Random = new();
Random.below = function (self, limit) {
  self.seed = self.seed * 48271 % 2147483647;
  return self.seed % limit;
};

function newRandom() {
  random = new(Random);
  random.seed = 1;
  return random;
}

Constant = new();
Constant.derive = function (self) { return constant(0); };
Constant.at = function (self, x) { return self.value; };
Constant.equals = function (self, value) { return self.value == value; };

Formula = new();
Formula.equals = function (self, value) { return false; };

Variable = new(Formula);
Variable.derive = function (self) { return constant(1); };
Variable.at = function (self, x) { return x; };

Sum = new(Formula);
Sum.derive = function (self) { return add(self.left:derive(), self.right:derive()); };
Sum.at = function (self, x) { return (self.left:at(x) + self.right:at(x)) % 10007; };

Product = new(Formula);
Product.derive = function (self) {
  return add(multiply(self.left:derive(), self.right), multiply(self.left, self.right:derive()));
};
Product.at = function (self, x) { return self.left:at(x) * self.right:at(x) % 10007; };

function constant(value) {
  formula = new(Constant);
  formula.value = value;
  return formula;
}

function pair(kind, left, right) {
  formula = new(kind);
  formula.left = left;
  formula.right = right;
  return formula;
}

function add(a, b) {
  if (a:equals(0)) { return b; }
  if (b:equals(0)) { return a; }
  return pair(Sum, a, b);
}

function multiply(a, b) {
  if (a:equals(0) || b:equals(1)) { return a; }
  if (b:equals(0) || a:equals(1)) { return b; }
  return pair(Product, a, b);
}

function randomFormula(random, depth) {
  choice = random:below(2);
  if (depth == 0 && choice == 0) { return new(Variable); }
  if (depth == 0) { return constant(random:below(9)); }
  left = randomFormula(random, depth - 1);
  right = randomFormula(random, depth - 1);
  if (choice == 0) { return add(left, right); }
  return multiply(left, right);
}

function main() {
  random = newRandom();
  checksum = 0;
  for (turn = 0; turn < 1000; turn = turn + 1) {
    formula = randomFormula(random, 5);
    for (order = 0; order < 3; order = order + 1) {
      formula = formula:derive();
      checksum = (checksum * 31 + formula:at(turn)) % 1000003;
    }
  }
  println("result " + checksum);
}
