// trifle explain: runs a program without its output, and says why calls were or were not inlined.
#include "cli/commands.h"
#include "cli/explain/replay.h"
#include "cli/explain/views.h"
#include "cli/inlining.h"
#include "cli/output/data.h"
#include "cli/output/screen.h"
#include "cli/run.h"

typedef struct ExplainedRun {
  Run run;
  Replay *replay;
  const Engine *engine;
  json_t *explanation;
} ExplainedRun;

static void prepare(const Run *run, Profile *profile) {
  ExplainedRun *explained = (ExplainedRun *)run;
  explained->engine = profile->engine;
  explained->explanation = explain_run(profile);
}

static const Override *read_subject(const char *text, const Targets *program) {
  const char *problem;
  const Override *subject = override_new(text, false, &problem);
  if (!subject) usage_error("'%s' is none of FUNCTION, CALLER:CALLEE, LINE and LINE:COLUMN", text);
  problem = program->count ? override_problem(subject, program) : NULL;
  if (problem) usage_error("cannot explain '%s': %s", text, problem);
  return subject;
}

// A run that failed or was interrupted would not end at the same point again.
static int find_cures(json_t *callees, const ExplainedRun *explained) {
  const Run *run = &explained->run;
  propose_cures(callees, run);
  if (run->options->no_rerun || has_run_failed(explained->engine)) return 0;
  return measure_cures(callees, explained->explanation, run, replay_text(explained->replay));
}

static void print_with_callees(json_t *explanation, json_t *callees) {
  FOR_EACH_JSON (callee, callees)
    json_object_del(callee, "sites"); // The compilations have them.
  json_object_set(explanation, "hottest", callees);
  print_json(explanation);
}

static void print_for_people(const ExplainedRun *explained, const json_t *callees,
                             const Override *subject, const Targets *program) {
  print_summary(explained->explanation, callees, explained->run.source);
  if (subject) {
    print_details(explained->explanation, subject, program);
    return;
  }
  putchar('\n');
  show_flag(
      "For every decision on a function or a line: ",
      format_text("trifle explain %s FUNCTION|LINE", explained->run.options->operands.items[0]));
}

int command_explain(const Options *options) {
  if (options->jit == JIT_OFF)
    usage_error("with --jit=off nothing is inlined, so there is nothing to explain");
  Source *source = read_program(options->operands.items[0]);
  Targets program = parse_program(source);
  bool has_subject = options->operands.count > 1;
  const Override *subject = has_subject ? read_subject(options->operands.items[1], &program) : NULL;
  if (subject && options->format == FORMAT_JSON)
    usage_error("--format=json gives every site; leave out '%s'", options->operands.items[1]);

  Replay *replay = replay_new();
  ExplainedRun explained = {.run = {.options = options,
                                    .source = source,
                                    .input = replay->stream,
                                    .output = fopen("/dev/null", "we"),
                                    .prepare = prepare},
                            .replay = replay};
  int status = run_program(&explained.run);
  if (program.count == 0) return status;

  json_t *explanation = explained.explanation, *callees = callees_left(explanation);
  int rerun_status = find_cures(callees, &explained);
  if (options->format == FORMAT_JSON)
    print_with_callees(explanation, callees);
  else
    print_for_people(&explained, callees, subject, &program);
  return rerun_status ? rerun_status : status;
}
