-- The time to start and stop.

print("Hello, world!")
