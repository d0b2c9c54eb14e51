// Every command and every option, each described once.
#include "cli/commands.h"
#include "cli/inlining.h"
#include "cli/options/options.h"
#include "cli/run.h"
#include "cli/tuning/goal.h"

#include <limits.h>
#include <stdlib.h>

// clang-format off
const Command command_table[] = {
  {"", "FILE [WORDS...]", "run a program; FILE - is standard input", 1, INT_MAX, command_run},
  {"explain", "FILE [FUNCTION | LINE]", "why calls were or were not inlined", 1, 2, command_explain},
  {"compare", "FILE...", "policies or options side by side", 1, INT_MAX, command_compare},
  {"sweep", "FILE... --vary KEY=A..B", "one or two parameters over a range", 1, INT_MAX,
   command_sweep},
  {"tune", "FILE", "search for better inlining decisions", 1, 1, command_tune},
  {"dataset", "FILE... -o DATA.csv", "each site, and the gain of flipping it", 1,
   INT_MAX, command_dataset},
  {"report", "FILE -o PAGE.html", "one page about a run", 1, 1, command_report},
  {"calibrate", "[FILE...] -o FILE", "fit the simulator to this machine", 0, INT_MAX,
   command_calibrate},
  {"policies", "[POLICY...]", "the policies and their parameters", 0, INT_MAX, command_policies},
  {"job", "FILE", "one run, on behalf of --launcher", 1, 1, command_job},
  {0},
};
// clang-format on

const char *const group_titles[GROUP_COUNT] = {
    [GROUP_COMMAND] = "For this command:",
    [GROUP_TRACES] = "Traces, as things happen:",
    [GROUP_TABLES] = "Tables, when the program ends:",
    [GROUP_INLINING] = "Inlining:",
    [GROUP_ENGINE] = "Engine:",
    [GROUP_SIMULATOR] = "Simulator:",
    [GROUP_OUTPUT] = "Output:",
    [GROUP_ABOUT] = "About:",
};

static void read_help(const Setting *setting) {
  print_help(setting->options->command);
}

static void read_version(const Setting *setting) {
  (void)setting;
  puts("trifle " TRIFLE_VERSION);
  if (!HAS_GCC_TIER) puts("Built without libgccjit, so quick code is the top tier.");
  exit(finish_output(EXIT_SUCCESS));
}

static void read_jit(const Setting *setting) {
  read_choice(setting);
  if (!HAS_GCC_TIER && setting->options->jit == JIT_GCC)
    usage_error("--jit=gcc cannot work: " LACKS_GCC);
}

static void read_function_inlining(const Setting *setting) {
  Words *policies = setting->field;
  if (!parse_flag(setting))
    words_add(policies, strdup("none"));
  else if (words_find(*policies, "none") >= 0)
    words_add(policies, strdup("default"));
}

static void read_max_caller_size(const Setting *setting) {
  char *policy;
  if (asprintf(&policy, "truffle:max-caller-size=%s", setting->text) >= 0)
    words_add(setting->field, policy);
}

static void read_histogram(const Setting *setting) {
  Words parts = words_split(setting->text, ",");
  FOR_EACH (limit, parts) {
    int kind = parse_choice(setting, strsep(limit, ":"), CHOICES_OF(HISTOGRAMS));
    ((int *)setting->field)[kind] =
        *limit ? (int)parse_count(setting, *limit, 1, INT_MAX) : INT_MAX;
  }
}

static void read_queue_order(const Setting *setting) {
  parse_choice(setting, setting->text, setting->option->value);
  setting->options->queue_order =
      strcmp(setting->text, "first-come") == 0 ? QUEUE_FIRST_COME : QUEUE_HOTTEST_FIRST;
}

#define FIELD(name) offsetof(Options, name)
#define FLAG(name) NULL, read_flag, FIELD(name)
#define LISTENER(group, name, flag, truffle_name, needs_compiler, help) \
  {flag, FLAG(listening.name), group,                                   \
   help, truffle_name,         .needs = (needs_compiler) ? NEEDS_COMPILER : 0},
