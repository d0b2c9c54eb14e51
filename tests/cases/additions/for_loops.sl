// Checks each optional part of a for loop, and that continue runs the step but break does not.
function main() {
  for (i = 0; i < 9; i = i + 1) {
    if (i == 1) { continue; }
    if (i == 3) { break; }
    println(i);
  }
  println(i);
  for (; i < 5;) { i = i + 1; }
  println(i);
  for (;; i = i * 2) {
    if (i > 30) { break; }
  }
  println(i);
  for (println("start"); false; println("step")) { println("body"); }
  for (;;) { return "done"; }
}
