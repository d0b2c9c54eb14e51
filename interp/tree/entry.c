// The way from compiled code into a target. Compiled callers always jump through the target's
// entries, which lead to its machine code if it has any, and otherwise to these stubs.
#include "interp/tree/enter.h"

enum { ALL_ARGUMENTS = REGISTER_ARGUMENTS + 1 };

__attribute__((noinline)) static Value enter_any(Target *target, Value a, Value b, Value c, Value d,
                                                 Value e) {
  Value few[REGISTER_ARGUMENTS] = {a, b, c, d, e};
  int count = target->parameter_count;
  if (count <= REGISTER_ARGUMENTS) return call_target(target, few, count);
  // The frame is filled before anything can overwrite this buffer.
  for (int i = 0; i < REGISTER_ARGUMENTS; i++)
    target->engine->extra_arguments[i] = take_value(&few[i]);
  return call_target(target, target->engine->extra_arguments, count);
}

static Value start_call(void *frame) {
  return UNLIKELY(needs_care(frame)) ? enter_with_care(frame) : interpret(frame);
}

Value enter_interpreter(Target *target, Value a, Value b, Value c, Value d, Value e) {
  if (UNLIKELY(target->fast_arity < 0 || target->fast_arity > REGISTER_ARGUMENTS))
    return enter_any(target, a, b, c, d, e);
  Engine *engine = target->engine;
  SmallFrame storage;
  Frame *frame = &storage.frame;
  *frame = (Frame){engine->top_frame, NULL, target, engine->depth + 1, 1};
  const Value arguments[] = {a, b, c, d, e};
#pragma GCC unroll 5
  for (int i = 0; i < REGISTER_ARGUMENTS; i++)
    frame->slots[i] = i < target->fast_arity ? arguments[i] : VALUE_UNSET;
  if (target->has_captures) frame->slots[target->fast_arity] = take_value(&engine->called_closure);
  return catch_nested_failure(engine, start_call, frame);
}

static Value pad_and_enter(Target *target, Value *arguments, int count) {
  for (int i = count; i < target->parameter_count; i++)
    (i < REGISTER_ARGUMENTS ? arguments : target->engine->extra_arguments)[i] = VALUE_NULL;
  return target->entry_points[ALL_ARGUMENTS](target, arguments[0], arguments[1], arguments[2],
                                             arguments[3], arguments[4]);
}

#define SHORT_CALLS(X) X(0) X(1) X(2) X(3) X(4) X(5)
#define X(count)                                                                                 \
  static Value enter_with_##count(Target *target, Value a, Value b, Value c, Value d, Value e) { \
    return pad_and_enter(target, (Value[]){a, b, c, d, e}, count);                               \
  }
SHORT_CALLS(X)
#undef X

void set_entry_points(Target *target, EntryPoint code) {
#define X(count) enter_with_##count,
  static const EntryPoint padding_stubs[] = {SHORT_CALLS(X)};
#undef X
  for (int count = 0; count <= ALL_ARGUMENTS; count++) {
    bool is_short = count < ALL_ARGUMENTS && count < target->parameter_count;
    target->entry_points[count] = is_short ? padding_stubs[count] : code ? code : enter_interpreter;
  }
}
