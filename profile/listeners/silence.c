// A trace that prints nothing looks like a flag that does not work, so it gets a line that says
// why. Traces with the same reason share the line.
//
// The line is for a person, and no program that reads a log should meet it. So it goes into a
// compact log; or, if the log is a file or a pipe, to standard error if that is a terminal.
#include "profile/listeners/silence.h"

#include <unistd.h>

typedef struct Silence {
  Logger logger;
  const Log *traced;
  Flags flags;
  // By kind: all events, and those that --trace-only lets through.
  int events[EVENT_KIND_COUNT], shown[EVENT_KIND_COUNT];
  const char *inlined, *inlined_into; // A traced function, and the first code that took it in.
  const char *polymorphic;            // The first traced function that turned so.
  const char *gcc_mishap;             // Why GCC last made nothing of what it was offered.
} Silence;

// The function or loop that has run the most in the interpreter.
typedef struct Busiest {
  Target *target;
  Node *loop;
  uint64_t count;
  bool has_redefinitions; // What a replaced body had counted is gone.
} Busiest;

static void find_busiest_loop(Busiest *busiest, Target *target, Node *node) {
  uint64_t count = node->kind == NODE_LOOP ? node->children[BODY]->flow.count : 0;
  if (count > busiest->count) *busiest = (Busiest){target, node, count, busiest->has_redefinitions};
  for (uint32_t i = 0; i < node->child_count; i++)
    find_busiest_loop(busiest, target, node->children[i]);
}

static void find_busiest_part(Busiest *busiest, Target *target) {
  // A function is compiled when it is called again. Of one that was not, only the loops count.
  uint64_t count = target->calls + (target->calls > 1 ? target->iterations : 0);
  if (count > busiest->count) *busiest = (Busiest){target, NULL, count, busiest->has_redefinitions};
  if (target->iterations) find_busiest_loop(busiest, target, target->body);
}

static Busiest find_busiest(const Log *log) {
  Busiest busiest = {0};
  Targets originals = program_targets(log->profile->engine);
  FOR_EACH (original, originals) {
    if (!log_shows_target(log, *original)) continue;
    busiest.has_redefinitions |= (*original)->source->is_from_string;
    for (Target *target = *original; target; target = target->next_clone)
      find_busiest_part(&busiest, target);
  }
  return busiest;
}

static const char *how_far_it_got(const Profile *profile, Busiest busiest) {
  const Unit *unit = busiest.loop ? busiest.loop->flow.loop->unit : busiest.target->unit;
  uint64_t runs = busiest.loop ? busiest.count : busiest.target->calls;
  uint64_t needed = unit ? unit->threshold : first_threshold(&profile->tiering, busiest.loop);
  if (unit && unit->ripeness.ripe_at > runs)
    return format_text("ran %s of the %s that repay compiling", counted((double)runs, "time"),
                       with_commas((double)unit->ripeness.ripe_at));
  if (busiest.count >= needed)
    return format_text("reached the %s needed only in its last %s", with_commas((double)needed),
                       busiest.loop ? "iteration" : "call");
  if (busiest.count == runs)
    return format_text("ran %s of the %s needed", counted((double)runs, "time"),
                       with_commas((double)needed));
  return format_text("had %s calls and iterations of the %s needed",
                     with_commas((double)busiest.count), with_commas((double)needed));
}

static const char *why_nothing_was_compiled(const Silence *silence) {
  const Log *log = silence->traced;
  if (silence->inlined)
    return format_text("%s was not compiled on its own, but inlined into %s", silence->inlined,
                       silence->inlined_into);
  Busiest busiest = find_busiest(log);
  const char *nothing = log->only.count ? "nothing in --trace-only" : "nothing";
  if (!busiest.target)
    return format_text("%s ran%s", nothing,
                       busiest.has_redefinitions ? " since it was defined" : "");
  const char *name = unit_label(&(Unit){.target = busiest.target, .loop = busiest.loop});
  const Unit *unit = busiest.loop ? NULL : busiest.target->unit;
  if (unit && unit->ripeness.is_trivial &&
      busiest.count >= first_threshold(&log->profile->tiering, false))
    return format_text("%s got hot, but is too small to gain; see --compile-threshold", name);
  const char *progress = how_far_it_got(log->profile, busiest);
  const char *line = format_text("%s got hot: the busiest %s%s, %s, %s", nothing,
                                 busiest.loop ? "loop" : "function",
                                 busiest.has_redefinitions ? " still defined" : "", name, progress);
  bool fits = display_width(line) <= log_terminal(silence->logger.log).width;
  return fits ? line : format_text("%s got hot: %s %s", nothing, name, progress);
}

static const char *compilations(const Silence *silence) {
  return counted(silence->shown[EVENT_STARTED], "compilation");
}

static const char *why_no_deopt(const Silence *silence) {
  int discarded = silence->shown[EVENT_INVALIDATED];
  if (!discarded)
    return format_text("nothing deoptimized: no guard failed in %s", compilations(silence));
  return format_text("nothing deoptimized: code was discarded %s, but never while it ran",
                     counted(discarded, "time"));
}

static const char *why_no_polymorphism(const Silence *silence) {
  return format_text("no node was polymorphic in %s", compilations(silence));
}

