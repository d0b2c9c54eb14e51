// Rebuilds the interpreter's frames from an exit, and runs them; see deopt.h.
#include "jit/deopt.h"

#include "interp/tree/execute.h"
#include "interp/values/array.h"

typedef struct Rebuild {
  const ExitBuffer *buffer;
  Value *objects;
  Frame **frames;
  Value **pending; // For each frame, with room for the result of its call.
} Rebuild;

static Value value_of(const Rebuild *rebuild, ExitValue value) {
  const Value *stored = rebuild->buffer->values;
  double number;
  switch (value.origin) {
  case FROM_NOWHERE: return VALUE_UNSET;
  case FROM_CONSTANT: return value.number;
  case FROM_WORD: return stored[value.number];
  case FROM_BOOL: return from_bool(stored[value.number]);
  case FROM_OBJECT: return rebuild->objects[value.number];
  default: memcpy(&number, &stored[value.number], sizeof number); return from_float(number);
  }
}

// All objects exist before any is filled in, since they may refer to each other.
static void rebuild_objects(Rebuild *rebuild, const Exit *exit) {
  rebuild->objects = NEW_ARRAY(Value, exit->objects.count);
  Value **fields = NEW_ARRAY(Value *, exit->objects.count);
  for (int i = 0; i < exit->objects.count; i++) {
    const ExitObject *object = &exit->objects.items[i];
    if (object->shape == SHAPE_ARRAY) {
      rebuild->objects[i] = from_cell(array_new((size_t)object->fields.count));
      fields[i] = as_array(rebuild->objects[i])->elements;
    } else {
      rebuild->objects[i] = object_new(object->capacity, object->site);
      as_object(rebuild->objects[i])->shape = object->shape;
      fields[i] = as_object(rebuild->objects[i])->slots;
    }
  }
  for (int i = 0; i < exit->objects.count; i++) {
    const ExitObject *object = &exit->objects.items[i];
    for (int j = 0; j < object->fields.count; j++)
      fields[i][j] = to_bits(object->unboxed >> j & 1, value_of(rebuild, object->fields.items[j]));
  }
}

static Frame *make_frame(const Rebuild *rebuild, const Call *call, int level) {
  if (level == 0 && call->site) return (Frame *)rebuild->buffer->values[0];
  Target *target = call->target;
  Frame *frame = allocate(sizeof(Frame) + (size_t)target->slot_count * sizeof(Value));
  Frame *caller = level ? rebuild->frames[level - 1] : target->engine->top_frame;
  *frame =
      (Frame){caller, call->site, target, level ? caller->depth + 1 : target->engine->depth, 1};
  return frame;
}

static int pending_count(const ExitFrame *frame) {
  return frame->values.count - frame->call->target->slot_count;
}

static void rebuild_frames(Rebuild *rebuild, const Exit *exit) {
  rebuild->frames = NEW_ARRAY(Frame *, exit->frames.count);
  rebuild->pending = NEW_ARRAY(Value *, exit->frames.count);
  for (int level = 0; level < exit->frames.count; level++) {
    const ExitFrame *saved = &exit->frames.items[level];
    Frame *frame = rebuild->frames[level] = make_frame(rebuild, saved->call, level);
    rebuild->pending[level] = NEW_ARRAY(Value, pending_count(saved) + 1);
    int slots = frame->target->slot_count;
    for (int i = 0; i < saved->values.count; i++) {
      ExitValue value = saved->values.items[i];
      if (i >= slots)
        rebuild->pending[level][i - slots] = value_of(rebuild, value);
      else if (value.origin != FROM_NOWHERE)
        frame->slots[i] = value_of(rebuild, value);
    }
  }
}

static void report(const Exit *exit, const Value *pending, int count) {
  const Call *call = exit->frames.items[exit->frames.count - 1].call;
  Deopt deopt = {.cause = exit->cause,
                 .call = call,
                 .node = exit->node,
                 .rebuilt_objects = exit->objects.count};
  if (exit->node != exit->finished) {
    deopt.operand_count = node_specializes(exit->node) ? (int)exit->node->child_count : 1;
    deopt.operands = pending + count - deopt.operand_count;
  }
  Compilation *compilation = exit->compilation;
  profile_emit(call->target->engine->profile, (Event){.kind = EVENT_DEOPT,
                                                      .unit = compilation->unit,
                                                      .compilation = compilation,
                                                      .deopt = &deopt});
}

static Value run_frames(void *context) {
  Rebuild rebuild = {.buffer = context};
  // The buffer is free for other exits once the frames are made.
  const Exit *exit = rebuild.buffer->exit;
  rebuild_objects(&rebuild, exit);
  rebuild_frames(&rebuild, exit);
  int level = exit->frames.count - 1, count = pending_count(&exit->frames.items[level]);
  Frame *innermost = rebuild.frames[level];
  // The error itself is the news; these frames only add themselves to its trace.
  if (rebuild.pending[level][count - 1] == VALUE_FAILED)
    throw_failure(innermost->target->engine, innermost, exit->node);
  report(exit, rebuild.pending[level], count);
  if (exit->counter) --*exit->counter;

  const Node *loop = exit->compilation->unit->loop;
  Value result =
      resume(innermost, exit->finished, rebuild.pending[level], count, level ? NULL : loop);
  while (level-- > 0) {
    count = pending_count(&exit->frames.items[level]);
    rebuild.pending[level][count] = result;
    Node *site = exit->frames.items[level + 1].call->site;
    result =
        resume(rebuild.frames[level], site, rebuild.pending[level], count + 1, level ? NULL : loop);
  }
  return result;
}

Value deoptimize(const ExitBuffer *buffer) {
  Engine *engine = buffer->exit->compilation->unit->target->engine;
  if (engine->interrupted) return fail_interrupted(engine);
  return catch_failure(engine, run_frames, (void *)buffer);
}