#define TRACE(...) LISTENER(GROUP_TRACES, __VA_ARGS__)
#define TABLE(...) LISTENER(GROUP_TABLES, __VA_ARGS__)
#define MAX_SPLIT_LIMIT 10000000
#define MAX_THRESHOLD ((uint64_t)1000 * 1000 * 1000 * 1000)

// Rows name only the later fields that they need.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
// clang-format off
const Option option_table[] = {
  {"vary", "KEY=A..B", read_texts, FIELD(varied), GROUP_COMMAND,
   "a policy's parameter or a numeric option, over a range or a list A,B,...; once or twice",
   .commands = "sweep"},
  {"variant", "FLAGS", read_texts, FIELD(variants), GROUP_COMMAND,
   "also measure each policy with these options, such as '--no-split'; repeatable",
   .commands = "compare|sweep"},
  {"steps", "N", read_count, FIELD(steps), GROUP_COMMAND,
   "values in each range: 9, or 5 with two ranges", .min = 2, .max = 100, .commands = "sweep"},
  {"runs", "N", read_count, FIELD(runs), GROUP_COMMAND,
   "timed runs of each: 5, or 1 in the simulator", .min = 1, .max = 1000,
   .commands = "compare|sweep|dataset|calibrate"},
  {"jobs", "N", read_count, FIELD(jobs), GROUP_COMMAND,
   "runs at a time: 1, or one for each core in the simulator", .min = 1, .max = 256,
   .commands = "compare|sweep|tune|dataset"},
  {"launcher", "COMMAND", read_text, FIELD(launcher), GROUP_COMMAND,
   "hand each run to a command such as 'srun' or 'ssh HOST'",
   .commands = "compare|sweep|tune|dataset"},
  {"goal", &(AIMS(AS_CHOICE) "|time=W,size=W")[1], read_goal, FIELD(goal), GROUP_COMMAND,
   "what to make smaller: the whole time (the default), the first run, the steady state (the "
   "default with --repeat), the code, or a weighted mix", .commands = "tune|dataset"},
  {"budget", "N", read_count, FIELD(budget), GROUP_COMMAND,
   "the most runs that the search may make: 100", .min = 1, .max = 100000, .commands = "tune"},
  {"confirm", "N", read_count, FIELD(confirmations), GROUP_COMMAND,
   "real runs of each side that check a gain: 5; 0 for none", .max = 1000, .commands = "tune"},
  {"no-rerun", FLAG(no_rerun), GROUP_COMMAND,
   "do not run again to count the calls that each flag covers", .commands = "explain"},
  {"output", "FILE", read_text, FIELD(output_path), GROUP_COMMAND,
   "the file to write", .commands = "calibrate", .letter = 'o', .is_output = true},
  {"output", "DATA.csv", read_text, FIELD(output_path), GROUP_COMMAND,
   "the file to write, in place of standard output", .commands = "dataset", .letter = 'o',
   .is_output = true},
  {"output", "PAGE.html", read_text, FIELD(output_path), GROUP_COMMAND,
   "the page to write", .commands = "report|compare|sweep", .letter = 'o', .is_output = true},
  {"format", CHOICES_OF(FORMATS), read_choice, FIELD(format), GROUP_COMMAND,
   "how to print the results", .commands = "compare|sweep|tune"},
  {"format", CHOICES_OF(FORMATS_BUT_CSV), read_choice, FIELD(format), GROUP_COMMAND,
   "how to print the results", .commands = "explain"},

  TRACES(TRACE)
  {"trace-deopt", FLAG(listening.deopt), GROUP_TRACES,
   "each exit from compiled code, with its cause",
   .truffle = "TraceTruffleTransferToInterpreter", .needs = NEEDS_COMPILER},
  {"trace-gc", FLAG(listening.gc), GROUP_TRACES,
   "each collection, with its duration and what survived"},
  {"dump", CHOICES_OF(DUMPS), read_choices, FIELD(listening.dumps), GROUP_TRACES,
   "each compilation's graph, pseudo-C, assembly, or inlining tree for Graphviz",
   .needs = NEEDS_COMPILER},
  {"trace-only", "FUNCTION,...", read_list, FIELD(trace_only), GROUP_TRACES,
   "limit the traces to these functions"},

  TABLES(TABLE)
  {"histogram", "KIND[:LIMIT]", read_histogram, FIELD(listening.histogram_rows), GROUP_TABLES,
   "of nodes, calls, reasons (for not inlining) or deopts, in at most LIMIT rows"},

  {"inline", "POLICY[:KEY=VALUE,...]", read_texts, FIELD(policies), GROUP_INLINING,
   POLICY_CHOICES "or a file NAME.sl", .needs = NEEDS_COMPILER},
  {NULL, NULL, read_function_inlining, FIELD(policies), GROUP_INLINING,
   "when off, --inline=none", .truffle = "TruffleFunctionInlining", .needs = NEEDS_COMPILER},
  {NULL, "N", read_max_caller_size, FIELD(policies), GROUP_INLINING,
   "--inline=truffle with this budget",
   .truffle = "TruffleInliningMaxCallerSize", .needs = NEEDS_COMPILER},
  {"force-inline", "SITE", read_forced_site, FIELD(sites), GROUP_INLINING,
   "inline a CALLEE, CALLER:CALLEE, LINE or LINE:COLUMN; repeatable", .needs = NEEDS_COMPILER},
  {"never-inline", "SITE", read_forbidden_site, FIELD(sites), GROUP_INLINING,
   "the opposite; the last flag that matches a call wins", .needs = NEEDS_COMPILER},
  {"save-decisions", "FILE", read_text, FIELD(save_decisions), GROUP_INLINING,
   "write the inlining decisions as text that can be edited", .commands = "run|explain|tune|report",
   .needs = NEEDS_COMPILER, .is_output = true},
  {"decisions", "FILE", read_text, FIELD(decisions), GROUP_INLINING,
   "follow such a file, and the policy where it is silent", .needs = NEEDS_COMPILER},
  {"no-split", FLAG(no_split), GROUP_INLINING,
   "do not clone callees for their call sites", .truffle = "!TruffleSplitting"},
  {"split-max-size", "N", read_count, FIELD(split_limits.size), GROUP_INLINING,
   "the most nodes in a function that is cloned for having turned polymorphic: 40",
   .max = MAX_SPLIT_LIMIT},
  {"split-max-helper-size", "N", read_count, FIELD(split_limits.helper_size), GROUP_INLINING,
   "the most nodes in a function that is cloned for being passed functions: 300",
   .max = MAX_SPLIT_LIMIT},
  {"split-budget", "N", read_count, FIELD(split_limits.budget), GROUP_INLINING,
   "the most nodes in all clones together: 20000", .max = MAX_SPLIT_LIMIT},
  {"split-max-levels", "N", read_count, FIELD(split_limits.levels), GROUP_INLINING,
   "how many sole callers above a polymorphic function may be cloned with it: 4", .max = 100},
  {"split-max-clones", "N", read_count, FIELD(split_limits.clones), GROUP_INLINING,
   "the most clones of a function that has turned polymorphic: 32", .max = MAX_SPLIT_LIMIT},
  {"split-max-helper-clones", "N", read_count, FIELD(split_limits.helper_clones), GROUP_INLINING,
   "the most clones of a function that is passed functions: 256", .max = MAX_SPLIT_LIMIT},

  {"jit", CHOICES_OF(JITS), read_jit, FIELD(jit), GROUP_ENGINE,
   HAS_GCC_TIER ? "both tiers (the default), the quick tier alone, the simulator, or the interpreter alone"
                : "both tiers (not in this build), the quick tier (the default), the simulator, or the interpreter"},
  {"sync", FLAG(sync), GROUP_ENGINE,
   "wait for GCC, so that its code takes over at the same point in every run",
   .truffle = "!TruffleBackgroundCompilation"},
  {"repeat", "N", read_count, FIELD(repeat), GROUP_ENGINE,
   "call main N times, and time the first run, the steady state and compiling apart",
   .min = 1, .max = 100000},
  {"compile-threshold", "N", read_count, FIELD(compile_threshold), GROUP_ENGINE,
   "calls plus loop iterations before a function is compiled", .min = 1, .max = MAX_THRESHOLD,
   .truffle = "TruffleCompilationThreshold", .needs = NEEDS_COMPILER},
  {"osr-threshold", "N", read_count, FIELD(osr_threshold), GROUP_ENGINE,
   "iterations before a running loop is compiled", .min = 1, .max = MAX_THRESHOLD,
   .needs = NEEDS_COMPILER},
  {"gcc-threshold", "N", read_count, FIELD(gcc_threshold), GROUP_ENGINE,
   "calls plus loop iterations before quick code is queued for GCC", .min = 1, .max = MAX_THRESHOLD,
   .needs = NEEDS_QUEUE},
  {"queue-order", "hottest-first|first-come", read_queue_order, FIELD(queue_order), GROUP_ENGINE,
   "which of the waiting compilations GCC gets next", .needs = NEEDS_QUEUE},
  {"compile-timeout", "SECONDS", read_count, FIELD(compile_timeout), GROUP_ENGINE,
   "how long GCC may take before the quick code is left in place", .min = 1, .max = 86400, .needs = NEEDS_GCC},
  {"max-heap", "SIZE", read_size, FIELD(max_heap), GROUP_ENGINE,
   "the heap's limit, such as 512M or 4G", .min = 1 << 20, .max = (uint64_t)1 << 40},
  {"max-depth", "N", read_count, FIELD(max_depth), GROUP_ENGINE,
   "how deep calls may nest", .min = 1, .max = 10000000},
  {"stress", CHOICES_OF(STRESSES), read_choices, FIELD(stress), GROUP_ENGINE,
   "force the rare paths, for testing"},

  {"sim-summary", FLAG(sim_summary), GROUP_SIMULATOR,
   "where the virtual time went, and the warm-up curve", .needs = NEEDS_SIM},
  {"costs", "FILE", read_text, FIELD(costs_path), GROUP_SIMULATOR,
   "the cost model, as trifle calibrate writes it", .needs = NEEDS_SIM},
  {"compiler-threads", "N", read_count, FIELD(what_if.compiler_threads), GROUP_SIMULATOR,
   "how many batches GCC can compile at once", .min = 1, .max = MAX_COMPILER_THREADS,
   .needs = NEEDS_SIM},
  {"compiler-speed", "FACTOR", read_thousandths, FIELD(what_if.compiler_speed), GROUP_SIMULATOR,
   "2 for a GCC twice as fast, 0.5 for one half as fast", .min = 1, .max = 1000000000,
   .needs = NEEDS_SIM},
  {"call-cost", "NANOSECONDS", read_thousandths, FIELD(what_if.call_cost), GROUP_SIMULATOR,
   "the cost of a call that compiled code has not inlined", .max = MAX_STEP_COST,
   .needs = NEEDS_SIM},
  {"deopt-cost", "NANOSECONDS", read_thousandths, FIELD(what_if.deopt_cost), GROUP_SIMULATOR,
   "the cost of an exit from compiled code", .max = MAX_EVENT_COST, .needs = NEEDS_SIM},

  {"log", "FILE", read_text, FIELD(log_path), GROUP_OUTPUT,
   "write traces and tables here, not to standard error", .is_output = true},
  {"log-format", CHOICES_OF(LOG_FORMATS), read_choice, FIELD(log_format), GROUP_OUTPUT,
   "Truffle's layout, the terminal's, JSON Lines, or Trace Event JSON for Perfetto"},
  {"keep-code", "DIR", read_text, FIELD(keep_code), GROUP_OUTPUT,
   "keep GCC's libraries, and a map of quick code, for perf and gdb", .needs = NEEDS_CODE},

  {"help", NULL, read_help, 0, GROUP_ABOUT, "show this help", .letter = 'h'},
  {"version", NULL, read_version, 0, GROUP_ABOUT, "show the version"},
  {0},
};
// clang-format on
