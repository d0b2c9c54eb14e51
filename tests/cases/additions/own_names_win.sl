// Checks that a program's own functions and variables win over the added names.
function main() {
  println(true());
  println(length("abc"));
  for(1, 2);
  abs = 4;
  println(abs);
}

function true() { return "mine"; }
function length(x) { return -1; }
function for(a, b) { println(a + b); }
