// `NAME.key = ...` is an ordinary property write.
LIMIT = 1;
LIMIT.key = 2;
function main() { }
