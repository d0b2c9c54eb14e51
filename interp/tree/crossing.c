#include "interp/tree/crossing.h"

#include "interp/tree/builtin_calls.h"
#include "interp/tree/enter.h"

enum { ALL_ARGUMENTS = REGISTER_ARGUMENTS + 1 };

Value enter_code(EntryPoint code, Frame *frame) {
  Target *target = frame->target;
  Value first[REGISTER_ARGUMENTS] = {0};
  for (int i = 0; i < target->parameter_count; i++)
    (i < REGISTER_ARGUMENTS ? first : target->engine->extra_arguments)[i] = frame->slots[i];
  hand_over_closure(frame);
  for (int i = 0; i < frame_room(target); i++)
    take_value(&frame->slots[i]);
  return call_code(code, frame, take_value(&first[0]), take_value(&first[1]), take_value(&first[2]),
                   take_value(&first[3]), take_value(&first[4]));
}

typedef struct OutsideCall {
  Target *target;
  Value *arguments;
  int count;
} OutsideCall;

static Value enter_from_outside(void *context) {
  const OutsideCall *call = context;
  Engine *engine = call->target->engine;
  return enter(&(Frame){engine->top_frame, NULL, call->target, engine->depth + 1, 1},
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
  return UNLIKELY(needs_slow_entry(frame)) ? enter_slowly(frame) : interpret(frame);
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
