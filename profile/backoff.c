#include "interp/tree/generic.h"
#include "profile/profile.h"

#include <sys/param.h>

enum { MAX_DOUBLINGS = 2, MAX_WASTED_BODIES = 10, SURPRISES_TO_OPEN = 8, SURPRISES_TO_SETTLE = 32 };

// The unit profiles again for one threshold, then two, and from then on four, so that one
// recompilation takes in a burst of changes. Compiling costs only about a threshold's worth of
// interpreting, so a much longer wait would lose more than it could save.
void back_off_after_invalidation(Unit *unit) {
  uint64_t wait = first_threshold(&unit->target->engine->profile->tiering, unit->loop);
  unit->threshold = unit_count(unit) + (wait << MIN(unit->backoff.invalidations, MAX_DOUBLINGS));
  unit->backoff.invalidations++;
  restart_ripening(unit);
}

void back_off_after_redefinition(const Target *replaced) {
  if (!replaced->unit) return;
  Backoff old = replaced->unit->backoff;
  Unit *successor = unit_of(replaced->function->target, NULL);
  successor->backoff.wasted_bodies = MIN(old.wasted_bodies + old.was_compiled, MAX_WASTED_BODIES);
  successor->threshold <<= successor->backoff.wasted_bodies;
}

void back_off_like_original(Unit *unit) {
  const Unit *original = unit->target->original->unit;
  if (original) unit->threshold <<= original->backoff.wasted_bodies;
}

// A function with many branches, such as an interpreter's dispatch loop, could lose its code once
// for each. A surprise is such a loss, to a path that had not run. After a few, all the branches
// are compiled, on guesses about their types. From then on any new case counts, since it may show
// a wrong guess, and in the end the nodes that have not run become generic.
void count_surprise(Unit *unit, const Rewrite *rewrite) {
  if (!rewrite->operands) return; // The program did not run into this rewrite.
  bool is_new_path = rewrite->was_uninitialized || !node_specializes(rewrite->node);
  if (!is_new_path && unit->backoff.surprises < SURPRISES_TO_OPEN) return;
  unit->backoff.surprises++;
  if (unit->backoff.surprises == SURPRISES_TO_OPEN) open_branches(unit->target);
  if (unit->backoff.surprises == SURPRISES_TO_SETTLE) settle_unseen_nodes(unit->target);
}
