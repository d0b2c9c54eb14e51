// Measures how much of the program's data is live.
//
// The real collector knows, but it takes stale words for pointers and runs when the interpreter's
// garbage says so, and neither repeats. This follows only the variables that will be read again.
#include "interp/constants.h"
#include "interp/objects/storage.h"
#include "interp/tree/liveness.h"
#include "interp/values/closure.h"
#include "jit/sim/simulator.h"

#include <stdlib.h>

enum {
  SMALLEST_LIMIT = 1 << 18,
  LARGEST_LIMIT = 64 << 20,
  // In a larger function, liveness may give up and name variables that a small frame leaves unset.
  LARGEST_ANALYZED = 50000,
};

// Its memory is not the heap's, whose limit is for the program.
typedef struct Census {
  Engine *engine;
  uint64_t bytes, limit;
  int count;
  Value *found;
  uint32_t mask;
  int32_t *table; // A hash set of indexes in `found`, plus 1.
} Census;

static void reach(Census *census, Value value) {
  if (!is_cell(value) || census->bytes >= census->limit) return;
  uint32_t at = mix_bits(value, 0) & census->mask;
  for (; census->table[at]; at = (at + 1) & census->mask)
    if (census->found[census->table[at] - 1] == value) return;
  census->found[census->count++] = value;
  census->table[at] = census->count;
  census->bytes += GRANULE;
}

static void reach_all(Census *census, const Value *values, size_t count) {
  for (size_t i = 0; i < count && census->bytes < census->limit; i++) {
    reach(census, values[i]);
    census->bytes += sizeof(Value);
  }
}

static void scan_object(Census *census, Object *object) {
  const Shape *whole = shape_with_id(census->engine, object->shape);
  for (const Shape *part = whole; part->size;
       part = shape_with_id(census->engine, part->previous)) {
    if (part->name == NAME_SPILL || part->name == NAME_DICTIONARY) continue;
    Location location = shape_location(whole, part);
    Value value = location.is_unboxed ? VALUE_NULL : *object_field(object, location);
    reach_all(census, &value, 1);
  }
  const Dictionary *dictionary = object_dictionary(census->engine, object);
  if (dictionary)
    reach_all(census, (const Value *)dictionary->entries.items,
              2 * (size_t)dictionary->entries.count);
}

static int captures_read(const Node *node) {
  int count = node->kind == NODE_READ_CAPTURED ? node->captured.index + 1 : 0;
  for (uint32_t i = 0; i < node->child_count; i++) {
    int below = captures_read(node->children[i]);
    count = MAX(count, below);
  }
  return count;
}

static void scan_closure(Census *census, const Closure *closure) {
  Target *target = closure->target;
  if (!target->has_captures || !target->body) return;
  Context *context = interpreter_context(target);
  if (!context->captures) context->captures = captures_read(target->body);
  reach_all(census, closure->captures, (size_t)context->captures);
}

// A string or a number holds nothing that a collection must follow.
static void scan(Census *census, Value cell) {
  if (is_array(cell))
    reach_all(census, as_array(cell)->elements, (size_t)as_int(as_array(cell)->size));
  else if (is_function(cell))
    scan_closure(census, as_closure(cell));
  else if (has_shape(cell, SHAPE_BOX))
    reach(census, as_box(cell)->value);
  else if (is_object(cell))
    scan_object(census, as_object(cell));
}

static void reach_variables(Census *census, const Frame *frame, const Node *done) {
  Target *target = frame->target;
  if (target->fast_arity >= 0 && target->node_count > LARGEST_ANALYZED) return;
  const Variables *live = read_after(target, done);
  for (int i = 0; i < live->count; i++)
    reach(census, frame->slots[live->slots[i]]);
}

static void reach_roots(Census *census, const Frame *frame, const Node *block) {
  const Node *owner = block->parent;
  if (!owner)
    reach_all(census, frame->slots, (size_t)frame->target->parameter_count);
  else
    reach_variables(census, frame, is_after_loop(block) ? owner : owner->children[CONDITION]);
  for (; frame->caller; frame = frame->caller)
    if (frame->site) reach_variables(census, frame->caller, frame->site);
  const Dictionary *constants = census->engine->constants;
  for (int i = 0; constants && i < constants->entries.count; i++)
    reach(census, ((const Constant *)as_cell(constants->entries.items[i].value))->value);
}

// The limit is a power of two. With no memory to count in, it is taken to be reached.
static uint64_t count_up_to(uint64_t limit, const Frame *frame, const Node *block) {
  size_t cells = limit / GRANULE;
  Census census = {.engine = frame->target->engine,
                   .limit = limit,
                   .found = calloc(cells, sizeof(Value)),
                   .mask = (uint32_t)(2 * cells - 1),
                   .table = calloc(2 * cells, sizeof(int32_t))};
  if (census.found && census.table)
    reach_roots(&census, frame, block);
  else
    census.bytes = limit;
  for (int i = 0; i < census.count && census.bytes < limit; i++)
    scan(&census, census.found[i]);
  free(census.found);
  free(census.table);
  return census.bytes;
}

uint64_t live_bytes(const Frame *frame, const Node *block, uint64_t expected) {
  for (uint64_t limit = SMALLEST_LIMIT;; limit *= 4) {
    if (limit < 2 * expected && limit < LARGEST_LIMIT) continue;
    uint64_t bytes = count_up_to(limit, frame, block);
    if (bytes < limit || limit >= LARGEST_LIMIT) return bytes;
  }
}
