#include "profile/sizes.h"

#include "profile/profile.h"

#include <math.h>
#include <uthash.h>

// One function can be the callee at thousands of sites, so a plan measures each body only once.
typedef struct KnownSize {
  const Node *body;
  int size;
  double work;
  UT_hash_handle hh;
} KnownSize;

int compiled_size(const Target *target) {
  const Unit *unit = target->unit;
  return unit && unit->compilation ? unit->compilation->plan->size : 0;
}

bool is_compiled_loop(const Node *node) {
  return node->kind == NODE_LOOP && node->flow.loop->unit && node->flow.loop->unit->compilation;
}

// Only blocks have counts. Any other node is taken to run as often as its parent.
static double runs_of_child(const Node *node, uint32_t child, double runs) {
  if (node->kind == NODE_LOOP) return (double)node->children[BODY]->flow.count;
  return node->kind == NODE_IF && child != CONDITION ? (double)node->children[child]->flow.count
                                                     : runs;
}

static double nodes_run(const Node *node, double runs, bool skips_compiled) {
  double total = node->kind == NODE_BLOCK || node->kind == NODE_EXPRESSION ? 0 : runs;
  for (uint32_t i = 0; i < node->child_count && runs > 0; i++)
    if (!skips_compiled || !is_compiled_loop(node->children[i]))
      total += nodes_run(node->children[i], runs_of_child(node, i, runs), skips_compiled);
  return total;
}

static double average_work(const Call *call, bool skips_compiled) {
  double runs = fmax(1, (double)call_runs(call));
  return nodes_run(call_body(call), runs, skips_compiled) / runs;
}

double uncompiled_work(const Call *call) {
  return average_work(call, true);
}

void measure_call(Plan *plan, Call *call) {
  const Node *body = call_body(call);
  KnownSize *known;
  HASH_FIND_PTR(plan->known_sizes, &body, known);
  if (!known) {
    known = NEW(KnownSize);
    *known = (KnownSize){
        .body = body, .size = (int)fmax(1, node_size(body)), .work = average_work(call, false)};
    HASH_ADD_PTR(plan->known_sizes, body, known);
  }
  call->size = known->size;
  call->work = known->work;
}
