// Digits of pi from Gibbons's spigot, whose state grows to tens of thousands of digits. The time
// goes to multiplying big integers by small ones. LuaJIT has no big integers.

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function run(n) {
  q = 1;
  r = 0;
  t = 1;
  checksum = 0;
  found = 0;
  for (k = 1; found < n; k = k + 1) {
    r = (2 * q + r) * (2 * k + 1);
    t = t * (2 * k + 1);
    q = q * k;
    digit = (3 * q + r) / t;
    if (digit == (4 * q + r) / t) {
      checksum = mix(checksum, digit);
      found = found + 1;
      r = 10 * (r - digit * t);
      q = 10 * q;
    }
  }
  return checksum;
}

// The number that the command line gives at this index, if it gives one.
function wordOr(index, fallback) {
  words = arguments();
  if (index >= length(words) || isNull(toNumber(words[index]))) {
    return fallback;
  }
  return toNumber(words[index]);
}

function main() {
  size = wordOr(0, 3000);
  println("result " + run(size));
}
