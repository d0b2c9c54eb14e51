// Reading a constant before it is set is an error that names it.
function area() { return WIDTH * HEIGHT; }
WIDTH = println(3);
AREA = area();
HEIGHT = 4;
function main() { println("never"); }
