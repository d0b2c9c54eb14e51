// Polymorphic method calls, an optimization that a first reading can skip.
//
// Reading the method tests the receiver's shape, and calling it would test the method. Translating
// the rest of the call once for each method saves the second test, and lets each inlined method
// start out knowing its receiver's shape.
#include "interp/objects/prototype.h"
#include "interp/tree/call_site.h"
#include "jit/operations/shapes.h"
#include "jit/translate/instrumentation.h"

enum { MAX_REPEATED_SIZE = 16 }; // In nodes, of the arguments.

// NULL unless the entry's property is a function that is known for good.
static Function *fixed_method(const ShapeEntry *entry) {
  return entry->method && prototype_object(entry->holder) ? function_of(entry->method) : NULL;
}

// A call counts as too much, since what it inlines would be repeated too.
static int repeated_size(const Node *node) {
  int size = node->kind == NODE_CALL && !node_builtin(node) ? MAX_REPEATED_SIZE + 1 : 1;
  for (uint32_t i = 0; i < node->child_count && size <= MAX_REPEATED_SIZE; i++)
    size += repeated_size(node->children[i]);
  return size;
}

bool dispatches_on_shape(const Node *call) {
  const Node *node = call->children[0];
  if (node->kind != NODE_READ_PROPERTY || node->state != SAW_SHAPE || !node_is_polymorphic(call))
    return false;
  const ShapeCache *cache = node->property.cache;
  for (const ShapeEntry *entry = cache->entries; entry < cache->entries + cache->count; entry++) {
    if (!fixed_method(entry)) return false;
    for (const ShapeEntry *other = cache->entries; other < entry; other++)
      if (other->holder != entry->holder && fixed_method(other) == fixed_method(entry))
        return false;
  }
  int size = 0;
  for (uint32_t i = 1; i < call->child_count; i++)
    size += repeated_size(call->children[i]);
  return size <= MAX_REPEATED_SIZE;
}

static uint64_t calls_of(const Node *call, const ShapeGroup *group) {
  const DirectCall *entry = find_direct_call(call, fixed_method(&group->entry));
  return entry ? entry->count : 0;
}

static void put_frequent_first(ShapeCases *cases, const Node *call) {
  for (int i = 1; i < cases->count; i++) {
    ShapeGroup group = cases->groups[i];
    int place = i;
    for (; place > 0 && calls_of(call, &cases->groups[place - 1]) < calls_of(call, &group); place--)
      cases->groups[place] = cases->groups[place - 1];
    cases->groups[place] = group;
  }
}

void translate_method_call(Builder *b, Node *call) {
  Node *lookup = call->children[0];
  translate_expression(b, lookup->children[0]);
  if (!is_reachable(b)) return;
  begin_acting(b, lookup, lookup->children[0]);
  count_operation(b);
  uint64_t *counter = b->counter;
  ShapeCases cases;
  find_shape_cases(b, &cases);
  put_frequent_first(&cases, call);
  Dispatch dispatch = {.count = cases.count};
  for (int i = 0; i < cases.count && next_case(b, &dispatch); i++) {
    set_result(b, access_by_shape(b, &cases, i, dispatch.otherwise));
    finish_operation(b, call, 1);
    b->node = lookup;
    b->finished = lookup->children[0];
    b->counter = counter;
  }
  end_dispatch(b, &dispatch);
}
