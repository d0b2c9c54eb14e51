// stacktrace() and helloEqualsWorld() reach captured variables in compiled code too.
function visit(n) {
  hello = n;
  count = 0;
  look = function () { count = count + 1; return stacktrace(); };
  read = function () { return hello; };
  text = look();
  helloEqualsWorld();
  late = function () { later = 1; };
  later = 0;
  return text + " " + read();
}

function main() {
  for (i = 0; i < 5000; i = i + 1) { if (length(visit(i)) == 0) { return i; } }
  println(visit(7));
}
