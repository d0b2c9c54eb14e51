// A report has no listener of its own. Its page draws what `trifle explain` finds, and what
// --log-format=timeline writes with the traces and tables on. web/data.d.ts describes the whole.
#include "cli/report/report.h"

#include "cli/inlining.h"
#include "cli/report/page.h"
#include "cli/run.h"
#include "cli/study/commands.h"
#include "cli/study/explain/views.h"

#include <limits.h>

enum { HOTTEST_CALLEES = 8 };

typedef struct ReportedRun {
  Run run;
  json_t *explanation;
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
  reported->explanation = explain_run(profile);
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

static json_t *hottest_callees(const json_t *explanation) {
  json_t *callees = callees_left(explanation);
  while (json_array_size(callees) > HOTTEST_CALLEES)
    json_array_remove(callees, json_array_size(callees) - 1);
  return callees;
}

static json_t *describe_run(const Options *options, const Engine *engine, int status) {
  return json_pack("{si ss ss ss sb si sb}", "version", STUDY_VERSION, "command", "report",
                   "trifle", TRIFLE_VERSION, "jit", jit_name(options->jit), "sync", options->sync,
                   "status", status, "failed", has_run_failed(engine));
}

int command_report(const Options *options) {
  if (!options->output_path) usage_error("'trifle report' needs -o PAGE.html");
  require_page_path(options->output_path);
  Source *source = read_program(options->operands.items[0]);
  Targets program = parse_program(source);
  ReportedRun reported = {.run = {.options = options, .source = source, .prepare = prepare}};
  int status = run_program(&reported.run);
  if (program.count == 0) return status;

  const Engine *engine = reported.timeline->profile->engine;
  json_t *data = describe_run(options, engine, status);
  json_object_set_new(data, "source", describe_source(source, &program));
  json_object_set_new(data, "explanation", reported.explanation);
  json_object_set_new(data, "hottest", hottest_callees(reported.explanation));
  json_object_set_new(data, "timeline", finish_timeline(&reported));
  return write_page(options->output_path, data, has_run_failed(engine)) ? status : STATUS_FAILED;
}
