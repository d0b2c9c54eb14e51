// Plays compiled code in the interpreter.
//
// The interpreter calls a probe at the start of each function, branch and iteration, and the probe
// adds to the clock what the code up to the next one costs in the tier that it would be running in.
//
// Compiled code adds nothing to the profile, so a "compiled" frame has its counters frozen. Real
// code deoptimizes when one of its nodes is about to rewrite, or when a call returns into code
// that was thrown away. At those same points the frames thaw, and carry on as interpreted ones.
#include "interp/tree/execute.h"
#include "jit/sim/simulator.h"
#include "jit/trial.h"

enum { CACHED_SIZE = 2048 }; // The operations or nodes that the processor's first cache holds.
#define END_OF_TIME ((uint64_t)100 * 24 * 3600 * 1000 * 1000 * 1000 * 1000) // 100 days.

static Simulator *simulator_of(const Engine *engine) {
  return (Simulator *)engine->profile->backend;
}

static int64_t read_clock(Engine *engine) {
  return (int64_t)(simulator_of(engine)->now / 1000);
}

static Context *running_context(const Simulator *sim, const Frame *frame) {
  if (LIKELY(sim->context)) return sim->context;
  return frame->target->context ? frame->target->context : interpreter_context(frame->target);
}

// Every stretch comes here now and then, so this also does whatever is not due at each step. A
// frozen loop never reaches its hook, and notices an interrupt here.
__attribute__((noinline)) static void renew(Simulator *sim, const Node *head, Frame *frame) {
  Engine *engine = frame->target->engine;
  if (engine->interrupted || sim->now > END_OF_TIME) {
    if (engine->interrupted)
      fail_interrupted(engine);
    else
      fail(engine, "Resource exhausted: The virtual clock has passed 100 days");
    throw_failure(engine, NULL, NULL);
  }
  if (!sim->paid[COST_PARSE]) pay(sim, COST_PARSE, frame->target->source->size);
  pay(sim, COST_PLAN, sim->profile->instruments.dropped_plan_nodes - sim->paid[COST_PLAN]);
  pay_for_stores(sim);
  if (head->kind == NODE_BLOCK) collect_if_due(sim, frame, head);
  renew_price(sim, running_context(sim, frame), head);
}

static void predict(Simulator *sim, uint32_t site, uint8_t outcome) {
  if (!is_mispredicted(sim->predictor, site, outcome)) return;
  spend_running(sim, COST_SURPRISE, 1);
  note_surprise(sim);
}

ALWAYS_INLINE void charge_stretch(Simulator *sim, Spot *spot, const Node *head, Frame *frame) {
  if (UNLIKELY(!spot->runs_left)) renew(sim, head, frame);
  spot->runs_left--;
  sim->now += spot->price;
  if (spot->branch) predict(sim, spot->branch, spot->is_taken);
  if (sim->fetched - spot->fetched_at >= CACHED_SIZE) {
    spend_running(sim, sim->context ? COST_UNCACHED_CODE : COST_UNCACHED_NODE, spot->size);
    spot->fetched_at = sim->fetched += spot->size;
  }
}

static Value on_probe(Node *probe, Frame *frame) {
  Simulator *sim = simulator_of(frame->target->engine);
  charge_stretch(sim, &running_context(sim, frame)->spots[probe->index], probe->parent, frame);
  return execute_next(probe, frame);
}

static Value on_logical(Node *node, Frame *frame) {
  Simulator *sim = simulator_of(frame->target->engine);
  Value left = execute(node->children[0], frame);
  Spot *right = &running_context(sim, frame)->spots[node->children[1]->index];
  if (left == from_bool(node->kind == NODE_AND))
    charge_stretch(sim, right, node->children[1], frame);
  else if (right->branch)
    predict(sim, right->branch, !right->is_taken);
  return continue_logical(node, frame, left);
}

// Thaws the running frame, and those that it is inlined into.
static void leave_compiled_code(Simulator *sim, Deopt deopt) {
  Compilation *compilation = sim->context->compilation;
  deopt.call = sim->context->call;
  for (Frame *frame = sim->frame; sim->context; sim->context = sim->context->parent) {
    frame->profiling = 1;
    frame = frame->caller;
  }
  pay(sim, COST_DEOPT, 1);
  profile_emit(sim->profile, (Event){.kind = EVENT_DEOPT,
                                     .unit = compilation->unit,
                                     .compilation = compilation,
                                     .tier = compilation_tier(compilation),
                                     .deopt = &deopt});
}

ALWAYS_INLINE void leave_if_invalid(Simulator *sim, Node *node) {
  if (UNLIKELY(sim->context && sim->context->compilation->outcome != COMPILATION_INSTALLED))
    leave_compiled_code(sim, (Deopt){.cause = DEOPT_INVALIDATED, .node = node});
}

static void on_rewrite(const Rewrite *rewrite) {
  Simulator *sim = simulator_of(rewrite->target->engine);
  pay(sim, COST_REWRITE, 1);
  // A rewrite with no operands is a side effect of the running node, as when a field widens.
  if (sim->context && rewrite->operands)
    leave_compiled_code(sim, (Deopt){.cause = DEOPT_GUARD,
                                     .node = rewrite->node,
                                     .assumed = rewrite->before,
                                     .assumed_shapes = rewrite->shapes_before,
                                     .operands = rewrite->operands,
                                     .operand_count = rewrite->operand_count});
  sim->profile_hooks.rewritten(rewrite);
  leave_if_invalid(sim, sim->profile->engine->acting_node);
}

