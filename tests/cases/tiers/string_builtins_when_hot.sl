// Checks string builtins that get hot on ASCII and then meet wider characters.
function describe(s) {
  sum = 0;
  reversed = "";
  for (i = 0; i < length(s); i = i + 1) {
    sum = sum + charCode(s, i);
    reversed = substring(s, i, i + 1) + reversed;
  }
  return length(s) + " " + sum + " <" + reversed + ">";
}

function repeat(s) {
  for (round = 0; round < 500; round = round + 1) { describe(s); }
  println(describe(s));
}

function main() {
  repeat("plain");
  repeat("naïve");
  repeat("世界😀!");
  repeat("");
  repeat("ascii" + "éééééééééééééééééééé");
}
