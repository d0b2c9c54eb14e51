// Rebuilds the interpreter's frames from an exit, and runs them; see deopt.h.
#include "jit/deopt.h"

#include "interp/tree/execute.h"
#include "interp/tree/generic.h"
#include "interp/values/array.h"
#include "jit/self_check.h"

// A guard's exit leads to a rewrite, which throws the code away. One that is taken this often has
// broken that rule.
enum { MAX_IDLE_EXITS = 16 };

typedef struct RebuiltFrame {
  Frame *frame;
  Value *pending; // With room for the result of its call.
  int pending_count;
} RebuiltFrame;

typedef struct Rebuild {
  ExitBuffer *buffer;
  const uint8_t *next; // In the exit's frames.
  size_t stored_count; // Of the buffer's values that have been read.
  LIST(Value) objects;
  RebuiltFrame *frames;
} Rebuild;

static uint64_t read_number(Rebuild *rebuild) {
  uint64_t number = 0;
  for (uint64_t weight = 1;; weight *= MORE_BYTES) {
    uint8_t byte = *rebuild->next++;
    number += byte % MORE_BYTES * weight;
    if (byte < MORE_BYTES) return number;
  }
}

static Value stored_word(Rebuild *rebuild, size_t index) {
  rebuild->stored_count = MAX(rebuild->stored_count, index + 1);
  return rebuild->buffer->values[index];
}

static Value read_value(Rebuild *rebuild);

// It exists before it is filled in, since its fields may lead back to it.
static Value read_object(Rebuild *rebuild, size_t count) {
  ShapeId shape = (ShapeId)read_number(rebuild);
  int capacity = (int)read_number(rebuild);
  int site = (int)read_number(rebuild);
  uint64_t unboxed = read_number(rebuild);
  Value object = shape == SHAPE_ARRAY ? from_cell(array_new(count)) : object_new(capacity, site);
  as_object(object)->shape = shape;
  LIST_ADD(rebuild->objects, object);
  Value *fields = shape == SHAPE_ARRAY ? as_array(object)->elements : as_object(object)->slots;
  for (size_t i = 0; i < count; i++)
    fields[i] = to_bits(unboxed >> i & 1, read_value(rebuild));
  return object;
}

static Value read_value(Rebuild *rebuild) {
  uint64_t number = read_number(rebuild), index = number / ORIGIN_COUNT;
  switch (number % ORIGIN_COUNT) {
  case FROM_WORD: return stored_word(rebuild, index);
  case FROM_FLOAT: return from_bits(true, stored_word(rebuild, index));
  case FROM_BOOL: return from_bool(stored_word(rebuild, index));
  case FROM_CONSTANT: return read_number(rebuild);
  case FROM_NEW_OBJECT: return read_object(rebuild, index);
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): that object has been read already
  default: return rebuild->objects.items[index];
  }
}

static Frame *make_frame(const Rebuild *rebuild, const Call *call) {
  if (!call->parent && call->site) return (Frame *)rebuild->buffer->values[0];
  Target *target = call->target;
  Frame *frame = allocate(frame_size(target));
  Frame *caller = call->parent ? rebuild->frames[call->depth - 1].frame : target->engine->top_frame;
  *frame = (Frame){caller, call->site, target,
                   call->parent ? caller->depth + 1 : target->engine->depth, 1};
  return frame;
}

static void read_frames(Rebuild *rebuild, const Call *call) {
  if (call->parent) read_frames(rebuild, call->parent);
  Frame *frame = make_frame(rebuild, call);
  for (uint64_t place; (place = read_number(rebuild));)
    frame->slots[place - 1] = read_value(rebuild);
  int count = (int)read_number(rebuild);
  Value *pending = NEW_ARRAY(Value, count + 1);
  for (int i = 0; i < count; i++)
    pending[i] = read_value(rebuild);
  rebuild->frames[call->depth] = (RebuiltFrame){frame, pending, count};
}

// Apart, so that no copy of a value stays on the stack, or anywhere else, while the frames run.
__attribute__((noinline)) static void unpack(Rebuild *rebuild, const Exit *exit) {
  rebuild->next = exit->frames;
  rebuild->frames = NEW_ARRAY(RebuiltFrame, exit->call->depth + 1);
  read_frames(rebuild, exit->call);
  FOR_EACH (object, rebuild->objects)
    *object = 0;
  memset(rebuild->buffer->values, 0, rebuild->stored_count * sizeof(Value));
}

// The node that was about to act or, after a call, has acted.
static Node *node_of(const Exit *exit) {
  return exit->has_acted ? exit->finished : exit->finished->parent;
}

__attribute__((noinline)) static void report(const Rebuild *rebuild, const Exit *exit) {
  Node *node = node_of(exit);
  Deopt deopt = {.cause = exit->cause,
                 .call = exit->call,
                 .node = node,
                 .rebuilt_objects = rebuild->objects.count};
  if (!exit->has_acted) {
    const RebuiltFrame *innermost = &rebuild->frames[exit->call->depth];
    deopt.operand_count = node_specializes(node) ? (int)node->child_count : 1;
    deopt.operands = innermost->pending + innermost->pending_count - deopt.operand_count;
  }
  Profile *profile = exit->call->target->engine->profile;
  profile_emit(profile, (Event){.kind = EVENT_DEOPT,
                                .unit = exit->compilation->unit,
                                .compilation = exit->compilation,
                                .tier = rebuild->buffer->tier,
                                .deopt = &deopt});
  if (exit->is_counted) --*operation_counter(profile, node);
}

// The backstop for a guard that draws its line where the interpreter does not. Such a guard is a
// fault in the compiler, so the tests allow none.
__attribute__((noinline)) static void stop_idle_exits(const Exit *exit) {
  Node *node = node_of(exit);
  if (is_verifying())
    report_fault(exit->compilation,
                 format_text("%s keeps exiting without a rewrite", node_describe(node)));
  make_generic(exit->call->target, node);
}

static Value run_frames(void *context) {
  Rebuild rebuild = {.buffer = context};
  // The buffer is free for other exits once the frames are made.
  Exit *exit = rebuild.buffer->exit;
  unpack(&rebuild, exit);
  report(&rebuild, exit);
  if (exit->cause == DEOPT_GUARD && ++exit->times_taken == MAX_IDLE_EXITS) stop_idle_exits(exit);

  Node *finished = exit->finished;
  const Node *loop = exit->compilation->unit->loop;
  RebuiltFrame *frames = rebuild.frames;
  for (int level = exit->call->depth; level > 0; level--) {
    RebuiltFrame *callee = &frames[level], *caller = &frames[level - 1];
    wipe_stack(SHALLOW_WIPE);
    caller->pending[caller->pending_count++] =
        resume(callee->frame, finished, callee->pending, callee->pending_count, NULL);
    finished = callee->frame->site;
    memset(callee->frame, 0, frame_size(callee->frame->target));
  }
  wipe_stack(SHALLOW_WIPE);
  return resume(frames->frame, finished, frames->pending, frames->pending_count, loop);
}

static bool has_call_failed(const ExitBuffer *buffer) {
  const Exit *exit = buffer->exit;
  return exit->cause == DEOPT_INVALIDATED && buffer->values[exit->result] == VALUE_FAILED;
}

// The error itself is the news, so the calls only add themselves to its trace.
static Value unwind(void *context) {
  const ExitBuffer *buffer = context;
  const Exit *exit = buffer->exit;
  Node *node = node_of(exit);
  for (const Call *call = exit->call; call; node = call->site, call = call->parent)
    trace_failure(call->target, node);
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
