// Builds one string from a million pieces, then reads all of it. Appending must not copy what is
// already there; in Lua it would, so its twin joins a table.

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function run(n) {
  text = "";
  for (i = 0; i < n; i = i + 1) {
    text = text + "piece " + i + ",";
  }
  checksum = 0;
  for (i = 0; i < length(text); i = i + 1) {
    checksum = mix(checksum, charCode(text, i));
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
  size = wordOr(0, 1000000);
  println("result " + run(size));
}
