// Each kind of store puts a new value into a cell that has survived collections. Only the write
// barrier keeps that value through the next one, after which garbage would take its place.

// One of each kind of cell.
function fresh(n) {
  kind = n % 6;
  if (kind == 0) { return "text " + n; }
  if (kind == 1) { return [n, "inner " + n]; }
  if (kind == 2) { return (n + 1) << 70; }
  if (kind == 3) { return (n + 1) * 1e300; }
  if (kind == 4) { o = new(); o.n = "field " + n; return o; }
  text = "captured " + n;
  return function() { return text; };
}

function show(value, n) {
  if (n % 6 == 4) { return value.n; }
  if (n % 6 == 5) { return value(); }
  return "" + value;
}

// Fills the nursery, and then uses the cells that this has freed.
function churn(sink) {
  for (i = 0; i < 2500; i = i + 1) { sink[0] = newArray(250, 0); }
  for (i = 0; i < 3000; i = i + 1) { sink[0] = fresh(i); }
}

function place(name, put, get) {
  return [name, put, get];
}

function last(array) {
  return array[length(array) - 1];
}

function element(size) {
  a = newArray(size, null);
  return place("element of " + size, function(v) { a[size - 1] = v; }, function() { return last(a); });
}

function growth(size) {
  a = newArray(size, null);
  return place("growth from " + size, function(v) {
    push(a, v);
    for (i = 0; i < size; i = i + 1) { push(a, null); }
  }, function() { return a[length(a) - 1 - size]; });
}

// The value gets into a new array, which an old box then holds.
function copy(name, make) {
  a = null;
  return place(name, function(v) { a = make(v); }, function() { return last(a); });
}

function sliced(size) {
  return copy("slice of " + size, function(v) {
    whole = newArray(size + 1, null);
    whole[size] = v;
    return slice(whole, 1, size + 1);
  });
}

function keyed(name, o, key) {
  o[key] = null;
  return place(name, function(v) { o[key] = v; }, function() { return o[key]; });
}

function added(name, keyOf) {
  o = new();
  count = 0;
  return place(name, function(v) { count = count + 1; o[keyOf(count)] = v; },
               function() { return o[keyOf(count)]; });
}

function table(size) {
  o = new();
  for (i = 0; i < size; i = i + 1) { o["key " + i] = null; }
  return o;
}

function places() {
  plain = new(); plain.x = null;
  spilled = new();
  spilled.a = 0; spilled.b = 0; spilled.c = 0; spilled.d = 0; spilled.e = 0; spilled.x = null;
  unboxed = new(); unboxed.f = 0.5;
  floats = newArray(300, 0.5);
  box = null;
  all = [
    place("slot", function(v) { plain.x = v; }, function() { return plain.x; }),
    place("spilled", function(v) { spilled.x = v; }, function() { return spilled.x; }),
    place("was a float", function(v) { unboxed.f = v; }, function() { return unboxed.f; }),
    place("were floats", function(v) { floats[7] = v; }, function() { return floats[7]; }),
    place("box", function(v) { box = v; }, function() { return box; }),
    keyed("dense key", new(), 3), keyed("sparse key", new(), 1000000),
    keyed("small dictionary", table(3), "a key"), keyed("large dictionary", table(300), "a key"),
    added("new dense key", function(n) { return n; }),
    added("new sparse key", function(n) { return n * 1000; }),
    added("new name", function(n) { return "name" + n; }),
    added("new text", function(n) { return "a key of more than sixteen bytes " + n; })
  ];
  sizes = [1, 28, 29, 64, 65, 256, 257];
  for (i = 0; i < length(sizes); i = i + 1) {
    size = sizes[i];
    push(all, element(size));
    push(all, growth(size));
    push(all, sliced(size));
    push(all, filled(size));
  }
  return all;
}

function filled(size) {
  return copy("filling of " + size, function(v) { return newArray(size, v); });
}

function main() {
  all = places();
  sink = [null];
  names = table(300);
  churn(sink);
  right = 0;
  for (round = 0; round < 8; round = round + 1) {
    for (i = 0; i < length(all); i = i + 1) {
      // Often enough to be compiled.
      for (n = round + i - 5; n <= round + i; n = n + 1) { all[i][1](fresh(n + 6)); }
    }
    names["new key " + round] = null;
    listed = keys(names);
    churn(sink);
    for (i = 0; i < length(all); i = i + 1) {
      n = round + i + 6;
      if (show(all[i][2](), n) == show(fresh(n), n)) { right = right + 1; } else { println(all[i][0]); }
    }
    println(last(listed));
  }
  println(right + " of " + 8 * length(all));
}
