// Checks that true, false and null are constants unless the program names them itself.
function shadow(true) {
  return true;
}

function main() {
  println(true == (1 < 2));
  println(false);
  println(isNull(null));
  println(shadow(5));
  defineFunction("function null() { return 1; }");
  println(null);
  println(eval("sl", "function main() { return null(); }"));
}
