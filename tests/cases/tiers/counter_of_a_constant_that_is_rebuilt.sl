// A constant gets new fields when one of its floats is replaced. A write that last ran before
// that must still count, or the property would be folded.
COUNTER = new();
COUNTER.rate = 0.5;
COUNTER.hits = 0;

function step(counts) {
  if (counts) { COUNTER.hits = COUNTER.hits + 1; }
  return COUNTER.hits;
}

function main() {
  for (i = 0; i < 10; i = i + 1) { step(i % 2 == 0); }
  COUNTER.rate = "none";
  for (i = 0; i < 5000; i = i + 1) { step(false); }
  for (i = 0; i < 10; i = i + 1) { step(true); }
  println(step(false));
}
