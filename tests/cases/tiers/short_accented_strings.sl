// Short strings that are not ASCII share a few slots for their codes. Many take turns here, and
// new ones come to have the addresses of dead ones.
function digest(text) {
  sum = 0;
  for (i = 0; i < length(text); i = i + 1) { sum = (sum * 31 + charCode(text, i)) % 1000003; }
  return sum;
}

function main() {
  kept = ["é", "€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€", "a😀b", "plain"];
  long = "ü";
  while (length(long) < 103) { long = long + "x"; }
  push(kept, long);
  sum = 0;
  for (i = 0; i < 6000; i = i + 1) {
    sum = sum + digest(kept[i % 5]) + digest("größe " + i + fromCharCode(200 + i));
  }
  println(sum);
  println(substring(kept[2], 1, 2) + charCode(long, 102));
}
