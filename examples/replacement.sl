// Compiled code checks the receiver's shape, but never that its class still has the same method.
// Instead, replacing the method throws that code away, and so does shadowing it in a subclass.
//
//   trifle --trace-deopt examples/replacement.sl

Shop = new();
Shop.tax = function (self, price) { return price / 10; };
Bookshop = new(Shop);

function takings(shop) {
  total = 0;
  for (i = 0; i < 500000; i = i + 1) {
    total = total + 200 + shop:tax(200);
  }
  return total;
}

function main() {
  shop = new(Bookshop);
  println("at first: " + takings(shop));
  Shop.tax = function (self, price) { return price / 4; };
  println("replaced: " + takings(shop));
  Bookshop.tax = function (self, price) { return 0; };
  println("shadowed: " + takings(shop));
}
