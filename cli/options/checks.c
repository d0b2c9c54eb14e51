// What is wrong with a command line as a whole: its operands, and options that can have no effect.
#include "cli/options/parse.h"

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

const char *jit_name(Jit jit) {
  return words_split(CHOICES_OF(JITS), "|").items[jit];
}

// In a build without GCC, --jit=quick is not the user's choice, so it does not get the blame.
static void warn_of_futility(const char *spelling, unsigned needs, Jit jit) {
  if (!HAS_GCC_TIER && jit == JIT_QUICK && !(needs & 1U << JIT_GCC))
    complain("%s has no effect: " LACKS_GCC, spelling);
  else
    complain("%s has no effect with --jit=%s", spelling, jit_name(jit));
}

void warn_of_futile_settings(const Options *options, int first) {
  Jit jit = options->jit;
  for (int i = first; i < options->setting_count; i++) {
    const Setting *setting = &options->settings[i];
    if (setting->option->needs & 1U << jit)
      warn_of_futility(setting->spelling, setting->option->needs, jit);
    else if (options->no_split && strncmp(setting->spelling, "--split-", strlen("--split-")) == 0)
      complain("%s has no effect with --no-split", setting->spelling);
  }
}

bool reports_repeats(const Options *options) {
  return options->repeat > 1 && options->command == command_table;
}

bool wants_log(const Options *options) {
  return is_for_machines(options->log_format) || wants_traces(&options->listening) ||
         wants_tables(&options->listening) || options->sim_summary || reports_repeats(options);
}

static void check_listeners(Options *options) {
  Listening *listening = &options->listening;
  if (options->trace_only.count && !wants_traces(listening) &&
      !is_for_machines(options->log_format))
    complain("--trace-only has no effect without a trace, such as --trace-compilation");
  if (options->log_path && !wants_log(options))
    complain("--log has no effect without a trace or a table, such as --trace-compilation");
  bool *futile = listening->futile_dumps;
  futile[DUMP_ASSEMBLY] = options->jit == JIT_SIM && listening->dumps[DUMP_ASSEMBLY];
  futile[DUMP_C] =
      (options->jit == JIT_SIM || options->jit == JIT_QUICK) && listening->dumps[DUMP_C];
  if (options->jit == JIT_SIM && (futile[DUMP_ASSEMBLY] || futile[DUMP_C]))
    complain("--dump=c and --dump=asm have no effect with --jit=sim");
  else if (futile[DUMP_C])
    warn_of_futility("--dump=c", NEEDS_GCC, options->jit);
  if (options->jit == JIT_SIM && options->stress[STRESS_DEOPT])
    complain("--stress=deopt has no effect with --jit=sim");
  if (listening->splitting && options->no_split)
    complain("--trace-splitting has no effect with --no-split");
}

void check_command_line(Options *options) {
  check_operands(options);
  warn_of_futile_settings(options, 0);
  check_listeners(options);
}
