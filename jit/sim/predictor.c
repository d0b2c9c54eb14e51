// Each table is indexed by a hash of the branch and of the latest outcomes of all branches.
// Each looks at a longer history than the last, and the longest that is confident decides. A
// wrong guess starts an entry in the next table, so a branch gets as much history as it needs.
#include "jit/sim/predictor.h"

#include <stddef.h>

enum {
  MAX_CONFIDENCE = 3,
  SURE = 48, // A branch that has gone one way this often in a row needs no history.
};

static const uint64_t history_masks[HISTORY_LENGTHS] = {0, 0xff, 0xffffff, UINT64_MAX};
static const uint64_t golden_ratio = 0x9e3779b97f4a7c15;

typedef struct Place {
  Guess *guess;
  uint16_t tag;
} Place;

static inline Place place_in(Predictor *predictor, int table, uint32_t site, uint64_t history) {
  history &= history_masks[table];
  uint64_t hash = ((history ^ history >> 29) * golden_ratio + site) * golden_ratio;
  return (Place){&predictor->guesses[table][hash >> (64 - GUESS_INDEX_BITS)],
                 (uint16_t)(hash >> 32)};
}

static inline bool is_known(Place place) {
  return place.guess->tag == place.tag;
}

static inline void learn(Guess *guess, uint8_t outcome, int most) {
  if (guess->outcome == outcome)
    guess->confidence += guess->confidence < most;
  else if (guess->confidence)
    guess->confidence = guess->confidence > MAX_CONFIDENCE ? MAX_CONFIDENCE : guess->confidence - 1;
  else
    guess->outcome = outcome;
}

// An entry that has proved useful gives way only slowly.
static void claim(Place place, uint8_t outcome) {
  if (place.guess->confidence)
    place.guess->confidence--;
  else
    *place.guess = (Guess){place.tag, outcome, 0};
}

static bool consult_history(Predictor *predictor, Place first, uint32_t site, uint64_t history,
                            uint8_t outcome) {
  if (!is_known(first)) *first.guess = (Guess){first.tag, outcome, 0};
  uint8_t guessed = first.guess->outcome;
  learn(first.guess, outcome, SURE);
  Place unknown = {0};
  for (int table = 1; table < HISTORY_LENGTHS; table++) {
    Place place = place_in(predictor, table, site, history);
    if (!is_known(place)) {
      if (!unknown.guess) unknown = place;
      continue;
    }
    if (place.guess->confidence) guessed = place.guess->outcome;
    learn(place.guess, outcome, MAX_CONFIDENCE);
    unknown.guess = NULL;
  }
  if (guessed != outcome && unknown.guess) claim(unknown, outcome);
  return guessed != outcome;
}

bool is_mispredicted(Predictor *predictor, uint32_t site, uint8_t outcome) {
  uint64_t history = predictor->history;
  predictor->history = history << 1 ^ ((site >> 28) + outcome) % 16;
  Place first = place_in(predictor, 0, site, history);
  if (first.guess->confidence == SURE && first.guess->outcome == outcome && is_known(first))
    return false;
  return consult_history(predictor, first, site, history, outcome);
}
