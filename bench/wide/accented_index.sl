// Indexes a long string that is not ASCII, from both ends and at random.

function run(n) {
  text = "héllo wörld ";
  for (i = 0; i < 15; i = i + 1) {
    text = text + text;
  }
  size = length(text);
  same = 0;
  k = 1;
  for (turn = 0; turn < n; turn = turn + 1) {
    for (i = 0; i < size; i = i + 1) {
      k = (k * 31 + 7) % size;
      if (charCode(text, i) == charCode(text, size - 1 - i) || charCode(text, k) == 32) {
        same = same + 1;
      }
    }
  }
  return same;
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
  size = wordOr(0, 100);
  println("result " + run(size));
}
