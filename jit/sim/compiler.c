// The virtual compiler.
//
// The graph is built for real, on the program's time. What GCC would do with it is only a delay on
// a virtual thread. As with libgccjit, the compiler has to start first, and small graphs that are
// ready together share one trip.
#include "jit/gcc/protocol.h"
#include "jit/sim/simulator.h"

// The time that the compiler needs for this, at most about three days.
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

// An empty thread, else one whose batch has room, else NULL.
static Thread *free_thread(Simulator *sim) {
  Thread *sharing = NULL;
  for (Thread *thread = sim->threads; thread < sim->threads + sim->what_if.compiler_threads;
       thread++) {
    if (!thread->batch.count) return thread;
    if (!thread->is_busy && thread->batch.count < MAX_BATCH && thread->batch_size < FULL_BATCH)
      sharing = thread;
  }
  return sharing;
}

bool is_compiler_ready(Backend *backend, bool wait) {
  Simulator *sim = (Simulator *)backend;
  if (sim->settled.counts[COST_COMPILER_START] == 0)
    sim->compiler_ready_at = sim->now + compiler_time(sim, COST_COMPILER_START, 1);
  if (wait) wait_until(sim, sim->compiler_ready_at);
  return sim->now >= sim->compiler_ready_at && free_thread(sim);
}

// The interpreter does any counting for listeners. Leaving it out of the graph means that listening
// does not move the clock.
static const Graph *build_graph(Profile *profile, Compilation *compilation, Provenance **provenance,
                                const char **failure) {
  static ExitBuffer unused_buffer;
  static const Value unused_alarm;
  Linkage linkage = {
      .exit_buffer = &unused_buffer, .alarm = &unused_alarm, .provenance = provenance};
  bool counts_calls = profile->counts_calls, counts_operations = profile->counts_operations;
  profile->counts_calls = profile->counts_operations = false;
  const Graph *graph = compile_to_graph(profile, compilation, &linkage, &(Exits){0}, failure);
  profile->counts_calls = counts_calls;
  profile->counts_operations = counts_operations;
  return graph;
}

void start_compiling(Backend *backend, Compilation *compilation) {
  Simulator *sim = (Simulator *)backend;
  Provenance *provenance;
  const char *failure;
  const Graph *graph = build_graph(sim->profile, compilation, &provenance, &failure);
  if (!graph) return compilation_failed(sim->profile, compilation, failure);
  pay(sim, COST_BUILD, (uint64_t)compilation->built_size);
  compilation->built_at = profile_now(sim->profile);
  compilation->code = contexts_from_graph(compilation, graph, provenance);
  uint64_t bytes = sim->costs.of[COST_CODE_BYTES] * (uint64_t)compilation->graph_size / 1000;
  compilation->code_size = bytes < INT32_MAX ? (int)bytes : INT32_MAX;
  sim->settled.counts[COST_CODE_BYTES] += compilation->graph_size;
  Thread *thread = free_thread(sim);
  LIST_ADD(thread->batch, compilation);
  thread->batch_size += compilation->graph_size;
}

static void begin_batch(Simulator *sim, Thread *thread) {
  int guards = 0;
  FOR_EACH (compilation, thread->batch) {
    guards += (*compilation)->guard_count;
    compilation_sent(sim->profile, *compilation, thread->batch_size);
  }
  thread->is_busy = true;
  thread->done_at = sim->now + compiler_time(sim, COST_COMPILE_BATCH, 1) +
                    compiler_time(sim, COST_COMPILE_INSTRUCTION, thread->batch_size) +
                    compiler_time(sim, COST_COMPILE_GUARD, guards);
}

void poll_compiler(Backend *backend, bool wait) {
  Simulator *sim = (Simulator *)backend;
  for (Thread *thread = sim->threads; thread < sim->threads + sim->what_if.compiler_threads;
       thread++) {
    if (!thread->batch.count) continue;
    if (!thread->is_busy) begin_batch(sim, thread);
    if (wait) wait_until(sim, thread->done_at);
    if (sim->now < thread->done_at) continue;
    FOR_EACH (compilation, thread->batch)
      compilation_finished(sim->profile, *compilation);
    *thread = (Thread){0};
  }
}
