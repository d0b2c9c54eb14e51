// Checks making, reading, writing, growing, comparing and showing arrays.
function main() {
  a = [1, "two", 3.0, null, [true]];
  println(a);
  println(typeOf(a));
  println(isInstance(typeOf(new()), a));
  println(hasSize(a) + " " + getSize(a) + " " + length(a));
  println(a[1] = 2);
  println(pop(a));
  push(a, a);
  println(a);
  println(a == a);
  println([] == []);
  println("" + newArray(0, 1) + newArray(3, 0.5));
  rows = newArray(2, []);
  push(rows[0], 1);
  println(rows);
  println([println("first"), println("second")]);
}
