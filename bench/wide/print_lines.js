// Prints a million lines. In node, each call of console.log is a system call, so that twin joins
// its lines first.

"use strict";

function run(n) {
  const lines = [];
  for (let i = 0; i < n; i++) {
    lines.push("line " + i + " of " + n);
    if (lines.length === 1000 || i === n - 1) {
      console.log(lines.join("\n"));
      lines.length = 0;
    }
  }
  return n;
}

console.log("result " + run(Number(process.argv[2]) || 1000000));
