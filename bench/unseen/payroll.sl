// Pays a firm's staff month by month: four classes of employee, tax bands, and helpers for lists.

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

function fold(items, total, step) {
  for (i = 0; i < length(items); i = i + 1) { total = step(total, items[i]); }
  return total;
}

function map(items, change) {
  return fold(items, [], function (all, item) {
    push(all, change(item));
    return all;
  });
}

function filter(items, test) {
  return fold(items, [], function (all, item) {
    if (test(item)) { push(all, item); }
    return all;
  });
}

function sum(items, amount) {
  return fold(items, 0, function (total, item) { return total + amount(item); });
}

function min(a, b) {
  if (a < b) { return a; }
  return b;
}

function max(a, b) { return a + b - min(a, b); }

Employee = new();
Employee.gross = function (self, month) { return self.rate * 160; };
Employee.pension = function (self, gross) { return gross * 5 / 100; };
Employee.payslip = function (self, month) {
  slip = new();
  slip.employee = self;
  slip.gross = self:gross(month);
  slip.pension = self:pension(slip.gross);
  slip.tax = taxOn(slip.gross - slip.pension);
  slip.net = slip.gross - slip.pension - slip.tax;
  self.paid = self.paid + slip.net;
  return slip;
};

Hourly = new(Employee);
Hourly.hours = function (self, month) { return 120 + (self.number * 7 + month * 13) % 70; };
Hourly.gross = function (self, month) {
  hours = self:hours(month);
  return self.rate * (hours + max(0, hours - 160) / 2);
};

Contractor = new(Hourly);
Contractor.pension = function (self, gross) { return 0; };

Seller = new(Employee);
Seller.gross = function (self, month) {
  return Employee.gross(self, month) / 2 + min(4000, self.number * month % 5000);
};

CLASSES = [Employee, Employee, Hourly, Hourly, Contractor, Seller];
BANDS = [[1000, 20], [4000, 20], [9000, 5]]; // Above each threshold, so many percent more.

function taxOn(income) {
  return sum(BANDS, function (band) { return max(0, income - band[0]) * band[1] / 100; });
}

function hire(number, random) {
  employee = new(CLASSES[random:below(length(CLASSES))]);
  employee.number = number;
  employee.rate = 12 + random:below(50);
  employee.department = random:below(4);
  employee.paid = 0;
  return employee;
}

function costOf(slips, department) {
  own = filter(slips, function (slip) { return slip.employee.department == department; });
  return sum(own, function (slip) { return slip.gross + slip.pension; });
}

function main() {
  random = newRandom();
  staff = [];
  for (number = 0; number < 1500; number = number + 1) { push(staff, hire(number, random)); }
  checksum = 0;
  for (month = 0; month < 100; month = month + 1) {
    slips = map(staff, function (employee) { return employee:payslip(month); });
    for (department = 0; department < 4; department = department + 1) {
      checksum = (checksum * 31 + costOf(slips, department)) % 1000003;
    }
    leaver = random:below(length(staff));
    staff[leaver] = hire(leaver, random);
  }
  println("result " + (checksum + sum(staff, function (employee) { return employee.paid; })));
}
