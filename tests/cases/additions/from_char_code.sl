function main() {
  println(fromCharCode(34) + "a" + fromCharCode(10) + "b" + fromCharCode(34));
  println(fromCharCode(233) + fromCharCode(8364) + fromCharCode(128512));
  println([length(fromCharCode(0)), charCode(fromCharCode(1114111), 0)]);
  println(fromCharCode(97) == "a");
  fromCharCode(55296);
}
