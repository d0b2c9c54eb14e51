// Checks bit operations as unbounded two's complement, and their precedence.
function main() {
  println(12 & 10);
  println(12 | 10);
  println(12 ^ 10);
  println(-1 & 255);
  println(-256 | 15);
  println(-1 ^ 5);
  println(1 << 61);
  println(1 << 62);
  println(1 << 64);
  println(-3 << 100);
  println((1 << 100) >> 98);
  println(-1 >> 200);
  println(5 >> 64);
  println(-5 >> 1);
  println(5 >> (1 << 70));
  println(0 << (1 << 70));
  println(((1 << 80) - 1) & -(1 << 70));
  println((1 << 80) ^ (1 << 80));
  println(-(1 << 80) | 1);
  println(1 + 1 << 2 + 1);
  println(1 | 6 ^ 3 & 1 << 1);
  println(6 & 3 == 2);
}
