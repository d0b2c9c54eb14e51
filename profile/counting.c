// Exact counts of calls and operations, for the listeners that want them. The interpreter's share
// is counted here; compiled code gets instructions that add to the same counters.
#include "profile/tiering.h"

void profile_count_calls(Profile *profile) {
  profile->counts_calls = true;
}

void tally_call(Profile *profile, const Frame *frame) {
  Target *original = frame->target->original;
  // Every function's first call comes through here.
  if (!original->tally.is_listed) LIST_ADD(profile->called, original);
  original->tally.is_listed = true;
  // Compiled code and the engine count the calls that they make.
  if (!frame->site) return;
  if (frame->site->state & SAW_INDIRECT)
    original->tally.indirect++;
  else
    original->tally.direct++;
}

static uint64_t *method_counter(Profile *profile, const Node *call) {
  const Node *lookup = call->children[0];
  if (node_is_generic(lookup) || call->state & SAW_INDIRECT)
    return &profile->calls[METHOD_MEGAMORPHIC].generic;
  CallKind kind = call->call.cache->count > 1    ? METHOD_POLYMORPHIC
                  : node_shape_count(lookup) > 1 ? METHOD_ONE_CALLEE
                                                 : METHOD_ONE_SHAPE;
  return &profile->calls[kind].specialized;
}

uint64_t *operation_counter(Profile *profile, const Node *node) {
  OperationCounts *counts = &profile->operations[node->kind];
  if (node->kind != NODE_CALL)
    return node_is_generic(node) ? &counts->generic : &counts->specialized;
  if (node->call.is_method) return method_counter(profile, node);
  if (node->state & SAW_INDIRECT) return &profile->calls[CALL_INDIRECT].generic;
  if (node_builtin(node)) return &profile->calls[CALL_BUILTIN].specialized;
  return &profile->calls[node_is_polymorphic(node) ? CALL_POLYMORPHIC : CALL_MONOMORPHIC]
              .specialized;
}

static void count_operation(Engine *engine, Node *node) {
  ++*operation_counter(engine->profile, node);
}

void profile_count_operations(Profile *profile) {
  profile->counts_operations = true;
  profile->engine->hooks.performed = count_operation;
}
