// Follows an argument back to where it comes from: through operators, through variables that are
// assigned in one place, up through the parameters of the callers, and down into what a callee
// returns. If the trail ends anywhere else, nothing is known. In
//
//   v = vector(1, 2); dot(wind, v);
//
// `v` leads to the call of `vector`, and that to the `new()` that it returns. So `v` is fresh, and
// `vector` is its supplier.
#include "profile/policies/arguments.h"

#include "interp/builtins/builtins.h"
#include "interp/constants.h"

#include <uthash.h>

// The nodes visited for one argument. This also ends a cycle of assignments or of calls.
enum { MAX_STEPS = 64 };

// Where a function's values come from, among the nodes that have run.
typedef struct ValueSources {
  const Target *target;
  const Node **assigned; // By slot: the one value that is assigned, NULL for none, or `several`.
  LIST(const Node *) returned;
  UT_hash_handle hh;
} ValueSources;

static const Node several;

typedef struct Search {
  Plan *plan;
  const Call *top;     // Its parameters are not followed.
  CallList *suppliers; // If not NULL, gets the calls whose results have a trait.
  int steps;
} Search;

static void find_sources(ValueSources *sources, const Node *node) {
  if (node->kind == NODE_RETURN) LIST_ADD(sources->returned, node->children[0]);
  if (node->kind == NODE_WRITE_LOCAL) {
    bool is_first =
        node->slot >= sources->target->parameter_count && !sources->assigned[node->slot];
    sources->assigned[node->slot] = is_first ? node->children[0] : &several;
  }
  for (uint32_t i = 0; i < node->child_count; i++)
    if (node_child_has_run(node, i)) find_sources(sources, node->children[i]);
}

static const ValueSources *sources_of(Plan *plan, const Target *target) {
  ValueSources *sources;
  HASH_FIND_PTR(plan->sources, &target, sources);
  if (sources) return sources;
  sources = NEW(ValueSources);
  sources->target = target;
  sources->assigned = NEW_ARRAY(const Node *, target->slot_count + 1);
  find_sources(sources, target->body);
  HASH_ADD_PTR(plan->sources, target, sources);
  return sources;
}

// The node is in the callee of `in`.
static unsigned traits_of(Search *search, Call *in, const Node *node);

static unsigned traits_of_variable(Search *search, Call *in, int slot) {
  const Node *value = sources_of(search->plan, in->target)->assigned[slot];
  if (value == &several) return 0;
  if (value) {
    // A running loop finds in its frame whatever was computed before it.
    const Node *loop = is_loop_root(in) ? in->site : NULL;
    return loop && !node_is_within(value, loop) ? 0 : traits_of(search, in, value);
  }
  if (in == search->top || slot >= in->target->parameter_count) return 0;
  if (slot + 1 >= (int)in->site->child_count) return TRAIT_CONSTANT; // A missing argument is null.
  return traits_of(search, in->parent, in->site->children[slot + 1]);
}

// One fresh result is enough for an allocation to be saved, but a constant must be the only one.
static unsigned traits_of_result(Search *search, Call *call) {
  const ValueSources *sources = sources_of(search->plan, call->target);
  unsigned traits = 0;
  FOR_EACH (value, sources->returned)
    traits |= traits_of(search, call, *value);
  bool is_only_result = sources->returned.count == 1 &&
                        sources->returned.items[0]->parent->parent == call->target->body;
  return is_only_result ? traits : traits & TRAIT_FRESH;
}

static unsigned traits_of_call(Search *search, Call *in, const Node *site) {
  const Builtin *builtin = node_builtin(site);
  if (builtin)
    return builtin->result == RETURNS_NEW_OBJECT || builtin->result == RETURNS_NEW_ARRAY
               ? TRAIT_FRESH
               : 0;
  plan_find_calls(search->plan, in);
  CallList calls = plan_calls_at(in, site);
  Call *call = calls.count == 1 ? calls.items[0] : NULL;
  if (!call || call->site_callees != 1 || call->fate == FATE_REFUSED) return 0;
  unsigned traits = traits_of_result(search, call);
  if (traits && search->suppliers) LIST_ADD(*search->suppliers, call);
  return traits;
}

// Operators on strings and big integers are left to the runtime, whatever their operands.
static unsigned traits_of_operator(Search *search, Call *in, const Node *node) {
  if (node_is_generic(node) || node->state & (SAW_STRING | SAW_TEXT)) return 0;
  for (uint32_t i = 0; i < node->child_count; i++)
    if (!(traits_of(search, in, node->children[i]) & TRAIT_CONSTANT)) return 0;
  return TRAIT_CONSTANT;
}

static unsigned traits_of_constant(Value value) {
  return TRAIT_CONSTANT | (is_function(value) ? TRAIT_FUNCTION : 0);
}

static unsigned traits_of(Search *search, Call *in, const Node *node) {
  if (++search->steps > MAX_STEPS) return 0;
  switch (node->kind) {
  case NODE_CONSTANT:
  case NODE_FUNCTION: return traits_of_constant(node->constant);
  case NODE_READ_CONSTANT: return traits_of_constant(node->named.constant->value);
  case NODE_CLOSURE: return TRAIT_CONSTANT | TRAIT_FUNCTION | TRAIT_FRESH;
  case NODE_ARRAY: return TRAIT_FRESH;
  case NODE_READ_LOCAL: return traits_of_variable(search, in, node->slot);
  case NODE_WRITE_LOCAL: return traits_of(search, in, node->children[0]);
  case NODE_CALL: return traits_of_call(search, in, node);
  default: break;
  }
  return node_has(node, IS_OPERATOR) ? traits_of_operator(search, in, node) : 0;
}

static unsigned traits_of_argument(Plan *plan, const Call *call, uint32_t child,
                                   CallList *suppliers) {
  Search search = {plan, plan->root, suppliers, 0};
  return traits_of(&search, call->parent, call->site->children[child]);
}

int count_arguments(Plan *plan, const Call *call, Trait trait) {
  int count = 0;
  for (uint32_t i = 1; i < call->site->child_count; i++)
    count += (traits_of_argument(plan, call, i, NULL) & trait) != 0;
  return count;
}

CallList find_suppliers(Plan *plan, const Call *call) {
  CallList suppliers = {0};
  for (uint32_t i = 1; i < call->site->child_count; i++)
    traits_of_argument(plan, call, i, &suppliers);
  return suppliers;
}

bool returns_fresh(Plan *plan, Call *call) {
  return call->target && traits_of_result(&(Search){plan, call, NULL, 0}, call) & TRAIT_FRESH;
}
