// An object built from computed keys keeps its values and their order as it outgrows its shape,
// also under code that has been reading it by name.
function build(count, value) {
  object = new();
  for (i = 0; i < count; i = i + 1) {
    object["k" + i] = value;
  }
  return object;
}

function readWhileWriting(object, names) {
  sum = 0;
  for (i = 0; i < length(names); i = i + 1) {
    sum = sum + object.k0;
    object[names[i]] = i;
    sum = sum + object.k0;
  }
  return sum;
}

function main() {
  for (round = 0; round < 200; round = round + 1) {
    readWhileWriting(build(16, 1), newArray(100, "k1"));
  }
  object = build(16, 1);
  println(readWhileWriting(object, ["k1", "k16", "k17", "k0", "k1"]));
  println(keys(object));
  println(readWhileWriting(build(16, 0.5), ["k16", "k1", "k0"]));

  mixed = build(2, 0.5);
  mixed["k" + 1] = "text";
  mixed["two words"] = 2;
  mixed[7] = 3;
  mixed["99999999999999999999"] = 4;
  println(keys(mixed));
  println([mixed.k0, mixed.k1, has(mixed, "k" + 1), has(mixed, "k" + 2)]);
}