static void on_redefinition(Target *replaced) {
  Simulator *sim = simulator_of(replaced->engine);
  sim->profile_hooks.redefined(replaced);
  leave_if_invalid(sim, replaced->engine->acting_node);
}

ALWAYS_INLINE Value run_function(Simulator *sim, Context *context, Frame *frame) {
  if (UNLIKELY(sim->profile->instruments.counts_calls) &&
      compilation_tier(context->compilation) == TIER_GCC)
    frame->target->original->tally.in_gcc_code++;
  frame->profiling = 0;
  sim->context = context;
  sim->frame = frame;
  return on_probe(frame->target->start, frame);
}

static Value run_inlined(Simulator *sim, Context *callee, Frame *frame) {
  frame->target->original->tally.inlined++;
  Context *caller = sim->context;
  Value result = run_function(sim, callee, frame);
  if (LIKELY(sim->context)) sim->context = caller;
  sim->frame = frame->caller;
  return result;
}

// Compiled code goes straight to its callee's code, if there is any. Else the profile sees the
// call.
ALWAYS_INLINE Value dispatch(Simulator *sim, Frame *frame) {
  const Unit *unit = frame->target->unit;
  bool is_indirect = frame->site->state & SAW_INDIRECT;
  pay(sim, COST_CALL, 1);
  if (is_indirect) pay(sim, COST_INDIRECT, 1);
  if (LIKELY(unit && unit->compilation)) {
    CallTally *tally = &frame->target->original->tally;
    ++*(is_indirect ? &tally->indirect : &tally->direct);
    return run_function(sim, unit->compilation->code, frame);
  }
  pay(sim, COST_TRANSITION, 1);
  sim->context = NULL;
  return sim->profile_hooks.call(frame);
}

__attribute__((noinline)) static Value call_out(Simulator *sim, Frame *frame) {
  Context *caller = sim->context;
  Value result = dispatch(sim, frame);
  sim->context = caller;
  sim->frame = frame->caller;
  leave_if_invalid(sim, frame->site);
  return result;
}

// From eval() or, with no caller, from the engine, perhaps after an error has cut a frame short.
__attribute__((noinline)) static Value call_from_outside(Simulator *sim, Frame *frame) {
  Context *caller = frame->caller ? sim->context : NULL;
  Node *site = sim->profile->engine->acting_node;
  sim->context = NULL;
  Value result = sim->profile_hooks.call(frame);
  sim->context = caller;
  sim->frame = frame->caller;
  leave_if_invalid(sim, site);
  return result;
}

__attribute__((noinline)) static void predict_callee(Simulator *sim, const Frame *frame) {
  predict(sim, site_number(running_context(sim, frame->caller), frame->site),
          (uint8_t)(frame->target->position * 0x9e3779b1 >> 24));
}

static Value on_call(Frame *frame) {
  Simulator *sim = simulator_of(frame->target->engine);
  if (UNLIKELY(!frame->site)) return call_from_outside(sim, frame);
  if (frame->site->call.cache->count > 1) predict_callee(sim, frame);
  if (UNLIKELY(!sim->context)) return sim->profile_hooks.call(frame);
  Context *callee = inlined_at(sim->context, frame->site, frame->target);
  return callee ? run_inlined(sim, callee, frame) : call_out(sim, frame);
}

// After an exit, the iteration is finished and the interpreter's own loop takes over.
static Value run_loop(Simulator *sim, Context *context, Node *loop, Frame *frame) {
  frame->profiling = 0;
  sim->context = context;
  sim->frame = frame;
  Value signal = VALUE_CONTINUE;
  while (signal == VALUE_CONTINUE && !frame->profiling)
    signal = continue_iteration(loop, frame, execute(loop->children[CONDITION], frame));
  frame->profiling = 1;
  return signal;
}

static Value run(Backend *backend, Compilation *compilation, Frame *frame) {
  Simulator *sim = (Simulator *)backend;
  Node *loop = compilation->unit->loop;
  pay(sim, COST_TRANSITION, 1);
  Value result = loop ? run_loop(sim, compilation->code, loop, frame)
                      : run_function(sim, compilation->code, frame);
  sim->context = NULL;
  return result;
}

Backend *simulator_new(Profile *profile, const Costs *costs, WhatIf what_if) {
  Hooks *hooks = &profile->engine->hooks;
  Simulator *sim = NEW(Simulator);
  *sim = (Simulator){.backend = {.compile = compile_virtually,
                                 .run = run,
                                 .try_plan = try_plan,
                                 .sees_every_call = true},
                     .costs = *costs,
                     .profile = profile,
                     .profile_hooks = *hooks,
                     .fetched = CACHED_SIZE,
                     .predictor = memset(allocate_plain(sizeof(Predictor)), 0, sizeof(Predictor)),
                     .nursery.stores = store_totals,
                     .what_if = what_if};
  if (what_if.call_cost != AS_MODELLED) sim->costs.of[COST_CALL] = what_if.call_cost;
  if (what_if.deopt_cost != AS_MODELLED) sim->costs.of[COST_DEOPT] = what_if.deopt_cost;
  profile->engine->describes_rewrites = true; // Its exits come after their rewrites.
  hooks->call = on_call;
  hooks->rewritten = on_rewrite;
  hooks->redefined = on_redefinition;
  hooks->entered = on_probe;
  hooks->logical = on_logical;
  hooks->clock = read_clock;
  return &sim->backend;
}
