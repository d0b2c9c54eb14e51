#include "interp/tree/enter.h"

#include "interp/interrupt.h"
#include "interp/tree/crossing.h"
#include "interp/tree/stale.h"

// The call hook is how a function comes to be compiled: see on_call() in profile/profile.c.
Value enter_slowly(Frame *frame) {
  Target *target = frame->target;
  Engine *engine = target->engine;
  bool overflows = frame->depth > engine->max_depth || (uintptr_t)frame < engine->stack_limit;
  // An interrupt also moves the limit. The flag is read after it, so that is never called overflow.
  atomic_signal_fence(memory_order_acquire);
  if (engine->interrupted) throw_interrupt(engine);
  if (overflows) {
    fail(engine, "Resource exhausted: Stack overflow");
    throw_failure(engine, frame->site ? frame->caller : NULL, frame->site);
  }
  Pause pause;
  begin_pause(engine, &pause, frame);
  if (!engine->hooks.call) target->hook_at = target->calls + target->iterations + HOOK_INTERVAL;
  Value result = can_call_code(frame) ? enter_code(target->code, frame)
                 : engine->hooks.call ? engine->hooks.call(frame)
                                      : interpret(frame);
  end_pause(engine, &pause);
  return result;
}
