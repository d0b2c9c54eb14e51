// A field that has held a string takes a float too large to tag.
function set(o, x) { o.v = x * 2.0; }
function main() {
  o = new(); o.v = "none";
  for (n = 0; n < 30000; n = n + 1) { set(o, 1e100); }
  println(o.v);
}
