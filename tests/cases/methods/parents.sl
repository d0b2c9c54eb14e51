// Reads go up through the parents, and writes go to the object itself.
Constant = new();

function check(top) {
  top.a = 1;
  top[0] = "zero";
  top["two words"] = 2.5;
  middle = new(top);
  child = new(middle);
  println([length(child), keys(child), child.a, child[0], child["two words"]]);
  println([has(child, "a"), has(child, 0), has(child, "two words"), has(child, "b")]);
  top.a = 2;
  top.b = 3;
  println([child.a, child["b"], child["" + "b"], has(child, "b")]);
  middle.a = 4;
  child.b = 5;
  child[0] = 6;
  println([top.a, top.b, top[0], child.a, child.b, child[0]]);
  println([length(child), keys(child), keys(middle), keys(top)]);
}

function main() {
  // The engine keeps these three sorts of parent in different ways.
  check(new());
  check(Constant);
  withMethod = new();
  withMethod.a = check;
  new(withMethod);
  check(withMethod);

  println(new(null));
  new(3);
}
