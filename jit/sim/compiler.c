// The virtual compilers.
//
// The graph is built for real, and the quick back end is a cost on the program's time. What GCC
// would do is only a delay on a virtual thread, which takes its batches from the real queue.
#include "jit/sim/simulator.h"

// The time that GCC needs for this, at most about three days.
static uint64_t compiler_time(Simulator *sim, Cost cost, int times) {
  const unsigned __int128 most = (uint64_t)1 << 58;
  sim->settled.counts[cost] += times;
  unsigned __int128 time =
      (unsigned __int128)sim->costs.of[cost] * (unsigned)times * 1000 / sim->what_if.compiler_speed;
  return (uint64_t)(time < most ? time : most);
}

static void wait_until(Simulator *sim, uint64_t time) {
  if (time <= sim->now) return;
  sim->settled.spent[ACCOUNT_WAITING] += time - sim->now;
  sim->now = time;
}

// The interpreter does any counting for listeners. Leaving it out of the graph means that listening
// does not move the clock.
static const Graph *build_graph(Profile *profile, Compilation *compilation, Provenance **provenance,
                                const char **failure) {
  static ExitBuffer unused_buffer;
  static const Value unused_validity;
  Linkage linkage = {
      .exit_buffer = &unused_buffer, .validity = &unused_validity, .provenance = provenance};
  Instruments *instruments = &profile->instruments, saved = *instruments;
  instruments->counts_calls = instruments->counts_operations = false;
  const Graph *graph = compile_to_graph(profile, compilation, &linkage, &(Exits){0}, failure);
  instruments->counts_calls = saved.counts_calls;
  instruments->counts_operations = saved.counts_operations;
  return graph;
}

// In thousandths of a byte.
static uint64_t code_size(Simulator *sim, Cost cost, int times) {
  sim->settled.counts[cost] += times;
  return sim->costs.of[cost] * (uint64_t)times;
}

const char *compile_virtually(Backend *backend, Compilation *compilation) {
  Simulator *sim = (Simulator *)backend;
  Provenance *provenance;
  const char *failure;
  const Graph *graph = build_graph(sim->profile, compilation, &provenance, &failure);
  if (!graph) return failure;
  pay(sim, COST_BUILD, (uint64_t)compilation->details.built_size);
  compilation->details.built_at = profile_now(sim->profile);
  pay(sim, COST_LOWER, (uint64_t)compilation->details.graph_size);
  pay(sim, COST_PLACE, 1);
  compilation->code = contexts_from_graph(compilation, graph, provenance);
  uint64_t bytes = (code_size(sim, COST_CODE_BYTES, compilation->details.graph_size) +
                    code_size(sim, COST_GUARD_BYTES, compilation->details.guard_count) +
                    code_size(sim, COST_ENTRY_BYTES, 1)) /
                   1000;
  compilation->details.made_by[TIER_QUICK].size = bytes < INT32_MAX ? (int)bytes : INT32_MAX;
  return NULL;
}

static bool is_gcc_ready(Simulator *sim) {
  if (sim->settled.counts[COST_COMPILER_START] == 0) {
    if (!is_gcc_needed(sim->profile)) return false;
    sim->compiler_ready_at = sim->now + compiler_time(sim, COST_COMPILER_START, 1);
  }
  if (sim->profile->tiering.sync) wait_until(sim, sim->compiler_ready_at);
  return sim->now >= sim->compiler_ready_at;
}

static void begin_batch(Simulator *sim, Thread *thread) {
  thread->batch = take_batch(sim->profile, MAX_BATCH);
  if (!thread->batch.count) return;
  int instructions = 0, guards = 0;
  FOR_EACH (compilation, thread->batch) {
    instructions += (*compilation)->details.graph_size;
    guards += (*compilation)->details.guard_count;
  }
  thread->done_at = sim->now + compiler_time(sim, COST_COMPILE_BATCH, 1) +
                    compiler_time(sim, COST_COMPILE_INSTRUCTION, instructions) +
                    compiler_time(sim, COST_COMPILE_GUARD, guards);
}

static void end_batch_if_due(Simulator *sim, Thread *thread) {
  if (thread->batch.count && sim->profile->tiering.sync) wait_until(sim, thread->done_at);
  if (sim->now < thread->done_at) return;
  FOR_EACH (compilation, thread->batch) {
    expire_prices(sim, *compilation);
    (*compilation)->details.made_by[TIER_GCC].size =
        (*compilation)->details.made_by[TIER_QUICK].size;
    finish_promotion(sim->profile, *compilation, NULL);
  }
  *thread = (Thread){0};
}

void advance_gcc(Simulator *sim) {
  if (!is_gcc_ready(sim)) return;
  for (Thread *thread = sim->threads; thread < sim->threads + sim->what_if.compiler_threads;
       thread++) {
    end_batch_if_due(sim, thread);
    if (!thread->batch.count) begin_batch(sim, thread);
    end_batch_if_due(sim, thread);
  }
}
