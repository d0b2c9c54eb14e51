// The way of a compilation from its quick code to GCC's. A back end reports each step here.
#pragma once

#include "profile/profile.h"

enum { MAX_BATCH = 32 };

// Whether GCC would take this graph. If not, its quick code need count nothing.
bool can_promote(const Profile *profile, const Compilation *compilation);
// Adds calls and iterations that quick code has counted, and queues it at the threshold.
void add_heat(Profile *profile, Compilation *compilation, uint64_t heat);
// How many more it should count before it reports again, which is also when the back end looks in
// on GCC.
uint64_t heat_until_report(const Profile *profile, const Compilation *compilation);

// Whether GCC has work that is worth starting it for.
bool is_gcc_needed(const Profile *profile);
// Takes up to `most` compilations off the queue, for one trip through GCC.
Compilations take_batch(Profile *profile, int most);

// The two ends of a trip. Either is ignored for a compilation that has been thrown away meanwhile.
// `entry` is NULL in the simulator.
void finish_promotion(Profile *profile, Compilation *compilation, void *entry);
void fail_promotion(Profile *profile, Compilation *compilation, const char *reason);
// GCC is gone for good: reports why, once, and leaves everything to quick code.
void give_up_gcc(Profile *profile, const char *reason);
