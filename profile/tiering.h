// What the files behind profile.h share.
#pragma once

#include "profile/events.h"

// queue.c
void cancel_promotion(Profile *profile, Compilation *compilation, const char *reason);
// Cancels all, and queues no more.
void cancel_promotions(Profile *profile, const char *reason);

// compilation.c
// Plans the unit and installs its code, if it is ripe. Returns false, with the error set, if the
// policy fails.
bool compile_unit(Profile *profile, Unit *unit);
// Leads the unit's calls or iterations to its present code, or to the interpreter.
void route_calls(const Profile *profile, Unit *unit);
void invalidate_for_rewrite(Profile *profile, const Rewrite *rewrite);
void invalidate_for_redefinition(Profile *profile, const Target *replaced);

// ripeness.c
// Gives a new unit its threshold.
void start_profiling(Profile *profile, Unit *unit);
// Whether its first plan shows that the unit is not yet worth it. This and the next move the
// threshold of a unit that must wait.
bool starts_ripening(Unit *unit, const Plan *plan);
bool is_ripening(Unit *unit);
// If it has reached its threshold, gives it a later one.
void put_off_if_due(Unit *unit);
// Sets the wait of a unit whose code has been thrown away.
void profile_again(const Profile *profile, Unit *unit);

// splitting.c
void consider_splitting(Profile *profile, const Rewrite *rewrite);
// May give a new frame, and the site that it came from, a clone of its target.
void split_call(Profile *profile, Frame *frame);

// profile.c
// Sets when the interpreter next calls the hook for this unit.
void schedule_hook(const Profile *profile, Unit *unit);
// counting.c
void tally_call(Profile *profile, const Frame *frame);
