// Ties the tiers together.
//
// A compilation's graph is built once. The quick back end lowers it on the spot, and its code
// counts its own calls and iterations. When that count rings, the graph is queued for the top tier,
// whose code has the same exits and obeys the same alarm word. So either can stand in for the
// other.
#include "jit/backend.h"

#include "interp/stack.h"
#include "interp/tree/execute.h"
#include "jit/code.h"
#include "jit/listing.h"
#include "jit/perf_map.h"
#include "profile/queue.h"

#include <errno.h>
#include <sys/param.h>

enum { MAX_LOT = 1024 };
// Compiled code that finds no room on the stack hands its call back; this keeps it from bouncing.
enum { STACK_MARGIN = 256 << 10 };

typedef struct NativeBackend {
  Backend backend;
  Profile *profile;
  TopTier *top_tier;
  bool keeps_code;
  CodeList codes;
  ExitBuffer *exit_buffer;
} NativeBackend;

static void wind_up(const Profile *profile, Code *code) {
  code->counting_from = (int64_t)heat_until_report(profile, code->compilation) - 1;
  code->signals->heat.countdown = code->counting_from;
}

static void ring(Heat *heat) {
  Code *code = ((Signals *)heat)->code;
  Profile *profile = code->compilation->unit->target->engine->profile;
  add_heat(profile, code->compilation, (uint64_t)(code->counting_from - heat->countdown));
  wind_up(profile, code);
  top_tier_advance(((NativeBackend *)profile->backend)->top_tier);
}

static Heat *start_counting(const Profile *profile, Code *code) {
  Heat *heat = &code->signals->heat;
  *heat = (Heat){.lot = (int32_t)MIN(MAX_LOT, profile->tiering.gcc_threshold), .ring = ring};
  wind_up(profile, code);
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
                     .alarm = &code->signals->alarm,
                     .wants_lines = native->keeps_code};
  Graph *graph = compile_to_graph(profile, compilation, &linkage, &code->exits, &failure);
  if (!graph) return failure;
  bool counts = native->top_tier && can_promote(profile, compilation);
  if (counts) code->graph = graph;
  code->quick = quick_compile(graph, counts ? start_counting(profile, code) : NULL);
  if (!code->quick.entry) return format_text("cannot map the code: %s", strerror(errno));

  compilation->entry = code->quick.entry;
  MachineCode *made = &compilation->made_by[TIER_QUICK];
  made->size = (int)code->quick.size;
  if (profile->views & VIEW_ASSEMBLY) made->assembly_text = list_instructions(code->quick);
  if (native->keeps_code) add_to_perf_map(code->quick, code_name(compilation));
  return NULL;
}

// A frame that an exit has rebuilt is in the heap, so its address says nothing about the stack.
static bool has_room(const Engine *engine) {
  return (uintptr_t)__builtin_frame_address(0) > engine->compiled_stack_limit + STACK_MARGIN;
}

static Value run(Backend *backend, Compilation *compilation, Frame *frame) {
  (void)backend;
  Engine *engine = frame->target->engine;
  bool is_loop = compilation->unit->loop != NULL;
  if (!has_room(engine)) return is_loop ? VALUE_CONTINUE : interpret_call(frame);
  engine->top_frame = frame->caller;
  engine->depth = frame->depth;
  Value result = is_loop ? ((Value(*)(Frame *))compilation->entry)(frame)
                         : enter_code(compilation->entry, frame);
  if (LIKELY(result != VALUE_FAILED)) return result;
  // A loop's exit has put its own frame, and so the callers too, in the trace.
  throw_failure(engine, frame->site && !is_loop ? frame->caller : NULL, frame->site);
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
  *native = (NativeBackend){.backend = {compile, run, discard, stop, interrupt, false},
                            .profile = profile,
                            .top_tier = top_tier,
                            .keeps_code = keeps_code};
  return &native->backend;
}