static const char *why_no_c(const Silence *silence) {
  if (silence->gcc_mishap) return format_text("GCC made no code: %s", silence->gcc_mishap);
  return format_text("GCC made no code: nothing was queued, which takes %s calls and iterations",
                     with_commas((double)silence->traced->profile->tiering.gcc_threshold));
}

static const char *why_no_split(const Silence *silence) {
  if (!silence->polymorphic) return "nothing was split: no function turned polymorphic";
  return format_text("nothing was split: %s turned polymorphic, but did not qualify for a clone",
                     silence->polymorphic);
}

static const char *why_no_rewrite(const Silence *silence) {
  (void)silence;
  return "nothing was rewritten: no node that specializes ran";
}

static const char *why_no_collection(const Silence *silence) {
  (void)silence;
  return "nothing was collected: the run allocated too little to need it";
}

// The traces that may be silent even if something was compiled. Each shows events of one kind.
static const struct {
  const char *flag;
  const char *(*why)(const Silence *silence);
  EventKind kind;
  const char *noun; // For those events, if --trace-only can hide them.
} reasons[] = {
    {"trace-deopt", why_no_deopt, EVENT_DEOPT, "deoptimization"},
    {"trace-polymorphism", why_no_polymorphism, EVENT_STARTED, NULL},
    {"dump=c", why_no_c, EVENT_PROMOTED, "promotion"},
    {"trace-splitting", why_no_split, EVENT_SPLIT, "split"},
    {"trace-rewrites", why_no_rewrite, EVENT_REWRITE, "rewrite"},
    {"trace-gc", why_no_collection, EVENT_COLLECTED, NULL},
};

static const char *why_silent(const Silence *silence, const Flag *flag) {
  bool is_cold = flag->needs_compiler && !silence->shown[EVENT_STARTED];
  for (size_t i = 0; i < sizeof reasons / sizeof *reasons; i++) {
    if (strcmp(reasons[i].flag, flag->name) != 0) continue;
    int hidden = reasons[i].noun ? silence->events[reasons[i].kind] : 0;
    if (hidden)
      return format_text("--trace-only hid the run's %s", counted(hidden, reasons[i].noun));
    if (!is_cold) return reasons[i].why(silence);
  }
  if (is_cold) return why_nothing_was_compiled(silence);
  if (flag->needs_compiler && !silence->shown[EVENT_DONE]) return "no compilation succeeded";
  return format_text("--%s met nothing of its kind", flag->name);
}

// The command line's checks have complained of such a flag already.
static bool has_no_effect(const Profile *profile, const Flag *flag) {
  if (flag->needs_compiler) return !profile->backend;
  return !profile->tiering.split && strcmp(flag->name, "trace-splitting") == 0;
}

static void explain(const Silence *silence) {
  Lines said = {0};
  FOR_EACH (flag, silence->flags) {
    if (flag->logger->has_shown || has_no_effect(silence->traced->profile, flag)) continue;
    const char *why = why_silent(silence, flag);
    bool is_new = true;
    FOR_EACH (line, said)
      is_new &= strcmp(*line, why) != 0;
    if (is_new) log_text(silence->logger.log, "%s", why);
    LIST_ADD(said, why);
  }
}

static void note_inlining(Silence *silence, const Compilation *compilation) {
  CallList calls = plan_calls(compilation->plan);
  FOR_EACH (call, calls) {
    if (silence->inlined || (*call)->fate != FATE_INLINED ||
        !log_shows_target(silence->traced, (*call)->target))
      continue;
    silence->inlined = format_text("%s", target_name((*call)->target));
    silence->inlined_into = unit_label(compilation->unit);
  }
}

// An error has said why already, if the program could not start or its policy failed.
static bool has_run_properly(const Profile *profile) {
  return profile->warm_nodes && !profile->has_policy_failed;
}

static void hear(Logger *logger, const Event *event) {
  Silence *silence = (Silence *)logger;
  EventKind kind = event->kind;
  silence->events[kind]++;
  if (kind == EVENT_STARTED) note_inlining(silence, event->compilation);
  if (!log_shows(silence->traced, event)) return;
  silence->shown[kind]++;
  if (kind == EVENT_REWRITE && !silence->polymorphic && node_is_polymorphic(event->rewrite->node))
    silence->polymorphic = format_text("%s", target_name(event->rewrite->target));
  if (kind == EVENT_UNQUEUED || (kind == EVENT_FAILED && event->tier == TIER_GCC))
    silence->gcc_mishap = event->reason;
  if (kind == EVENT_UNQUEUED && event->compilation->outcome == COMPILATION_INSTALLED)
    silence->gcc_mishap = format_text("%s first; --sync waits for it", event->reason);
  if (kind == EVENT_SHUTDOWN && has_run_properly(logger->log->profile)) explain(silence);
}

void watch_silence(Log *log, Flags flags) {
  bool is_aside = log->format != LOG_COMPACT;
  if (is_aside && (isatty(fileno(log->stream)) || !isatty(STDERR_FILENO))) return;
  Silence *silence = add_logger(is_aside ? log_new(log->profile, LOG_COMPACT, stderr) : log,
                                sizeof(Silence), hear);
  silence->traced = log;
  silence->flags = flags;
}
