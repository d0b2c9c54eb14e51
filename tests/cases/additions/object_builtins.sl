// Checks length, has, and the order of keys: non-negative integers ascending, then by insertion.
function main() {
  o = new();
  println(keys(o));
  o.b = 1;
  o[10] = 1;
  o["a" + " z"] = 1;
  o[-1] = 1;
  o["2"] = 1;
  o.a = null;
  o["02"] = 1;
  o[1 << 70] = 1;
  o[0] = 1;
  o.b = 2;
  println(keys(o));
  println(typeOf(keys(o)[0]));
  println(length(o));
  println(has(o, "a") + " " + has(o, 2) + " " + has(o, "10") + " " + has(o, 1) + " " + has(o, "c"));
}
