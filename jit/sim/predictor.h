// A model of the processor's branch predictor, after Seznec's TAGE.
//
// A large program loses much of its time to branches that go an unexpected way, and their odds say
// little about that: one that alternates costs nothing. So the simulator guesses too, and pays when
// it is wrong.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { HISTORY_LENGTHS = 4, GUESS_INDEX_BITS = 12 };

// Where a branch went when it last came after some history.
typedef struct Guess {
  uint16_t tag;
  uint8_t outcome, confidence;
} Guess;

typedef struct Predictor {
  uint64_t history; // Each branch shifts it by a bit.
  Guess guesses[HISTORY_LENGTHS][1 << GUESS_INDEX_BITS];
} Predictor;

// Guesses, and then learns. A site is any number that names a branch or a call.
bool is_mispredicted(Predictor *predictor, uint32_t site, uint8_t outcome);
