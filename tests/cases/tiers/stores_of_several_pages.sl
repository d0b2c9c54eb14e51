// Arrays and tables on both sides of each size at which the nursery treats a store differently.
function cell(v) { c = new(); c.v = v; return c; }

function total(cells) {
  sum = 0;
  for (i = 0; i < length(cells); i = i + 1) { sum = sum + cells[i].v; }
  return sum;
}

function exercise(size) {
  grown = [];
  for (i = 0; i < size; i = i + 1) { push(grown, cell(i)); }
  filled = newArray(size, cell(1));
  for (i = 0; i < size; i = i + 2) { filled[i] = cell(3); }
  copy = slice(grown, 0, size);
  for (i = 0; i < size; i = i + 1) { grown[i] = cell(2); }
  table = new();
  text = "";
  for (i = 0; i < size; i = i + 1) { table["k" + i] = cell(i); text = text + i % 10; }
  sum = 0;
  for (i = 0; i < size; i = i + 1) { sum = sum + table["k" + i].v + charCode(text, i) - 48 - i % 10; }
  println(size + ": " + total(grown) + " " + total(filled) + " " + total(copy) + " " + sum);
}

// The ropes are old by the time that reading them gives each a young buffer.
function joinOldRopes() {
  half = "";
  for (i = 0; i < 300; i = i + 1) { half = half + "ab"; }
  ropes = [];
  for (i = 0; i < 300; i = i + 1) { push(ropes, half + (half + i)); }
  sum = 0;
  for (pass = 0; pass < 3; pass = pass + 1) {
    for (i = 0; i < 300; i = i + 1) { sum = sum + charCode(ropes[i], 601) + length("x" + ropes[i]); }
  }
  println(sum);
}

function main() {
  joinOldRopes();
  sizes = [256, 258, 512, 514, 5000, 16384, 16386];
  for (i = 0; i < length(sizes); i = i + 1) { exercise(sizes[i]); }
}
