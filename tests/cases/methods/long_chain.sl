// A chain of parents may be as long as memory allows, whether or not they have methods.
function main() {
  for (withMethods = 0; withMethods < 2; withMethods = withMethods + 1) {
    o = new();
    o.depth = "top";
    for (i = 0; i < 100000; i = i + 1) {
      if (withMethods == 1) { o.method = main; }
      o = new(o);
    }
    println([o.depth, has(o, "width")]);
  }
}
