// Checks that hot code sees an array's new size and storage after a push through another name.
function grow(alias, value) {
  push(alias, value);
}

function main() {
  a = [];
  total = 0;
  for (i = 0; i < 5000; i = i + 1) {
    grow(a, i);
    total = total + a[0] + a[length(a) - 1] + length(a);
    a[0] = i;
    if (i % 3 == 2) { total = total + pop(a); }
  }
  println(length(a) + " " + total);
  hash = 0;
  while (length(a) > 0) { hash = (hash * 31 + pop(a)) % 1000003; }
  println(hash + " " + a);
}
