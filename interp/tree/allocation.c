// Sizes the objects of each new() site; see allocation.h.
#include "interp/tree/allocation.h"

#include "interp/objects/prototype.h"
#include "interp/tree/builtin_calls.h"

// For sites past the number that an object's header can name.
enum { UNTRACKED_CAPACITY = 7 };

void start_allocation_site(Target *target, Node *node) {
  Engine *engine = target->engine;
  if (node->call.capacity) return;
  node->call.capacity = UNTRACKED_CAPACITY;
  if (engine->allocation_sites.count == MAX_ALLOCATION_SITES) return;
  LIST_ADD(engine->allocation_sites, weak_new(target, node));
  node->call.allocation_site = (uint16_t)engine->allocation_sites.count;
  node->call.capacity = 1;
}

static Prototype *as_prototype(const Engine *engine, Value value) {
  return is_object(value) ? shape_owner(engine, shape_of(value)) : NULL;
}

Value allocate_child_at_site(Node *node, Frame *frame, Value parent) {
  Engine *engine = frame->target->engine;
  CallCache *cache = node->call.cache;
  const Builtin *builtin = &builtins[BUILTIN_new];
  bool speculates = !(node->state & SAW_GENERIC) && node_builtin(node);
  if (speculates && node->state & SAW_PARENT && as_prototype(engine, parent) != cache->parent)
    add_cases(frame->target, node, SAW_GENERIC, &parent, 1);
  Value child = is_object(parent) ? adopt_child(engine, parent, allocate_at_site(node, frame))
                                  : run_builtin(node, frame, builtin, &parent);
  // Only now may the first parent have become a prototype.
  if (speculates && !(node->state & SAW_PARENT)) {
    cache->parent = as_prototype(engine, parent);
    add_cases(frame->target, node, cache->parent ? SAW_PARENT : SAW_GENERIC, &parent, 1);
  }
  return child;
}

static void make_room(Engine *engine, const Object *object) {
  if (!object->site) return;
  const Weak *weak = engine->allocation_sites.items[object->site - 1];
  NodeInTarget site = {weak->cell, weak->part};
  if (!site.target) return;
  int needed = shape_size(engine, object->shape) | 1;
  if (needed > MAX_OBJECT_CAPACITY) needed = MAX_OBJECT_CAPACITY;
  if (needed <= site.node->call.capacity) return;
  Rewrite rewrite = begin_rewrite(site.target, site.node, NULL, 0);
  site.node->call.capacity = (uint16_t)needed;
  end_rewrite(&rewrite);
}

void learn_from_growth(const Frame *frame, const Object *object) {
  if (is_roomy(object) && frame->profiling) make_room(frame->target->engine, object);
}

void learn_from_spill(Engine *engine, const Object *object) {
  if (shape_size(engine, object->shape) > object->capacity) make_room(engine, object);
}
