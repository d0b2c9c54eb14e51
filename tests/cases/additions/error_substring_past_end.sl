// Checks the error for a substring past the last character.
function main() {
  substring("né", 0, 3);
}
