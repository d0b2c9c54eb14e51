// Checks that a syntax error in evaluated text arises at the call and shows that text.
function main() {
  println("before");
  eval("sl", "function f() { return 1 +; }");
}
