// Checks a hot sum over an integer array as it takes a float, a big integer and a string.
function sum(a) {
  total = 0;
  for (i = 0; i < length(a); i = i + 1) { total = total + a[i]; }
  return total;
}

function repeat(a) {
  for (round = 0; round < 3000; round = round + 1) { sum(a); }
  println(sum(a));
}

function main() {
  a = [1, 2, 3, 4];
  repeat(a);
  a[2] = 0.5;
  repeat(a);
  a[2] = 1 << 62;
  repeat(a);
  a[2] = "x";
  repeat(a);
}

// expect: deopt in sum at Add
