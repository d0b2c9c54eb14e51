// What compiled code has folded from a constant is given up when it changes.
Config = new();
Config.scale = 2;
Config.offset = 0.5;
ORIGIN = point(3);

function point(x) {
  self = new();
  self.x = x;
  return self;
}

function measure() {
  total = 0;
  for (i = 0; i < 10000; i = i + 1) { total = total + Config.scale * ORIGIN.x + Config.offset; }
  return total;
}

function main() {
  println(measure());
  Config.scale = 3;
  println(measure());
  ORIGIN.y = 0;
  println(measure());
  ORIGIN.x = 4;
  println(measure());
  Config.offset = 1;
  println(measure());
  for (i = 0; i < 40; i = i + 1) { Config["extra" + i] = i; }
  Config.scale = new(ORIGIN).x;
  ORIGIN.x = 5;
  println(measure());
}

// expect: Config.scale was replaced
