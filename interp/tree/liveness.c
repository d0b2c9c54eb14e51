// Liveness analysis. Compiled code need not save a dead variable at an exit, nor allocate an object
// that only dead ones refer to. The interpreter clears them, so that they keep nothing alive.
//
// The analysis covers the whole function, untaken branches included, since the interpreter may go
// on there. A set lists its variables, so its cost does not depend on how many others there are,
// and neighbouring nodes mostly share one. A function's result is one array of numbers: for each
// node the offset of its set, then the set of all variables, then the other sets.
#include "interp/tree/liveness.h"

typedef int32_t Set; // An offset in the array.

// A bound on memory. Past it, the analysis takes every variable to be live, which is always safe.
enum { MAX_NUMBERS = 4 << 20 };

typedef struct Numbers {
  int32_t *items;
  int count, capacity;
  Set all;
} Numbers;

typedef struct Analysis {
  Numbers *numbers;
  Set empty;
  bool is_final; // Whether to record the sets. A first pass over a loop does not.
  Set at_break, at_continue;
} Analysis;

static const Variables *variables_in(const Numbers *numbers, Set set) {
  return (const Variables *)(numbers->items + set);
}

// The first place that holds this slot or a later one.
static int place_of(const Variables *variables, int slot) {
  int low = 0, high = variables->count;
  while (low < high) {
    int middle = (low + high) / 2;
    if (variables->slots[middle] < slot)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool includes(const Variables *variables, int slot) {
  int place = place_of(variables, slot);
  return place < variables->count && variables->slots[place] == slot;
}

// Makes room for a set at the end, which may move the others.
static Variables *begin_set(Numbers *numbers, int most) {
  while (numbers->count + 1 + most > numbers->capacity)
    numbers->items = grow_list(numbers->items, &numbers->capacity, sizeof(int32_t));
  numbers->items[numbers->count] = 0;
  return (Variables *)(numbers->items + numbers->count);
}

static Set end_set(Numbers *numbers) {
  Set set = numbers->count;
  numbers->count += 1 + variables_in(numbers, set)->count;
  return set;
}

static Set set_liveness(Numbers *numbers, Set set, int slot, bool is_live) {
  if (numbers->count > MAX_NUMBERS) return numbers->all;
  if (includes(variables_in(numbers, set), slot) == is_live) return set;
  Variables *changed = begin_set(numbers, variables_in(numbers, set)->count + 1);
  const Variables *old = variables_in(numbers, set);
  for (; changed->count < old->count && old->slots[changed->count] < slot; changed->count++)
    changed->slots[changed->count] = old->slots[changed->count];
  int rest = changed->count + !is_live;
  if (is_live) changed->slots[changed->count++] = slot;
  while (rest < old->count)
    changed->slots[changed->count++] = old->slots[rest++];
  return end_set(numbers);
}

static Set unite(Numbers *numbers, Set first, Set second) {
  if (numbers->count > MAX_NUMBERS) return numbers->all;
  if (first == second) return first;
  Variables *both = begin_set(numbers, variables_in(numbers, first)->count +
                                           variables_in(numbers, second)->count);
  const Variables *left = variables_in(numbers, first), *right = variables_in(numbers, second);
  for (int i = 0, j = 0; i < left->count || j < right->count;) {
    int32_t x = i < left->count ? left->slots[i] : INT32_MAX;
    int32_t y = j < right->count ? right->slots[j] : INT32_MAX;
    both->slots[both->count++] = x < y ? x : y;
    i += x <= y;
    j += y <= x;
  }
  if (both->count == left->count) return first;
  return both->count == right->count ? second : end_set(numbers);
}

static Set live_before(const Analysis *analysis, const Node *node, Set after);

static Set live_before_iteration(Analysis analysis, const Node *loop, Set header, Set after) {
  analysis.at_break = after;
  analysis.at_continue = live_before(&analysis, loop->children[STEP], header);
  Set body = live_before(&analysis, loop->children[BODY], analysis.at_continue);
  return live_before(&analysis, loop->children[CONDITION], unite(analysis.numbers, body, after));
}

// A second iteration can read nothing that a first could not, so one pass finds the header's set.
static Set live_before_loop(const Analysis *analysis, const Node *loop, Set after) {
  Analysis first = {.numbers = analysis->numbers, .empty = analysis->empty};
  Set header = live_before_iteration(first, loop, analysis->empty, after);
  if (analysis->is_final) live_before_iteration(*analysis, loop, header, after);
  return header;
}

// The walk goes backwards: from what is live after a node to what is live before it.
static Set live_before(const Analysis *analysis, const Node *node, Set after) {
  Numbers *numbers = analysis->numbers;
  if (analysis->is_final) numbers->items[node->index] = after;
  Node *const *children = node->children;
  switch (node->kind) {
  case NODE_READ_LOCAL:
  case NODE_READ_CAPTURED:
  case NODE_READ_MAYBE_UNSET: return set_liveness(numbers, after, node->slot, true);
  case NODE_WRITE_LOCAL:
    return live_before(analysis, children[0], set_liveness(numbers, after, node->slot, false));
  case NODE_AND:
  case NODE_OR:
    after = unite(numbers, after, live_before(analysis, children[1], after));
    return live_before(analysis, children[0], after);
  case NODE_IF:
    after = unite(numbers, live_before(analysis, children[THEN], after),
                  live_before(analysis, children[ELSE], after));
    return live_before(analysis, children[CONDITION], after);
  case NODE_LOOP: return live_before_loop(analysis, node, after);
  case NODE_RETURN: return live_before(analysis, children[0], analysis->empty);
  case NODE_BREAK: return analysis->at_break;
  case NODE_CONTINUE: return analysis->at_continue;
  case NODE_CONSTANT:
  case NODE_FUNCTION:
  case NODE_READ_CONSTANT:
  case NODE_BLOCK:
  case NODE_EXPRESSION: LABELS_OF(OPERATION_KINDS) break;
  }
  for (uint32_t i = node->child_count; i-- > 0;)
    after = live_before(analysis, children[i], after);
  return after;
}

static int32_t *analyze(const Target *target) {
  Numbers numbers = {.count = target->node_count, .capacity = 3 * target->node_count};
  numbers.items = allocate_plain((size_t)numbers.capacity * sizeof(int32_t));
  for (Variables *all = begin_set(&numbers, target->slot_count); all->count < target->slot_count;
       all->count++)
    all->slots[all->count] = all->count;
  numbers.all = end_set(&numbers);
  begin_set(&numbers, 0);
  Analysis analysis = {.numbers = &numbers, .empty = end_set(&numbers), .is_final = true};
  live_before(&analysis, target->body, analysis.empty);
  size_t size = (size_t)numbers.count * sizeof(int32_t);
  return memcpy(allocate_plain(size), numbers.items, size);
}

const Variables *read_after(Target *target, const Node *node) {
  if (!target->liveness) target->liveness = analyze(target);
  Set set = target->engine->inspects_frames ? target->node_count : target->liveness[node->index];
  return (const Variables *)(target->liveness + set);
}

bool is_read_after(Target *target, const Node *node, int slot) {
  return includes(read_after(target, node), slot);
}
