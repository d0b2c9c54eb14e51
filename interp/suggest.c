// Names are near when few insertions, deletions, replacements or swaps of neighbours turn one into
// the other.
#include "interp/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_NAME = 64, LETTERS_PER_EDIT = 3 };

static bool same_letter(char left, char right) {
  return tolower((unsigned char)left) == tolower((unsigned char)right);
}

static int smaller(int left, int right) {
  return left < right ? left : right;
}

static int edit_distance(const char *from, int from_size, const char *to, int to_size) {
  int edits[LONGEST_NAME + 1][LONGEST_NAME + 1]; // Between the first i letters and the first j.
  for (int i = 0; i <= from_size; i++) {
    for (int j = 0; j <= to_size; j++) {
      if (i == 0 || j == 0) {
        edits[i][j] = i + j;
        continue;
      }
      int best = edits[i - 1][j - 1] + !same_letter(from[i - 1], to[j - 1]);
      best = smaller(best, smaller(edits[i - 1][j], edits[i][j - 1]) + 1);
      if (i > 1 && j > 1 && same_letter(from[i - 1], to[j - 2]) &&
          same_letter(from[i - 2], to[j - 1]))
        best = smaller(best, edits[i - 2][j - 2] + 1);
      edits[i][j] = best;
    }
  }
  return edits[from_size][to_size];
}

static const char *nearest_within(const char *wanted, const char *const *candidates, int count,
                                  int most_edits) {
  int wanted_size = (int)strnlen(wanted, LONGEST_NAME + 1);
  if (wanted_size > LONGEST_NAME) return NULL;
  const char *nearest = NULL;
  int allowed = smaller(wanted_size / LETTERS_PER_EDIT, most_edits);
  for (int i = 0; i < count; i++) {
    int size = (int)strnlen(candidates[i], LONGEST_NAME + 1);
    if (size > LONGEST_NAME || size > wanted_size + allowed || size < wanted_size - allowed)
      continue;
    int distance = edit_distance(wanted, wanted_size, candidates[i], size);
    if (distance > allowed) continue;
    nearest = candidates[i];
    allowed = distance - 1;
  }
  return nearest;
}

const char *nearest_name(const char *wanted, const char *const *candidates, int count) {
  return nearest_within(wanted, candidates, count, LONGEST_NAME);
}

const char *name_one_slip_from(const char *wanted, const char *const *candidates, int count) {
  return nearest_within(wanted, candidates, count, 1);
}
