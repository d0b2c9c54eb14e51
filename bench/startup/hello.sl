// The time to start and stop.

function main() {
  println("Hello, world!");
}
