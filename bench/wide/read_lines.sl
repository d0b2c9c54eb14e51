// Reads lines such as "item 42" until the input ends, and folds in their numbers. The runner
// gives it a million.

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function run() {
  checksum = 0;
  for (line = readln(); line != ""; line = readln()) {
    checksum = mix(checksum, toNumber(substring(line, 5, length(line))));
  }
  return checksum;
}

function main() {
  println("result " + run());
}
