// Checks the error for a substring that ends before it starts.
function main() {
  substring("abc", 2, 1);
}
