// Fills one object with a million string keys, looks up keys of which half are there, and walks
// them all.

"use strict";

function run(n) {
  const table = new Map();
  for (let i = 0; i < n; i++) {
    table.set("key" + 2 * i, i);
  }
  let total = 0;
  for (let i = 0; i < n; i++) {
    total += table.get("key" + i) ?? 0;
  }
  for (const name of table.keys()) {
    total += name.length;
  }
  return total;
}

console.log("result " + run(Number(process.argv[2]) || 1000000));
