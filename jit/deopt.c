// Rebuilds the interpreter's frames from an exit, and runs them; see deopt.h.
#include "jit/deopt.h"

#include "interp/tree/execute.h"
#include "interp/values/array.h"

typedef struct Rebuild {
  ExitBuffer *buffer;
  size_t stored_count; // Of the buffer's values that have been read.
  Value *objects;
  Frame **frames;
  Value **pending; // For each frame, with room for the result of its call.
} Rebuild;

static Value stored_word(Rebuild *rebuild, size_t index) {
  rebuild->stored_count = MAX(rebuild->stored_count, index + 1);
  return rebuild->buffer->values[index];
}

static Value value_of(Rebuild *rebuild, ExitValue value) {
  switch (value.origin) {
  case FROM_NOWHERE: return VALUE_UNSET;
  case FROM_CONSTANT: return value.number;
  case FROM_WORD: return stored_word(rebuild, value.number);
  case FROM_BOOL: return from_bool(stored_word(rebuild, value.number));
  case FROM_OBJECT: return rebuild->objects[value.number];
  default: return from_bits(true, stored_word(rebuild, value.number));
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
  Frame *frame = allocate(frame_size(target));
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

// Apart, so that no copy of a value stays on the stack, or anywhere else, while the frames run.
__attribute__((noinline)) static void unpack(Rebuild *rebuild, const Exit *exit) {
  rebuild_objects(rebuild, exit);
  rebuild_frames(rebuild, exit);
  memset(rebuild->objects, 0, (size_t)exit->objects.count * sizeof(Value));
  memset(rebuild->buffer->values, 0, rebuild->stored_count * sizeof(Value));
}

__attribute__((noinline)) static void report(const Exit *exit, Tier tier, const Value *pending,
                                             int count) {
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
                                                      .tier = tier,
                                                      .deopt = &deopt});
}

static Value run_frames(void *context) {
  Rebuild rebuild = {.buffer = context};
  // The buffer is free for other exits once the frames are made.
  const Exit *exit = rebuild.buffer->exit;
  unpack(&rebuild, exit);
  int level = exit->frames.count - 1, count = pending_count(&exit->frames.items[level]);
  report(exit, rebuild.buffer->tier, rebuild.pending[level], count);
  if (exit->counter) --*exit->counter;

  Node *finished = exit->finished;
  for (; level > 0; level--) {
    Frame *frame = rebuild.frames[level];
    int result_index = pending_count(&exit->frames.items[level - 1]);
    wipe_stack(SHALLOW_WIPE);
    rebuild.pending[level - 1][result_index] =
        resume(frame, finished, rebuild.pending[level], count, NULL);
    finished = frame->site;
    count = result_index + 1;
    memset(frame, 0, frame_size(frame->target));
  }
  wipe_stack(SHALLOW_WIPE);
  return resume(rebuild.frames[0], finished, rebuild.pending[0], count,
                exit->compilation->unit->loop);
}

static bool has_call_failed(const ExitBuffer *buffer) {
  const Exit *exit = buffer->exit;
  const ExitValues *values = &exit->frames.items[exit->frames.count - 1].values;
  ExitValue last = values->items[values->count - 1];
  if (last.origin == FROM_WORD) return buffer->values[last.number] == VALUE_FAILED;
  return last.origin == FROM_CONSTANT && last.number == VALUE_FAILED;
}

// The error itself is the news, so the calls only add themselves to its trace.
static Value unwind(void *context) {
  const ExitBuffer *buffer = context;
  const Exit *exit = buffer->exit;
  Node *node = exit->node;
  for (int level = exit->frames.count - 1; level >= 0; level--) {
    trace_failure(exit->frames.items[level].call->target, node);
    node = exit->frames.items[level].call->site;
  }
  if (!exit->compilation->unit->loop) return VALUE_FAILED;
  const Frame *frame = (Frame *)buffer->values[0];
  throw_failure(frame->target->engine, frame->caller, frame->site);
}

ExitBuffer *exit_buffer_new(Tier tier) {
  ExitBuffer *buffer = allocate_root(sizeof(ExitBuffer));
  buffer->tier = tier;
  return buffer;
}

Value deoptimize(ExitBuffer *buffer) {
  Engine *engine = buffer->exit->compilation->unit->target->engine;
  if (engine->interrupted) return fail_interrupted(engine);
  wipe_stack(SHALLOW_WIPE); // The code's frame was here.
  return catch_failure(engine, has_call_failed(buffer) ? unwind : run_frames, buffer);
}
