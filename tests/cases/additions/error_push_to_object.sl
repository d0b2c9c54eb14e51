// Checks the error for pushing onto an object.
function main() {
  push(new(), 1);
}
