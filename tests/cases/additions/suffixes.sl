// Checks that calls, properties and indexes follow any factor.
function main() {
  o = new();
  (o).x = 7;
  y = (o).x;
  println(y);
  println([10, 20][1]);
  println([[1, 2], [3]][0][1]);
  [println][0]("called");
  (println)(-[5][0]);
}
