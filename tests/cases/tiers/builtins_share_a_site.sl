// Each builtin that has code of its own is called from a site that also has another callee.
function other(first, second, third) { return 0; }

function main() {
  results = null;
  for (i = 0; i < 3000; i = i + 1) {
    turn = i % 2;
    list = [1, 2, 3, i];
    results = [
      [other, newArray][turn](i % 7, i),
      [other, newArray][turn](2, [i, 0.5][i / 2 % 2]),
      [other, slice][turn](list, 1, 4),
      [other, push][turn](list, 5),
      [other, pop][turn](list),
      [other, length][turn](list),
      [other, substring][turn]("abc", 1, 2),
      [other, charCode][turn]("abc", 1),
      [other, abs][turn](-i),
      [other, floor][turn](2.5),
      [other, sqrt][turn](4.0),
      [other, typeOf][turn](i),
      [other, isNull][turn](i),
      typeOf([other, new][turn](new()))
    ];
  }
  println(results);
}
