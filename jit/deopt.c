// Rebuilds the interpreter's frames from an exit, and runs them.
//
// In the example of translate/exits.c, f(2.5) fails its guard at `x + x` in the inlined `twice`.
// The buffer holds the one value 2.5, and the exit's frames read:
//
//   f       slot 0 is stored word 0;  1 pending operand: the constant 1
//   twice   no variables;             2 pending operands: stored word 0, stored word 0
//
// run_frame() makes the frame of f, and calls itself to make that of `twice`. That one resumes just
// after the second x, so the Add meets its floats, rewrites itself, and gives 5.0. This becomes one
// more pending operand of f, which resumes just after its call, and finishes `1 + 5.0 + a`.
//
// Read from deoptimize(), at the end, upwards.
#include "jit/deopt.h"

#include "interp/tree/execute.h"
#include "interp/tree/generic.h"
#include "interp/values/array.h"
#include "interp/values/integer.h"
#include "jit/self_check.h"

#include <alloca.h>

// A guard's exit leads to a rewrite, which throws the code away. One that is taken this often has
// broken that rule.
enum { MAX_IDLE_EXITS = 16 };

typedef struct Rebuild {
  ExitBuffer *buffer;
  const uint8_t *next; // In the exit's frames.
  size_t stored_count; // Of the buffer's values that have been read.
  LIST(Value) objects;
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

// The product in a hash step is virtual too; see operations/hash_step.c.
static Value read_product(Rebuild *rebuild) {
  Value a = read_value(rebuild), b = read_value(rebuild), c = read_value(rebuild);
  LIST_ADD(rebuild->objects, from_int(0)); // Keeps the later objects' indexes right.
  return multiply_add(a, b, c);
}

// Allocates an object that escape analysis had removed. It is listed before it is filled in, since
// its fields may lead back to it.
static Value read_object(Rebuild *rebuild, size_t count) {
  ShapeId shape = (ShapeId)read_number(rebuild);
  int capacity = (int)read_number(rebuild);
  int site = (int)read_number(rebuild);
  uint64_t unboxed = read_number(rebuild);
  if (shape == SHAPE_BIG_INT) return read_product(rebuild);
  Value object = shape == SHAPE_ARRAY ? from_cell(array_new(count)) : object_new(capacity, site);
  as_object(object)->shape = shape;
  if (shape == SHAPE_ARRAY && unboxed) take_as_floats(as_array(object));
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

// The frames may run for long, and the collector takes any word on the stack for a pointer. So what
// handles values is kept out of line, and finish_reading() clears the copies that remain.

// Returns the number of pending operands that follow.
__attribute__((noinline)) static int read_variables(Rebuild *rebuild, Frame *frame) {
  for (uint64_t place; (place = read_number(rebuild));)
    frame->slots[place - 1] = read_value(rebuild);
  return (int)read_number(rebuild);
}

__attribute__((noinline)) static void read_operands(Rebuild *rebuild, Value *pending, int count) {
  for (int i = 0; i < count; i++)
    pending[i] = read_value(rebuild);
}

__attribute__((noinline)) static void finish_reading(Rebuild *rebuild) {
  rebuild->next = NULL; // It may point past the exits, and so keep another cell alive.
  FOR_EACH (object, rebuild->objects)
    *object = 0;
  memset(rebuild->buffer->values, 0, rebuild->stored_count * sizeof(Value));
}

// The node that was about to act or, after a call, has acted.
static Node *node_of(const Exit *exit) {
  return exit->has_acted ? exit->finished : exit->finished->parent;
}

__attribute__((noinline)) static void report(const Rebuild *rebuild, const Exit *exit,
                                             const Value *pending_end) {
  Node *node = node_of(exit);
  Deopt deopt = {.cause = exit->cause,
                 .call = exit->call,
                 .node = node,
                 .rebuilt_objects = rebuild->objects.count};
  if (!exit->has_acted) {
    deopt.operand_count = node_specializes(node) ? (int)node->child_count : 1;
    deopt.operands = pending_end - deopt.operand_count;
  }
  Profile *profile = exit->call->target->engine->profile;
  profile_emit(profile, (Event){.kind = EVENT_DEOPT,
                                .unit = exit->compilation->unit,
                                .compilation = exit->compilation,
                                .tier = rebuild->buffer->tier,
                                .deopt = &deopt});
  if (exit->is_counted) --*operation_counter(profile, node);
}

// A guard that fails where the interpreter finds no new case would exit for ever. That is a fault
// in the compiler, which stops a test. In any other run the node is made generic instead.
__attribute__((noinline)) static void stop_idle_exits(const Exit *exit) {
  Node *node = node_of(exit);
  if (is_verifying())
    report_fault(exit->compilation,
                 format_text("%s keeps exiting without a rewrite", node_describe(node)));
  make_generic(exit->call->target, node);
}

static const Call *call_at_depth(const Call *call, int depth) {
  return call->depth == depth ? call : call_at_depth(call->parent, depth);
}

// Makes the frame of one inlined call, on the stack as the interpreter would. It carries on once
// the calls inside it have. A running loop has its own frame still.
static Value run_frame(Rebuild *rebuild, Exit *exit, int depth, Frame *caller) {
  const Call *call = call_at_depth(exit->call, depth);
  const Node *loop = depth ? NULL : exit->compilation->unit->loop;
  Frame *frame = (Frame *)rebuild->buffer->values[0];
  if (!loop) {
    frame = memset(alloca(frame_size(call->target)), 0, frame_size(call->target));
    *frame = (Frame){caller, call->site, call->target,
                     depth ? caller->depth + 1 : call->target->engine->depth, 1};
  }
  int count = read_variables(rebuild, frame);
  Value *pending = alloca(((size_t)count + 1) * sizeof(Value));
  pending[count] = 0;
  read_operands(rebuild, pending, count);
  Node *finished = exit->finished;
  if (call == exit->call) {
    finish_reading(rebuild); // The buffer is free for other exits from here on.
    report(rebuild, exit, pending + count);
    if (exit->cause == DEOPT_GUARD && ++exit->times_taken == MAX_IDLE_EXITS) stop_idle_exits(exit);
  } else {
    finished = call_at_depth(exit->call, depth + 1)->site;
    pending[count++] = run_frame(rebuild, exit, depth + 1, frame);
  }
  wipe_stack(SHALLOW_WIPE);
  return resume(frame, finished, pending, count, loop);
}

static Value run_frames(void *context) {
  ExitBuffer *buffer = context;
  Exit *exit = buffer->exit;
  return run_frame(&(Rebuild){.buffer = buffer, .next = exit->frames}, exit, 0,
                   exit->call->target->engine->top_frame);
}

static bool has_call_failed(const ExitBuffer *buffer) {
  const Exit *exit = buffer->exit;
  return exit->cause == DEOPT_INVALIDATED && buffer->values[exit->result] == VALUE_FAILED;
}

// A callee has failed. No frame will run again, so each call only adds itself to the backtrace.
static Value unwind(void *context) {
  const ExitBuffer *buffer = context;
  const Exit *exit = buffer->exit;
  Node *node = node_of(exit);
  for (const Call *call = exit->call; call; node = call->site, call = call->parent)
    add_to_backtrace(call->target, node);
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
