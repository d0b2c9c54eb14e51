// Measures how much of the program's data is live.
//
// The real collector knows, but it takes stale words for pointers and runs when the interpreter's
// garbage says so, and neither repeats. This follows only the variables that will be read again.
//
// Each census also keeps weak references to an even sample of the cells. The next one sees how many
// of those are still live, and so knows how much of what it has found is new.
#include "interp/constants.h"
#include "interp/objects/storage.h"
#include "interp/tree/liveness.h"
#include "interp/values/closure.h"
#include "jit/sim/simulator.h"

#include <stdlib.h>

enum {
  SMALLEST_LIMIT = 1 << 18,
  LARGEST_LIMIT = 64 << 20,
  MAX_SAMPLE = 1024,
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
  Value sample[MAX_SAMPLE];
  int sample_count;
} Census;

static int32_t *place_in_table(const Census *census, Value cell) {
  uint32_t at = mix_bits(cell, 0) & census->mask;
  while (census->table[at] && census->found[census->table[at] - 1] != cell)
    at = (at + 1) & census->mask;
  return &census->table[at];
}

static void reach(Census *census, Value value) {
  if (!is_cell(value) || census->bytes >= census->limit) return;
  int32_t *place = place_in_table(census, value);
  if (*place) return;
  census->found[census->count++] = value;
  *place = census->count;
  census->bytes += GRANULE;
}

static void reach_all(Census *census, const Value *values, size_t count) {
  for (size_t i = 0; i < MIN(count, census->limit / sizeof(Value)); i++)
    reach(census, values[i]);
}

// Each scan returns the size of the cell, with what belongs to it.
static uint64_t scan_object(Census *census, Object *object) {
  const Shape *whole = shape_with_id(census->engine, object->shape);
  for (const Shape *part = whole; part->size;
       part = shape_with_id(census->engine, part->previous)) {
    if (part->name == NAME_SPILL || part->name == NAME_DICTIONARY) continue;
    Location location = shape_location(whole, part);
    if (!location.is_unboxed) reach(census, *object_field(object, location));
  }
  const Dictionary *dictionary = object_dictionary(census->engine, object);
  size_t entry_words = dictionary ? 2 * (size_t)dictionary->entries.count : 0;
  if (dictionary) reach_all(census, (const Value *)dictionary->entries.items, entry_words);
  return sizeof(Object) + sizeof(Value) * (MAX(object->capacity, whole->size) + 2 * entry_words);
}

static int captures_read(const Node *node) {
  int count = node->kind == NODE_READ_CAPTURED ? node->captured.index + 1 : 0;
  for (uint32_t i = 0; i < node->child_count; i++) {
    int below = captures_read(node->children[i]);
    count = MAX(count, below);
  }
  return count;
}

static uint64_t scan_closure(Census *census, const Closure *closure) {
  Target *target = closure->target;
  if (!target->has_captures || !target->body) return sizeof(Closure);
  Context *context = interpreter_context(target);
  if (!context->captures) context->captures = captures_read(target->body);
  reach_all(census, closure->captures, (size_t)context->captures);
  return sizeof(Closure) + sizeof(Value) * (size_t)context->captures;
}

static uint64_t scan(Census *census, Value cell) {
  if (is_function(cell)) return scan_closure(census, as_closure(cell));
  if (is_object(cell)) return scan_object(census, as_object(cell));
  if (has_shape(cell, SHAPE_BOX)) reach(census, as_box(cell)->value);
  if (!is_array(cell)) return 2 * GRANULE; // A guess, for a string or a number.
  const Array *array = as_array(cell);
  reach_all(census, array->elements, (size_t)as_int(array->size));
  return sizeof(Array) + sizeof(Value) * MAX((size_t)array->capacity, array->float_size);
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

// Returns how many cells of the last sample it has found.
static int scan_all(Census *census, const LiveData *last) {
  uint64_t stride = census->limit / MAX_SAMPLE, scanned = 0;
  for (int i = 0; i < census->count && census->bytes < census->limit; i++) {
    uint64_t size = scan(census, census->found[i]);
    census->bytes += size - GRANULE; // Finding the cell counted for that much.
    scanned += size;
    // Whether an interned string is an earlier one depends on the real collector's timing.
    if (!is_array(census->found[i]) && !is_object(census->found[i])) continue;
    while ((uint64_t)census->sample_count < MIN(scanned / stride, MAX_SAMPLE))
      census->sample[census->sample_count++] = census->found[i];
  }
  int still_live = 0;
  FOR_EACH (weak, last->sample)
    still_live += (*weak)->cell && *place_in_table(census, from_cell((*weak)->cell));
  return still_live;
}

// The limit is a power of two. With no memory to count in, it is taken to be reached.
static LiveData count_up_to(uint64_t limit, const Frame *frame, const Node *block,
                            const LiveData *last) {
  size_t cells = limit / GRANULE;
  Census census = {.engine = frame->target->engine,
                   .limit = limit,
                   .found = calloc(cells, sizeof(Value)),
                   .mask = (uint32_t)(2 * cells - 1),
                   .table = calloc(2 * cells, sizeof(int32_t))};
  LiveData live = {.bytes = limit, .stride = limit / MAX_SAMPLE};
  if (census.found && census.table) {
    reach_roots(&census, frame, block);
    uint64_t old_bytes = last->stride * (uint64_t)scan_all(&census, last);
    uint64_t sampled_bytes = live.stride * (uint64_t)census.sample_count;
    live.bytes = census.bytes;
    live.new_bytes = sampled_bytes - MIN(sampled_bytes, old_bytes);
  }
  free(census.found);
  free(census.table);
  for (int i = 0; i < census.sample_count; i++)
    LIST_ADD(live.sample, weak_new(as_cell(census.sample[i]), NULL));
  explicit_bzero(census.sample, sizeof census.sample); // Stale words would keep the cells alive.
  return live;
}

// A table that is far too large is slow to fill, so the limit starts near the last count.
LiveData take_census(const Frame *frame, const Node *block, const LiveData *last) {
  for (uint64_t limit = SMALLEST_LIMIT;; limit *= 4) {
    if (limit < 2 * last->bytes && limit < LARGEST_LIMIT) continue;
    LiveData live = count_up_to(limit, frame, block, last);
    if (live.bytes < limit || limit >= LARGEST_LIMIT) return live;
  }
}
