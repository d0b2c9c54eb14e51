// Reads lines such as "item 42" until the input ends, and folds in their numbers. The runner
// gives it a million.

"use strict";

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function run() {
  let checksum = 0;
  for (const line of require("fs").readFileSync(0, "utf8").split("\n")) {
    if (line !== "") {
      checksum = mix(checksum, Number(line.substring(5)));
    }
  }
  return checksum;
}

console.log("result " + run());
