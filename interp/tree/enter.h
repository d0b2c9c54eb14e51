// Starting a call: making its frame on the C stack, and choosing who runs it.
//
// Nearly every call passes three comparisons and is interpreted. All that is rare hides behind
// those: a target that is hot, compiled or replaced has reached its `hook_at`, and an interrupt
// moves the stack's limit.
#pragma once

#include "interp/tree/execute.h"

#include <alloca.h>

ALWAYS_INLINE bool needs_slow_entry(const Frame *frame) {
  const Target *target = frame->target;
  return target->calls + target->iterations >= target->hook_at ||
         frame->depth > target->engine->max_depth || (uintptr_t)frame < target->engine->stack_limit;
}

// Reports an overflow or an interrupt, or hands the call to machine code or to the call hook.
Value enter_slowly(Frame *frame);

// `header` is the new frame without its slots. The arguments are moved into it, and missing ones
// are null.
ALWAYS_INLINE Value enter(const Frame *header, Value callee, Value *arguments, int count) {
  const Target *target = header->target;
  Frame *frame = alloca(frame_size(target));
  *frame = *header;
  for (int i = 0; i < target->parameter_count; i++)
    frame->slots[i] = i < count ? take_value(&arguments[i]) : VALUE_NULL;
  if (target->has_unset_reads || target->engine->inspects_frames)
    for (int i = target->parameter_count; i < target->slot_count; i++)
      frame->slots[i] = VALUE_UNSET;
  if (target->has_captures) frame->slots[target->parameter_count] = callee;
  return UNLIKELY(needs_slow_entry(frame)) ? enter_slowly(frame) : interpret(frame);
}
