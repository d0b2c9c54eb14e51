// Checks a hot write that adds integer keys, and a hot read that has missed: in order, with holes,
// far apart, inherited, and on objects whose slots have spilled.
function put(table, key, value) {
  table[key] = value;
}

function get(table, key) {
  return table[key];
}

function fill(table, from, to, step) {
  for (key = from; key < to; key = key + step) {
    put(table, key, [key]);
  }
  return table;
}

function crowded() {
  table = new();
  for (i = 0; i < 40; i = i + 1) {
    table["name" + i] = i;
  }
  return table;
}

function spilled() {
  table = new();
  table.a = 1;
  table.b = 2;
  table.c = 3;
  table.d = 4;
  return table;
}

function total(table) {
  sum = 0;
  for (key = -3; key < 210; key = key + 1) {
    if (has(table, key)) {
      sum = sum + get(table, key)[0];
    }
  }
  return length(table) + ":" + sum;
}

function main() {
  for (round = 0; round < 300; round = round + 1) {
    results = [
      total(fill(new(), 0, 200, 1)),
      total(fill(fill(new(), 0, 200, 3), 0, 205, 1)),
      // The key 100 is in the dictionary by the time that the elements reach it.
      total(fill(fill(new(), 100, 101, 1), 0, 200, 1)),
      total(fill(new(), -3, 20, 1)),
      total(fill(new(fill(new(), 0, 50, 1)), 0, 20, 2)),
      total(fill(crowded(), 0, 30, 1)),
      total(fill(spilled(), 0, 30, 1))
    ];
    if (round % 100 == 99) {
      println(results);
    }
  }
}
