// `o:f(a, b)` evaluates `o` once, and reads the property before the arguments.
Log = new();
Log.count = 0;
Log.show = function (self, a, b) { return [self == Log, a, b]; };

function log() {
  Log.count = Log.count + 1;
  return Log;
}

function main() {
  println(log():show(1, log():show(2)));
  println(Log.count);
  o = Log;
  println(o:show(o = 5));
  println(Log:show(Log.show = null));
  Log.size = length;
  println(Log:size());
  Log:sise(println("never"));
}
