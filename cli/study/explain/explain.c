// trifle explain: runs a program without its output, and says why calls were or were not inlined.
#include "cli/inlining.h"
#include "cli/output/data.h"
#include "cli/run.h"
#include "cli/study/commands.h"
#include "cli/study/explain/views.h"

typedef struct ExplainedRun {
  Run run;
  json_t *explanation;
} ExplainedRun;

static void prepare(const Run *run, Profile *profile) {
  ((ExplainedRun *)run)->explanation = explain_run(profile);
}

static const Override *read_subject(const char *text, const Targets *program) {
  const char *problem;
  const Override *subject = override_new(text, false, &problem);
  if (!subject) usage_error("'%s' is none of FUNCTION, CALLER:CALLEE, LINE and LINE:COLUMN", text);
  problem = program->count ? override_problem(subject, program) : NULL;
  if (problem) usage_error("cannot explain '%s': %s", text, problem);
  return subject;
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

  ExplainedRun explained = {.run = {.options = options,
                                    .source = source,
                                    .output = fopen("/dev/null", "we"),
                                    .prepare = prepare}};
  int status = run_program(&explained.run);
  if (program.count == 0) return status;

  if (options->format == FORMAT_JSON) {
    print_json(explained.explanation);
    return status;
  }
  print_summary(explained.explanation, source);
  if (subject)
    print_details(explained.explanation, subject, &program);
  else
    printf("\nFor every decision on a function or a line: trifle explain %s FUNCTION|LINE\n",
           options->operands.items[0]);
  return status;
}
