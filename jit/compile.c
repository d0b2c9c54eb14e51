// The compiler's pipeline, from a tree and its inlining plan to the graph that a back end lowers.
//
// Translation does most of the optimizing as it goes, so only three passes follow it.
#include "jit/compile.h"

#include "jit/self_check.h"
#include "jit/translate/translate.h"
#include "jit/views.h"

// Moves the exits to the heap, where they get the addresses that the code will store.
static Exits keep_exits(const Builder *b, Graph *graph) {
  size_t size = (size_t)b->exits.count;
  Exits exits = {allocate_plain(size), b->folded.items};
  if (size) memcpy(exits.bytes, b->exits.items, size);
  FOR_EACH (instruction, graph->instructions)
    if (op_has(instruction->op, HAS_EXIT)) instruction->number += (int64_t)exits.bytes;
  return exits;
}

static Graph *run_pipeline(Builder *b, Exits *exits) {
  Compilation *compilation = b->compilation;
  translate_unit(b);
  if (b->failure) return NULL;
  verify_after("translation", compilation, b->graph);
  if (is_verifying()) report_fault(compilation, verify_types(b));
  compilation->details.built_size = count_instructions(b->graph, OPERATION_COUNT);

  remove_dead_code(b->graph, b->arena);
  verify_after("removing dead code", compilation, b->graph);

  convert_to_selects(b->graph, b->arena);
  verify_after("making selects", compilation, b->graph);

  Ref *old_refs;
  Graph *graph = compact_graph(b->graph, b->arena, &old_refs);
  verify_after("compacting", compilation, graph);

  *exits = keep_exits(b, graph);
  compilation->details.graph_size = count_instructions(graph, OPERATION_COUNT);
  compilation->details.guard_count = count_instructions(graph, OP_GUARD);
  describe_graph(b, graph, old_refs);
  return graph;
}

Graph *compile_to_graph(Profile *profile, Compilation *compilation, const Linkage *linkage,
                        Exits *exits, const char **failure) {
  Arena arena;
  arena_open(&arena);
  Builder b = {.profile = profile,
               .engine = profile->engine,
               .compilation = compilation,
               .linkage = linkage,
               .arena = &arena,
               .scope = &(Scope){.call = compilation->plan->root}};
  Graph *graph = run_pipeline(&b, exits);
  *failure = b.failure;
  arena_close(&arena);
  if (!graph) return NULL;
  compilation->details.built_at = profile_now(profile);
  profile_emit(profile,
               (Event){.kind = EVENT_BUILT, .unit = compilation->unit, .compilation = compilation});
  return graph;
}
