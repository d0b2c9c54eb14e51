// A report's page draws what `trifle explain` finds, what --log-format=timeline writes with the
// traces and tables on, the warm-up curve, and the code. web/data.d.ts describes the whole.
// Among the scripts that draw it, start with web/selection.js.
#include "cli/commands.h"
#include "cli/explain/views.h"
#include "cli/inlining.h"
#include "cli/output/data.h"
#include "cli/report/code.h"
#include "cli/report/page.h"
#include "cli/report/warmup.h"
#include "cli/run.h"
#include "interp/heap/collector.h"

#include <limits.h>

enum { SHOWN_SPENDERS = 3, PAGE_ROOM = 1 << 30 };
// What keeping and explaining a plan may take from the heap, in bytes, and more for each node.
enum { PLAN_ROOM = 16 << 10, NODE_ROOM = 64 };

// These two listeners stand on either side of the explanation's. Its search for flags can take
// longer than the compilation, and must not show on the timeline.
typedef struct Observer {
  Listener before, after;
  int64_t left_at;
  Compilations listed;
} Observer;

static void before_explaining(Listener *listener, Profile *profile, const Event *event) {
  Observer *observer = (Observer *)listener;
  if (event->kind == EVENT_STARTED) {
    observer->left_at = profile_leave_clock(profile);
    heap_lend(PLAN_ROOM + NODE_ROOM * (size_t)event->compilation->plan->size);
  }
  if (event->kind == EVENT_BUILT && event->compilation->details.listing)
    LIST_ADD(observer->listed, event->compilation);
}

static void after_explaining(Listener *listener, Profile *profile, const Event *event) {
  const Observer *observer = (Observer *)(listener - 1);
  if (event->kind == EVENT_STARTED) profile_rejoin_clock(profile, observer->left_at);
}

typedef struct ReportedRun {
  Run run;
  Observer observer;
  json_t *explanation, *samples;
  Log *timeline;
  char *timeline_text;
  size_t timeline_size;
} ReportedRun;

static void prepare(const Run *run, Profile *profile) {
  ReportedRun *reported = (ReportedRun *)run;
  FILE *stream = open_memstream(&reported->timeline_text, &reported->timeline_size);
  reported->timeline = log_new(profile, LOG_TIMELINE, stream);
  Listening on = {.compilation = true, .splitting = true, .deopt = true, .calls = true};
  for (int kind = 0; kind < HISTOGRAM_KIND_COUNT; kind++)
    on.histogram_rows[kind] = INT_MAX;
  listeners_install(reported->timeline, on);
  profile->instruments.views |= VIEW_LISTING;
  reported->observer =
      (Observer){.before.notify = before_explaining, .after.notify = after_explaining};
  profile_listen(profile, &reported->observer.before);
  reported->explanation = explain_run(profile);
  profile_listen(profile, &reported->observer.after);
  if (run->options->jit == JIT_SIM)
    watch_simulation(reported->timeline);
  else
    reported->samples = watch_warm_up(profile);
}

static json_t *finish_timeline(ReportedRun *reported) {
  log_finish(reported->timeline);
  fclose(reported->timeline->stream);
  return json_loadb(reported->timeline_text, reported->timeline_size, 0, NULL);
}

static json_t *describe_source(Source *source, const Targets *program) {
  json_t *functions = json_array(), *sites = json_array();
  FOR_EACH (target, *program)
    json_array_append_new(functions, json_pack("{ss si}", "name", target_name(*target), "line",
                                               source_position(source, (*target)->position).line));
  Nodes calls = sites_of(program, NULL);
  FOR_EACH (call, calls) {
    Position at = source_position(source, (*call)->position);
    json_array_append_new(sites, json_pack("{si si}", "line", at.line, "column", at.column));
  }
  return json_pack("{so so so so so}", "path", json_text(source->path), "name",
                   json_text(source->name), "text", json_text(source->text), "functions", functions,
                   "sites", sites);
}

static void keep_first(json_t *array, size_t count) {
  while (json_array_size(array) > count)
    json_array_remove(array, json_array_size(array) - 1);
}

// Marks the most frequent site of each with the number of its calls, and a flag for them all.
static void mark_hottest_callees(json_t *explanation, const Run *run) {
  json_t *callees = callees_left(explanation);
  propose_cures(callees, run);
  FOR_EACH_JSON (callee, callees) {
    json_t *site = json_array_get(largest_first(json_object_get(callee, "sites"), "frequency"), 0);
    json_object_set(site, "calls_left", json_object_get(callee, "calls"));
    json_object_set(site, "callee_flag", json_object_get(callee, "flag"));
  }
}

// What the page can work out or does not show would be most of a large one.
static void trim_calls(json_t *explanation, const Source *source) {
  FOR_EACH_JSON (compilation, json_object_get(explanation, "compilations")) {
    FOR_EACH_JSON (call, json_object_get(compilation, "calls")) {
      keep_first(json_object_get(call, "spenders"), SHOWN_SPENDERS);
      json_object_del(call, "path");
      json_object_del(call, "changes");
      if (strcmp(text_at(call, "file"), valid_utf8(source->path)) == 0)
        json_object_del(call, "file");
    }
  }
}

static json_t *describe_run(const Options *options, const Engine *engine, int status) {
  return json_pack("{si ss ss ss si sb}", "version", STUDY_VERSION, "command", "report", "trifle",
                   TRIFLE_VERSION, "jit", jit_name(options->jit), "status", status, "failed",
                   has_run_failed(engine));
}

int command_report(const Options *options) {
  if (!options->output_path) usage_error("'trifle report' needs -o PAGE.html");
  require_page_path(options->output_path);
  Source *source = read_program(options->operands.items[0]);
  ReportedRun reported = {.run = {.options = options, .source = source, .prepare = prepare}};
  int status = run_program(&reported.run);

  if (options->max_heap) heap_set_limit(options->max_heap + PAGE_ROOM); // That was the program's.
  Targets program = parse_program(source);
  if (program.count == 0) return status;
  const Engine *engine = reported.timeline->profile->engine;
  json_t *data = describe_run(options, engine, status);
  json_object_set_new(data, "source", describe_source(source, &program));
  mark_hottest_callees(reported.explanation, &reported.run);
  trim_calls(reported.explanation, source);
  json_object_set_new(data, "explanation", reported.explanation);
  json_object_set_new(data, "code", describe_code(reported.observer.listed, source));
  if (reported.samples) json_object_set_new(data, "samples", reported.samples);
  json_object_set_new(data, "timeline", finish_timeline(&reported));
  return write_page(options, data, has_run_failed(engine)) ? status : STATUS_FAILED;
}
