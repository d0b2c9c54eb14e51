// Checks that compiled code rereads a property after it has itself grown the object through an alias.
function meddle(alias, i) {
  if (i % 100000 == 0) {
    for (k = 0; k < 40; k = k + 1) {
      alias["extra" + i + "_" + k] = k;
    }
    alias.step = alias.step * 10;
  }
}

function main() {
  state = new();
  state.step = 1;
  aliases = [state];
  total = 0;
  for (i = 0; i < 300000; i = i + 1) {
    total = total + state.step;
    meddle(aliases[0], i);
    total = total + state.step;
  }
  println(total + " " + length(state));
}
