// A write in compiled code gives a constant another property, and so throws that code away. The
// simulator must agree with a real run on what the constant's new() learns from that.
TABLE = new();
TABLE.first = 1;

function put(key) {
  TABLE[key] = 2;
  return TABLE.first;
}

function main() {
  for (i = 0; i <= 5000; i = i + 1) { put(["first", "second"][i / 5000]); }
  println(keys(TABLE));
}
