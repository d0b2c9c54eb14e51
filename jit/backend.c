// The Backend that makes machine code, and ties its two tiers together.
//
// A compilation's graph is built once. The quick back end lowers it on the spot, and that code
// counts down its own calls and iterations. If it stays hot, the graph is queued for the top tier,
// whose code has the same exits and validity word. So either can stand in for the other.
#include "jit/backend.h"

#include "interp/stack.h"
#include "interp/tree/crossing.h"
#include "jit/code.h"
#include "jit/listing.h"
#include "jit/perf_map.h"
#include "jit/trial.h"
#include "profile/profile.h"

#include <errno.h>
#include <sys/param.h>

enum { MAX_FUEL = 1024 };
// Stale return addresses make the count of activations too high, though not by this factor.
enum { OVERCOUNT = 2 };

typedef struct NativeBackend {
  Backend backend;
  Profile *profile;
  TopTier *top_tier;
  bool keeps_code;
  bool is_stack_final;
  CodeList codes;
  ExitBuffer *exit_buffer;
} NativeBackend;

static void restart_countdown(const Profile *profile, Code *code) {
  code->counting_from = (int64_t)heat_until_report(profile, code->compilation) - 1;
  code->words->heat.countdown = code->counting_from;
}

// Quick code calls this when its countdown has run out.
static void report_heat(Heat *heat) {
  Code *code = ((CodeWords *)heat)->code;
  Profile *profile = code->compilation->unit->target->engine->profile;
  add_heat(profile, code->compilation, (uint64_t)(code->counting_from - heat->countdown));
  restart_countdown(profile, code);
  top_tier_advance(((NativeBackend *)profile->backend)->top_tier);
}

static Heat *start_counting(const Profile *profile, Code *code) {
  Heat *heat = &code->words->heat;
  *heat = (Heat){.full_fuel = (int32_t)MIN(MAX_FUEL, profile->tiering.gcc_threshold),
                 .report = report_heat};
  restart_countdown(profile, code);
  return heat;
}

static const char *compile(Backend *backend, Compilation *compilation) {
  NativeBackend *native = (NativeBackend *)backend;
  Profile *profile = native->profile;
  if (!native->keeps_code) free_dead_code(&native->codes);
  if (!native->exit_buffer) native->exit_buffer = exit_buffer_new(TIER_QUICK);
  Code *code = code_new(&native->codes, compilation);
  if (!code) return strerror(errno);

  const char *failure;
  Linkage linkage = {.exit_buffer = native->exit_buffer,
                     .validity = &code->words->validity,
                     .wants_lines = native->keeps_code};
  Graph *graph = compile_to_graph(profile, compilation, &linkage, &code->exits, &failure);
  if (!graph) return failure;
  bool counts = native->top_tier && can_promote(profile, compilation);
  if (counts) code->graph = graph;
  Listing *listing = compilation->details.listing;
  code->quick = quick_compile(graph, counts ? start_counting(profile, code) : NULL,
                              listing ? &listing->marks : NULL);
  if (!code->quick.entry) return format_text("cannot map the code: %s", strerror(errno));

  compilation->entry = code->quick.entry;
  MachineCode *made = &compilation->details.made_by[TIER_QUICK];
  made->size = (int)code->quick.size;
  if (listing) keep_quick_code(listing, code->quick);
  if (profile->instruments.views & VIEW_ASSEMBLY)
    made->assembly_text = list_instructions(code->quick);
  if (native->keeps_code) add_to_perf_map(code->quick, code_name(compilation));
  return NULL;
}

// Past its share of the stack, compiled code hands calls to the interpreter. The profile would then
// depend on the sizes of machine frames, which differ between the tiers. So the share grows until
// the calls are deeper than --max-depth.
static bool make_room(NativeBackend *native) {
  Engine *engine = native->profile->engine;
  const void *here = __builtin_frame_address(0);
  if (LIKELY(has_room_for_code(engine, here))) return true;
  if (native->is_stack_final) return false;
  native->is_stack_final =
      count_activations(&native->codes) > OVERCOUNT * (size_t)engine->max_depth;
  while (!native->is_stack_final && !has_room_for_code(engine, here))
    native->is_stack_final = !widen_compiled_stack(engine);
  return !native->is_stack_final;
}

static Value run_loop(const Compilation *compilation, Frame *frame) {
  Engine *engine = frame->target->engine;
  engine->top_frame = frame->caller;
  engine->depth = frame->depth;
  Value result = ((Value(*)(Frame *))compilation->entry)(frame);
  if (LIKELY(result != VALUE_FAILED)) return result;
  throw_failure(engine, NULL, NULL); // The exit has put the frame and its callers in the trace.
}

static Value run(Backend *backend, Compilation *compilation, Frame *frame) {
  bool has_room = make_room((NativeBackend *)backend);
  if (compilation->unit->loop) return has_room ? run_loop(compilation, frame) : VALUE_CONTINUE;
  return has_room ? enter_code(compilation->entry, frame) : interpret_call(frame);
}

static void discard(Backend *backend, Compilation *compilation) {
  code_discard(&((NativeBackend *)backend)->codes, compilation->code);
}

static void stop(Backend *backend) {
  TopTier *top_tier = ((NativeBackend *)backend)->top_tier;
  if (top_tier) top_tier_stop(top_tier);
}

static bool interrupt(Backend *backend, const void *address) {
  return interrupt_code(&((NativeBackend *)backend)->codes, address);
}

Backend *backend_new(Profile *profile, TopTier *top_tier, bool keeps_code) {
  NativeBackend *native = NEW(NativeBackend);
  *native = (NativeBackend){.backend = {compile, run, try_plan, discard, stop, interrupt, false},
                            .profile = profile,
                            .top_tier = top_tier,
                            .keeps_code = keeps_code};
  return &native->backend;
}
