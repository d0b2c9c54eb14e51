// Frames for stacktrace() and helloEqualsWorld().
//
// Compiled code has no frames. But in a program that can reach these builtins, it writes real
// ones to the stack before each call, one for every inlined call under way, so that the builtins
// need not know about compiled code at all. Other programs pay nothing.
#include "jit/operations/operations.h"

enum { HEADER_WORDS = sizeof(Frame) / sizeof(Value) };

// A frame shows an object only as the word Object, so a virtual one need not escape for it.
static const Object placeholder __attribute__((aligned(GRANULE))) = {.shape = SHAPE_EMPTY_OBJECT};

int hello_slot(const Builder *b) {
  const Target *target = b->scope->call->target;
  for (int slot = 0; b->engine->inspects_frames && slot < target->slot_count; slot++)
    if (strcmp(target->slot_names[slot]->bytes, "hello") == 0) return slot;
  return -1;
}

static int words_below(const Scope *scope) {
  const Scope *caller = scope->caller;
  return caller ? words_below(caller) + HEADER_WORDS + caller->call->target->slot_count : 0;
}

static Ref shown_value(Builder *b, const Scope *scope, int slot) {
  Ref value = b->state.stack.items[scope->base + slot];
  const Virtual *virtual = virtual_of(b, value);
  bool is_read_back = scope == b->scope && slot == hello_slot(b);
  if (!virtual || virtual->shape < FIRST_OBJECT_SHAPE || virtual->shape == SHAPE_BOX ||
      is_read_back)
    return value;
  return constant_address(b, (const char *)&placeholder + TAG_CELL);
}

static Ref publish_frame(Builder *b, const Scope *scope) {
  const Target *target = scope->call->target;
  Ref *words = ARENA_TAKE(b->arena, Ref, HEADER_WORDS + target->slot_count);
  for (int i = 0; i < HEADER_WORDS; i++)
    words[i] = constant_raw(b, 0);
  words[offsetof(Frame, caller) / sizeof(Value)] =
      scope->caller ? publish_frame(b, scope->caller) : b->outer_frame;
  words[offsetof(Frame, target) / sizeof(Value)] = constant_address(b, target);
  for (int slot = 0; slot < target->slot_count; slot++)
    words[HEADER_WORDS + slot] = shown_value(b, scope, slot);
  return spill_values(b, words, HEADER_WORDS + target->slot_count, words_below(scope));
}

int publish_frames(Builder *b) {
  if (!b->engine->inspects_frames || !is_reachable(b)) return 0;
  store(b, OP_STORE, fixed_address(b, &b->engine->top_frame), publish_frame(b, b->scope));
  return words_below(b->scope) + HEADER_WORDS + b->scope->call->target->slot_count;
}

void withdraw_frames(Builder *b) {
  if (!b->engine->inspects_frames || !is_reachable(b)) return;
  store(b, OP_STORE, fixed_address(b, &b->engine->top_frame), b->outer_frame);
  int slot = hello_slot(b);
  if (slot < 0) return;
  int32_t offset = (words_below(b->scope) + HEADER_WORDS + slot) * (int32_t)sizeof(Value);
  b->state.stack.items[b->scope->base + slot] = load(
      b, OP_LOAD, (Address){ALIAS_UNTRACKED, scratch(b, 0), NONE, offset}, type_of_kinds(KIND_ANY));
}
