// Compiled code that is left for each kind of reason.
function twice(n) { return n * 2; }
function outer(n) { return twice(n) + 1; }
function field(o) { return o.x; }
function answer() { return 1; }

function change(code) {
  defineFunction(code);
}

function ask(code) {
  change(code);
  return answer();
}

function main() {
  o = new();
  o.x = 1;
  for (i = 0; i < 20; i = i + 1) {
    outer(i);
    field(o);
    ask("function unused() {}");
  }
  println(outer(4000000000000000000));
  println(ask("function answer() { return 2; }"));
  p = new();
  p.y = 2;
  p.x = 3;
  println(field(p));
  for (i = 0; i < 20; i = i + 1) {
    field(o);
    if (i == 18) { o = 7; }
  }
}
