// Calls of builtins. A builtin needs no frame. A node that calls only one specializes on the
// arguments as an operator does, so that the compiler can put the builtin's work in line.
#pragma once

#include "interp/tree/cases.h"
#include "interp/tree/execute.h"

// The part of a rewrite that follows when the node's cache has got an entry for a builtin.
void bind_builtin(Target *caller, Node *node, const Builtin *builtin, const Value *operands);
// The operands are the callee and the arguments. Throws if the builtin fails.
Value perform_builtin_call(Node *node, Frame *frame, const Builtin *builtin, const Value *operands);

// The rest is shared with the fast executors. `arguments` has MAX_BUILTIN_PARAMETERS values.

static inline void pad_arguments(Value *arguments, const Value *given, int count) {
  for (int i = 0; i < MAX_BUILTIN_PARAMETERS; i++)
    arguments[i] = i < count ? given[i] : VALUE_NULL;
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
