// An object becomes a parent while compiled code holds it, and short-lived parents come and go.
function derive(n) {
  parent = new();
  parent.n = n;
  parent.get = function (self) { return self.n + n; };
  before = parent.n;
  child = new(parent);
  parent.n = before + 1;
  return child:get() + parent.n + length(child);
}

function main() {
  total = 0;
  for (i = 0; i < 20000; i = i + 1) { total = total + derive(i); }
  println(total);
}
