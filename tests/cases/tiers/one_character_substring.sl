// Checks a hot substring of one character when it meets other text, other widths and the end.
function spell(text, width, last) {
  spelt = "|";
  count = 0;
  for (i = 0; i <= last; i = i + 1) {
    part = substring(text, i, i + width);
    if (part == "a") { count = count + 1; }
    spelt = spelt + part + "|";
  }
  return spelt + " " + count;
}

function warmThenSpell(text, width, last) {
  for (i = 0; i < 5000; i = i + 1) { spell("banana", 1, 5); }
  println(spell(text, width, last));
}

function main() {
  warmThenSpell("banana", 1, 5);
  warmThenSpell("aé日😀a", 1, 4);
  warmThenSpell("banana", 2, 4);
  warmThenSpell("ab", 0, 2);
  joined = "";
  for (i = 0; i < 40; i = i + 1) { joined = joined + "a"; }
  warmThenSpell(joined + "b", 1, 40);
  warmThenSpell("banana", 1, 6);
}
