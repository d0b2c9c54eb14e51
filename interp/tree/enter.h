// Starting a call in the interpreter. Its frame lives on the C stack.
#pragma once

#include "interp/builtins/builtins.h"
#include "interp/stack.h"
#include "interp/tree/execute.h"
#include "interp/tree/stale.h"

#include <alloca.h>

// Room for the frame of any target with a fast arity.
typedef union SmallFrame {
  Frame frame;
  char room[sizeof(Frame) + SMALL_FRAME_SLOTS * sizeof(Value)];
} SmallFrame;

// Reports an overflow or an interrupt, or hands the call to machine code or to the hook.
Value enter_with_care(Frame *frame);

ALWAYS_INLINE bool needs_care(const Frame *frame) {
  const Target *target = frame->target;
  return target->calls + target->iterations >= target->hook_at ||
         frame->depth > target->engine->max_depth || (uintptr_t)frame < target->engine->stack_limit;
}

// An interrupt needs no test here: the signal's handler chases compiled code.
ALWAYS_INLINE bool can_call_code(const Frame *frame) {
  const Target *target = frame->target;
  return target->code && frame->depth <= target->engine->max_depth &&
         has_room_for_code(target->engine, frame);
}

ALWAYS_INLINE void pass_closure(const Frame *frame) {
  const Target *target = frame->target;
  if (target->has_captures) target->engine->called_closure = frame->slots[target->parameter_count];
}

// The frame stays on the stack meanwhile, so the caller empties its slots first.
ALWAYS_INLINE Value call_code(EntryPoint code, Frame *frame, Value a, Value b, Value c, Value d,
                              Value e) {
  Engine *engine = frame->target->engine;
  engine->top_frame = frame->caller;
  engine->depth = frame->depth;
  Value result = code(frame->target, a, b, c, d, e);
  if (LIKELY(result != VALUE_FAILED)) return result;
  throw_failure(frame->target->engine, frame->site ? frame->caller : NULL, frame->site);
}

// enter_with_care() for a small frame that can call code. With a constant `count`, it costs about
// as much as interpreting one operator.
ALWAYS_INLINE Value enter_code_fast(Frame *frame, int count, Pause *pause) {
  begin_pause(frame->target->engine, pause, frame);
  Value first[REGISTER_ARGUMENTS] = {0};
#pragma GCC unroll 5
  for (int i = 0; i < count; i++)
    first[i] = frame->slots[i];
  pass_closure(frame);
  wipe_words(frame->slots, SMALL_FRAME_SLOTS);
  Value result =
      call_code(frame->target->code, frame, first[0], first[1], first[2], first[3], first[4]);
  end_pause(frame->target->engine, pause);
  return result;
}

// `header` is the new frame without its slots. The arguments are moved into it.
ALWAYS_INLINE Value enter(Frame header, Value callee, Value *arguments, int count) {
  const Target *target = header.target;
  Frame *frame = alloca(frame_size(target));
  *frame = header;
  for (int i = 0; i < target->parameter_count; i++)
    frame->slots[i] = i < count ? take_value(&arguments[i]) : VALUE_NULL;
  if (target->has_unset_reads || target->engine->inspects_frames)
    for (int i = target->parameter_count; i < target->slot_count; i++)
      frame->slots[i] = VALUE_UNSET;
  if (target->has_captures) frame->slots[target->parameter_count] = callee;
  return UNLIKELY(needs_care(frame)) ? enter_with_care(frame) : interpret(frame);
}

static inline void pad_arguments(Value *padded, const Value *arguments, int count) {
  for (int i = 0; i < MAX_BUILTIN_PARAMETERS; i++)
    padded[i] = i < count ? arguments[i] : VALUE_NULL;
}
