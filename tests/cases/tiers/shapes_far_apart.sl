// A site tests for several shapes with a table, unless their numbers collide in every small one.
// Each object here makes one shape, so those that are 1,024 apart do collide.
function sum(objects, count) {
  total = 0;
  for (i = 0; i < 5000; i = i + 1) { total = total + objects[i % count].x; }
  return total;
}

function main() {
  all = [];
  for (i = 0; i < 1200; i = i + 1) {
    all = [eval("sl", "function main() { o = new(); o.x = " + i + "; o.a" + i + " = 0; return o; }"), all];
  }
  objects = [];
  for (i = 0; i < 1200; i = i + 1) {
    if (i == 0 || i == 3 || i == 1024 || i == 1100) { push(objects, all[0]); }
    all = all[1];
  }
  println([sum(objects, 2), sum(objects, 3), sum(objects, 4)]);
}
