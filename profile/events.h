// The one stream of events. Every trace, table and report is a listener on it. Listeners only
// read: listening never changes a decision.
#pragma once

#include "interp/heap/collector.h"
#include "profile/profile.h"

#include <stdio.h>

// The comments name the fields that are set, beyond `kind` and `time`.
typedef enum EventKind {
  EVENT_STARTED,     // unit, compilation with its plan
  EVENT_BUILT,       // unit, compilation with its graph and expansions
  EVENT_DONE,        // unit, compilation with its quick code
  EVENT_QUEUED,      // unit, compilation, which now waits for GCC
  EVENT_SENT,        // unit, compilation, which GCC now has
  EVENT_PROMOTED,    // unit, compilation with GCC's code
  EVENT_UNQUEUED,    // unit, compilation, reason; after either of queued and sent
  EVENT_FAILED,      // reason; unit and compilation, unless GCC itself is gone
  EVENT_INVALIDATED, // unit, compilation, reason; rewrite if one caused it
  EVENT_REWRITE,     // rewrite; comes before the invalidations that it causes
  EVENT_SPLIT,       // split
  EVENT_DEOPT,       // unit, compilation, deopt; comes before the rewrite that follows it
  EVENT_COLLECTED,   // collection; only for a listener that asks for it
  EVENT_SHUTDOWN,
  EVENT_KIND_COUNT
} EventKind;

typedef struct Split {
  Target *clone, *caller;
  Node *site;
} Split;

typedef enum DeoptCause {
  DEOPT_GUARD,       // A node met a case that its state lacks, and is about to rewrite or fail.
  DEOPT_INVALIDATED, // Lazy: a call returned into code that was thrown away meanwhile.
  DEOPT_STRESS,      // --stress=deopt
} DeoptCause;

// An exit from compiled code to the interpreter.
typedef struct Deopt {
  DeoptCause cause;
  const Call *call; // The inlined call that it happened in; its parents led there.
  Node *node;
  const char *assumed;   // The node's state before, if it has been rewritten already,
  int assumed_shapes;    // and how many of its cached shapes it had then.
  const Value *operands; // For a guard: what the node is about to act on.
  int operand_count;
  int rebuilt_objects;
} Deopt;

typedef struct Event {
  EventKind kind;
  int64_t time; // By profile_now().
  Unit *unit;   // profile_emit() takes it from the compilation.
  Compilation *compilation;
  Tier tier; // That made, makes or is to make the code.
  const char *reason;
  const Rewrite *rewrite;
  const Split *split;
  const Deopt *deopt;
  const Collection *collection;
} Event;

typedef struct Listener Listener;
struct Listener {
  void (*notify)(Listener *listener, Profile *profile, const Event *event);
  // Whether it also gets EVENT_COLLECTED, up to the shutdown. That comes in the middle of any
  // allocation, even one of its own, and it must not allocate from the heap meanwhile.
  bool hears_collections;
};

void profile_listen(Profile *profile, Listener *listener);
// For one that is listening already.
void profile_listen_to_collections(Profile *profile, Listener *listener);
void profile_emit(Profile *profile, Event event);
// Emits an event about a compilation.
void announce(Profile *profile, EventKind kind, Compilation *compilation, Tier tier,
              const char *reason);
// Also keeps the cause, for the deoptimizations that follow.
void announce_invalidation(Profile *profile, Compilation *compilation, const char *reason,
                           const Rewrite *cause);
