function main() {
  a = [1, "b", 3, 4];
  println([slice(a, 1, 3), slice(a, 0, 0), slice(a, 4, 4)]);
  copy = slice(a, 0, 4);
  copy[0] = 9;
  push(copy, 5);
  println([a, copy]);
  floats = slice(newArray(100, 0.5), 98, 100);
  push(floats, "c");
  println(floats);
  println(length(slice(newArray(100, 0), 1, 99)));
  slice(a, 3, 5);
}
