// Text may not assign a constant either.
LIMIT = 1;
function main() { defineFunction("function f() { LIMIT = 2; }"); }
