// Whether a unit that has reached the default threshold is worth compiling yet, or "ripe". This
// only saves time, and a first reading can skip it: a threshold that the user gives turns it off.
#pragma once

#include "profile/instruments.h"

enum { DEFAULT_THRESHOLD = 1000 };

// A run is a call of a function, or an iteration of a loop.
typedef struct Ripeness {
  uint64_t interpreted_since; // The runs at which it last lost its code.
  uint64_t ripe_at;           // The runs that repay compiling it; 0 until a plan has shown them.
  uint64_t calls_at_review;   // For a loop, its function's calls when it was last considered.
  int slowdown;               // How many times longer than usual its nodes take to interpret.
  // Whether crossing from the interpreter into its code would take longer than interpreting it.
  // It is then compiled only for compiled callers, and only they enter its code.
  bool is_trivial;
} Ripeness;

struct Tiering;
// The threshold that the user gave, or else the default.
uint64_t first_threshold(const struct Tiering *tiering, bool is_loop);
// Gives a new unit its threshold.
void start_ripening(Unit *unit);
// For a unit that has lost its code.
void restart_ripening(Unit *unit);

// Each of these returns false if the unit may be compiled now. Else it sets a later threshold.
bool postpone_before_planning(Unit *unit);
bool postpone_after_planning(Unit *unit, const Plan *plan);
bool postpone_trivial_call(Unit *unit, const Frame *frame);
