// newArray() and slice() are inline for small sizes. Checks each size on both sides of that limit,
// each kind of element, and that the arrays can grow.
function made(size, fill) { return newArray(size, fill); }
function part(items, from, to) { return slice(items, from, to); }

function digest(items) {
  push(items, 7);
  return length("" + items) * length(items);
}

function main() {
  fills = [0, 5, null, "text", 0.5, 1e300, [1]];
  wholes = [[], [], []];
  for (i = 0; i < 14; i = i + 1) {
    push(wholes[0], i * i);
    push(wholes[1], i + 0.5);
    push(wholes[2], "s" + i);
  }
  sum = 0;
  for (i = 0; i < 4000; i = i + 1) {
    from = i % 15;
    sum = sum + digest(made(i % 13, fills[i % 7]));
    sum = sum + digest(part(wholes[i % 3], from, from + i / 15 % (15 - from)));
  }
  println(sum);
  println([made(1, "a"), made(3, 2), made(10, 0), part(wholes[0], 4, 14), part(wholes[2], 13, 14)]);
  println(part(wholes[0], 5, 15));
}
