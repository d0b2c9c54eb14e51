// What is wrong with a command line as a whole: operands, outputs that would overwrite an input,
// and options that can have no effect.
#include "cli/options/parse.h"

#include <sys/stat.h>

static void check_operands(Options *options) {
  const Command *command = options->command;
  Words *operands = &options->operands;
  if (*command->name) {
    operands->items++;
    operands->count--;
  }
  if (operands->count < command->min_operands)
    usage_error("a FILE is missing; see 'trifle %s%s--help'", command->name,
                *command->name ? " " : "");
  if (operands->count > command->max_operands)
    usage_error("'%s' is one word too many; words for the program go after --",
                operands->items[command->max_operands]);
}

static bool is_same_file(const char *path, const char *other) {
  struct stat a, b;
  return stat(path, &a) == 0 && S_ISREG(a.st_mode) &&
         stat(strcmp(other, "-") == 0 ? "/dev/stdin" : other, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

// An output must not replace a program, a policy or another output.
static void check_output(const Parser *parser, const Setting *output) {
  Words sources = {0};
  FOR_EACH (operand, parser->options.operands)
    words_add(&sources, *operand);
  FOR_EACH (policy, parser->options.policies) {
    words_add(&sources, *policy);
    words_add(&sources, words_split(*policy, ":").items[0]);
  }
  if (parser->options.decisions && output->field != &parser->options.save_decisions)
    words_add(&sources, strdup(parser->options.decisions));
  if (parser->options.costs_path) words_add(&sources, strdup(parser->options.costs_path));
  FOR_EACH (source, sources)
    if (is_same_file(output->text, *source))
      usage_error("%s would overwrite '%s'", output->spelling, *source);
  for (const Setting *other = parser->settings; other < output; other++)
    if (other->option->is_output && other->option != output->option &&
        (strcmp(other->text, output->text) == 0 || is_same_file(other->text, output->text)))
      usage_error("%s and %s both name '%s'", other->spelling, output->spelling, output->text);
}

static void check_settings(const Parser *parser) {
  static const char *const jit_names[] = {"gcc", "sim", "off"};
  Jit jit = parser->options.jit;
  for (int i = 0; i < parser->setting_count; i++) {
    const Setting *setting = &parser->settings[i];
    if (setting->option->is_output) check_output(parser, setting);
    if (setting->option->needs & 1U << jit)
      complain("%s has no effect with --jit=%s", setting->spelling, jit_names[jit]);
  }
}

static void check_listeners(const Options *options) {
  const Listening *listening = &options->listening;
  if (options->trace_only.count && !wants_traces(listening) && options->log_format == LOG_TEXT)
    complain("--trace-only has no effect without a trace, such as --trace-compilation");
  if (options->log_path && options->log_format == LOG_TEXT && !wants_traces(listening) &&
      !wants_tables(listening) && !options->sim_summary)
    complain("--log has no effect without a trace or a table, such as --trace-compilation");
  if (options->jit == JIT_SIM && listening->dumps & (DUMP_C | DUMP_ASSEMBLY))
    complain("--dump=c and --dump=asm have no effect with --jit=sim");
  if (options->jit == JIT_SIM && options->stress & STRESS_DEOPT)
    complain("--stress=deopt has no effect with --jit=sim");
  if (listening->splitting && options->no_split)
    complain("--trace-splitting has no effect with --no-split");
}

void check_command_line(Parser *parser) {
  check_operands(&parser->options);
  check_settings(parser);
  check_listeners(&parser->options);
}
