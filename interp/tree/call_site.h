// What the slow path of a call node shares with its fast executors.
#pragma once

#include "interp/tree/cases.h"
#include "interp/tree/execute.h"

// Drops the node's direct calls. This is part of a rewrite.
void go_indirect(Node *node);

static inline DirectCall *find_entry(const Node *node, const Function *function) {
  CallCache *cache = node->call.cache;
  for (int i = 0; cache && i < cache->count; i++)
    if (cache->entries[i].function == function) return &cache->entries[i];
  return NULL;
}

ALWAYS_INLINE Value run_builtin(Node *node, Frame *frame, const Builtin *builtin,
                                const Value *arguments) {
  Engine *engine = frame->target->engine;
  engine->top_frame = frame;
  engine->acting_node = node;
  engine->depth = frame->depth;
  Value result = builtin->run(engine, arguments);
  if (UNLIKELY(result == VALUE_FAILED)) throw_failure(engine, frame, node);
  return result;
}

ALWAYS_INLINE void profile_arguments(Node *node, Frame *frame, const Builtin *builtin,
                                     const Value *arguments) {
  unsigned cases = builtin->cases(arguments);
  // Compiled code does not leave to report a hint, so the simulator must not learn one there.
  if (!frame->profiling) cases &= ~SAW_CHARACTER;
  if (UNLIKELY(cases & ~node->state) && !(node->state & SAW_GENERIC))
    add_cases(frame->target, node, cases, arguments, builtin->parameter_count);
}
