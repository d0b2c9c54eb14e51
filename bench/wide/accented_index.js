// Indexes a long string that is not ASCII, from both ends and at random.

"use strict";

function run(n) {
  let text = "héllo wörld ";
  for (let i = 0; i < 15; i++) {
    text += text;
  }
  const size = text.length;
  let same = 0;
  let k = 1;
  for (let turn = 0; turn < n; turn++) {
    for (let i = 0; i < size; i++) {
      k = (k * 31 + 7) % size;
      if (text.charCodeAt(i) === text.charCodeAt(size - 1 - i) || text.charCodeAt(k) === 32) {
        same++;
      }
    }
  }
  return same;
}

console.log("result " + run(Number(process.argv[2]) || 100));
