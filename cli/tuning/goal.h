// --goal: what tune and dataset want to be smaller, and one score for it.
#pragma once

#include "cli/runner/series.h"

// The measure behind each aim.
extern const char *const aim_keys[AIM_COUNT];

void read_goal(const Setting *setting);
// The one that was given, or else the steady state with --repeat and the whole time without.
Goal goal_of(const Options *options);
// Whether runs with these options measure it apart from the others.
bool is_measured(Aim aim, const Options *options);
json_t *goal_json(Goal goal);
// Such as "steady" or "time=0.25,size=0.75".
const char *goal_text(Goal goal);

// The weighted mean of each measure's ratio to the base, so the base itself scores 1. The ends of
// the interval are mixed alike, which errs on the wide side. Both series must have a timed run.
Ratio score_of(Goal goal, const Series *series, const Series *base);
// Sets gain, gain_low and gain_high: how much below 1 the score is.
void set_gain(json_t *object, Ratio score);
// Those, as in "12.0% (9.5% to 14.1%)", with no interval if it is exact or unknown.
const char *gain_text(const json_t *object);
// The median of each measure, under keys that start with `prefix`.
json_t *medians_json(const Series *series, const char *prefix);
