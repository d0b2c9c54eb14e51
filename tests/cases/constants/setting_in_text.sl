// Only the program's file may have settings.
function main() { eval("sl", "LIMIT = 1; function main() { }"); }
