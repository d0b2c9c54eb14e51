// Checks helloEqualsWorld when compiled code calls it: its branch is first taken before the loop is hot.
function inner(n) {
  hello = n;
  if (n % 100000 == 0) {
    helloEqualsWorld();
  }
  return hello + 1;
}

function main() {
  hello = 0;
  for (i = 0; i < 300000; i = i + 1) {
    result = inner(i);
    if (result != i + 1) {
      println(i + ": " + result + " " + hello);
    }
    hello = hello + 1;
  }
}
