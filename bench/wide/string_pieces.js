// Builds one string from a million pieces, then reads all of it. Appending must not copy what is
// already there; in Lua it would, so its twin joins a table.

"use strict";

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function run(n) {
  let text = "";
  for (let i = 0; i < n; i++) {
    text += "piece " + i + ",";
  }
  let checksum = 0;
  for (let i = 0; i < text.length; i++) {
    checksum = mix(checksum, text.charCodeAt(i));
  }
  return checksum;
}

console.log("result " + run(Number(process.argv[2]) || 1000000));
