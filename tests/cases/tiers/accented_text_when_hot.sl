// Characters of one to four bytes, in short text, long text, slices, and text that grows at both ends.

function digest(s) {
  sum = 0;
  for (i = 0; i < length(s); i = i + 1) {
    c = substring(s, i, i + 1);
    if (c != fromCharCode(charCode(s, i)) || length(c) != 1) { println("wrong at " + i); }
    sum = (sum * 31 + charCode(s, i) + charCode(c, 0)) % 1000003;
  }
  return sum;
}

function main() {
  pieces = ["plain ", "é", "€uro", "😀", "Жук", "߿ࠀ"];
  s = "";
  sum = 0;
  for (i = 0; i < 300; i = i + 1) {
    if (i % 4 == 3) { s = pieces[i % 6] + s; } else { s = s + pieces[i % 6]; }
    sum = sum + digest(s) + digest(substring(s, i / 9, length(s) - i / 5));
  }
  println(sum);
  println(digest(s + s));
}
