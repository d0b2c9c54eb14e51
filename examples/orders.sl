// Prices a stream of orders. The inlining tutorial studies this program.

function clamp(value, low, high) {
  if (value < low) { return low; }
  if (value > high) { return high; }
  return value;
}

function discount(amount, items) {
  rate = items * 2 + amount / 500;
  if (items > 5) { rate = rate + 3; }
  return amount * clamp(rate, 1, 20) / 100;
}

function shipping(amount, items) {
  weight = items * 350 + amount % 90;
  return 400 + weight / 100 * 15 + clamp(amount / 50, 0, 250);
}

function audit(id, total) {
  digits = id % 10 + id / 10 % 10 + id / 100 % 10 + id / 1000 % 10;
  return (digits * 7 + total % 97) % 11;
}

function price(id) {
  items = id % 9 + 1;
  amount = items * (id % 700 + 100);
  total = amount - discount(amount, items) + shipping(amount, items);
  if (id % 8 == 0) { total = total + audit(id, total); }
  return total;
}

function main() {
  sum = 0;
  for (id = 0; id < 1000000; id = id + 1) {
    sum = sum + price(id);
  }
  println(sum);
}
