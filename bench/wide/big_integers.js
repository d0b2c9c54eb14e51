// Digits of pi from Gibbons's spigot, whose state grows to tens of thousands of digits. The time
// goes to multiplying big integers by small ones. LuaJIT has no big integers.

"use strict";

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function run(n) {
  let q = 1n;
  let r = 0n;
  let t = 1n;
  let checksum = 0;
  let found = 0;
  for (let k = 1n; found < n; k++) {
    r = (2n * q + r) * (2n * k + 1n);
    t *= 2n * k + 1n;
    q *= k;
    const digit = (3n * q + r) / t;
    if (digit === (4n * q + r) / t) {
      checksum = mix(checksum, Number(digit));
      found++;
      r = 10n * (r - digit * t);
      q *= 10n;
    }
  }
  return checksum;
}

console.log("result " + run(Number(process.argv[2]) || 3000));
