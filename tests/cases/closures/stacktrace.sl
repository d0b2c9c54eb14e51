// stacktrace() shows a captured variable in the frame that owns it.
function each(items, action) { action(items[0]); }

function owner(limit) {
  hello = "hi";
  count = 0;
  greet = function () { return hello; };
  each([7], function (item) { count = count + limit; own = item; println(stacktrace()); });
  helloEqualsWorld();
  println(greet());
  never = function () { return unset; };
  unset = 1;
}

function main() {
  o = new();
  o.run = function (self) { owner(5); };
  [o][0]:run();
}
