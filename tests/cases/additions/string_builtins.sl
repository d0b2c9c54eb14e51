// Checks that string indexes count characters, and what toNumber accepts.
function main() {
  println(length(""));
  println(length("né世😀"));
  println(substring("né世😀!", 1, 4));
  println(substring("abc", 3, 3) == "");
  println(substring("abc", 0, 3));
  println(charCode("A", 0));
  println(charCode("né世😀", 3));
  println(toNumber("42") + 1);
  println(toNumber("-7"));
  println(toNumber("2.50"));
  println(toNumber("1e3"));
  println(toNumber("123456789012345678901234567890"));
  println(toNumber(""));
  println(toNumber("12abc"));
  println(toNumber("-"));
  println(toNumber("0x10"));
  println(arguments());
}
