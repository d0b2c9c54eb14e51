// Checks that a chain runs only its first true branch, and tests nothing after it.
function sign(n) {
  if (println(n < 0)) {
    return "negative";
  } else if (println(n == 0)) {
    return "zero";
  } else {
    return "positive";
  }
}

function main() {
  println(sign(-1));
  println(sign(0));
  println(sign(1));
}
