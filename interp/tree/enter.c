// The calls that cannot simply start: those to machine code, those at a hook or a limit, and
// those from outside.
#include "interp/tree/enter.h"

#include "interp/interrupt.h"

Value enter_code(EntryPoint code, Frame *frame) {
  Target *target = frame->target;
  Value first[REGISTER_ARGUMENTS] = {0};
  for (int i = 0; i < target->parameter_count; i++)
    (i < REGISTER_ARGUMENTS ? first : target->engine->extra_arguments)[i] = frame->slots[i];
  pass_closure(frame);
  for (int i = 0; i < frame_room(target); i++)
    take_value(&frame->slots[i]);
  return call_code(code, frame, take_value(&first[0]), take_value(&first[1]), take_value(&first[2]),
                   take_value(&first[3]), take_value(&first[4]));
}

Value enter_with_care(Frame *frame) {
  Target *target = frame->target;
  Engine *engine = target->engine;
  bool overflows = frame->depth > engine->max_depth || (uintptr_t)frame < engine->stack_limit;
  atomic_signal_fence(memory_order_acquire); // An interrupt moves the limit, so it is read first.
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

typedef struct OutsideCall {
  Target *target;
  Value *arguments;
  int count;
} OutsideCall;

static Value enter_from_outside(void *context) {
  const OutsideCall *call = context;
  Engine *engine = call->target->engine;
  return enter((Frame){engine->top_frame, NULL, call->target, engine->depth + 1, 1},
               take_value(&engine->called_closure), call->arguments, call->count);
}

Value call_target(Target *target, Value *arguments, int count) {
  Engine *engine = target->engine;
  if (target_body(target))
    return catch_failure(engine, enter_from_outside, &(OutsideCall){target, arguments, count});
  if (!target->builtin) return fail_undefined_function(engine, from_cell(target->function));
  Value padded[MAX_BUILTIN_PARAMETERS];
  pad_arguments(padded, arguments, count);
  return target->builtin->run(engine, padded);
}
