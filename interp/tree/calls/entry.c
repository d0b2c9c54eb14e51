// The way from compiled code into a target. Compiled callers always jump through the target's
// entries, which lead to its machine code if it has any, and otherwise to these stubs.
#include "interp/tree/execute.h"

enum { ALL_ARGUMENTS = REGISTER_ARGUMENTS + 1 };

Value enter_interpreter(Target *target, Value a, Value b, Value c, Value d, Value e) {
  Value few[REGISTER_ARGUMENTS] = {a, b, c, d, e};
  int count = target->parameter_count;
  if (count <= REGISTER_ARGUMENTS) return call_target(target, few, count);
  // The frame is filled before anything can overwrite this buffer.
  for (int i = 0; i < REGISTER_ARGUMENTS; i++)
    target->engine->extra_arguments[i] = take_value(&few[i]);
  return call_target(target, target->engine->extra_arguments, count);
}

ALWAYS_INLINE Value argument(const Frame *frame, int index) {
  return index < frame->target->parameter_count ? frame->slots[index] : 0;
}

// The frame stays on the stack meanwhile, so it is left empty.
Value enter_code(Entry code, Frame *frame) {
  Target *target = frame->target;
  for (int i = REGISTER_ARGUMENTS; i < target->parameter_count; i++)
    target->engine->extra_arguments[i] = frame->slots[i];
  Value a = argument(frame, 0), b = argument(frame, 1), c = argument(frame, 2),
        d = argument(frame, 3), e = argument(frame, 4);
  if (frame_room(target) == SMALL_FRAME_SLOTS)
    wipe_words(frame->slots, SMALL_FRAME_SLOTS);
  else
    for (int i = 0; i < target->slot_count; i++)
      take_value(&frame->slots[i]);
  return code(target, a, b, c, d, e);
}

static Value pad_and_enter(Target *target, Value *arguments, int count) {
  for (int i = count; i < target->parameter_count; i++)
    (i < REGISTER_ARGUMENTS ? arguments : target->engine->extra_arguments)[i] = VALUE_NULL;
  return target->entries[ALL_ARGUMENTS](target, arguments[0], arguments[1], arguments[2],
                                        arguments[3], arguments[4]);
}

#define SHORT_CALLS(X) X(0) X(1) X(2) X(3) X(4) X(5)
#define X(count)                                                                                 \
  static Value enter_with_##count(Target *target, Value a, Value b, Value c, Value d, Value e) { \
    return pad_and_enter(target, (Value[]){a, b, c, d, e}, count);                               \
  }
SHORT_CALLS(X)
#undef X

void set_entry(Target *target, Entry code) {
#define X(count) enter_with_##count,
  static const Entry padding_stubs[] = {SHORT_CALLS(X)};
#undef X
  for (int count = 0; count <= ALL_ARGUMENTS; count++) {
    bool is_short = count < ALL_ARGUMENTS && count < target->parameter_count;
    target->entries[count] = is_short ? padding_stubs[count] : code ? code : enter_interpreter;
  }
}
