// Starting a call in the interpreter. Its frame lives on the C stack.
#pragma once

#include "interp/builtins.h"
#include "interp/tree/execute.h"

#include <alloca.h>

// Reports an overflow or an interrupt, or hands the call to the hook.
Value enter_with_care(Frame *frame);

ALWAYS_INLINE bool needs_care(const Frame *frame) {
  const Target *target = frame->target;
  return target->calls + target->iterations >= target->alarm ||
         frame->depth > target->engine->max_depth || (uintptr_t)frame < target->engine->stack_limit;
}

// `header` is the new frame without its slots. The arguments are moved into it.
ALWAYS_INLINE Value enter(Frame header, Value *arguments, int count) {
  const Target *target = header.target;
  Frame *frame = alloca(frame_size(target));
  *frame = header;
  for (int i = 0; i < target->parameter_count; i++)
    frame->slots[i] = i < count ? take_value(&arguments[i]) : VALUE_NULL;
  if (target->has_unset_reads || target->engine->inspects_frames)
    for (int i = target->parameter_count; i < target->slot_count; i++)
      frame->slots[i] = VALUE_UNSET;
  return UNLIKELY(needs_care(frame)) ? enter_with_care(frame) : interpret(frame);
}

static inline void pad_arguments(Value *padded, const Value *arguments, int count) {
  for (int i = 0; i < MAX_BUILTIN_PARAMETERS; i++)
    padded[i] = i < count ? arguments[i] : VALUE_NULL;
}
