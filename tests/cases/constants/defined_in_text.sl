// Nor may it give a function a constant's name.
LIMIT = 1;
function main() { defineFunction("function LIMIT() { }"); }
