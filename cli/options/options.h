// The command line, once read, and the tables that describe it.
//
// One row of `option_table` gives an option's parsing, its help and its Truffle spelling; one row
// of `command_table` gives a command. Options are read before the heap starts, so they hold only
// numbers, pointers into argv and malloc memory.
#pragma once

#include "jit/sim/backend.h"
#include "profile/listeners/listeners.h"
#include "profile/policies/policy.h"

#include <stdlib.h>

enum { STATUS_FAILED = 1, STATUS_USAGE = 2 };

#define JITS(X) X(JIT_GCC, "gcc") X(JIT_QUICK, "quick") X(JIT_SIM, "sim") X(JIT_OFF, "off")
typedef enum Jit { JITS(AS_CONSTANT) } Jit;
// CMake says whether it found libgccjit. Without it, quick code is the top tier.
#define DEFAULT_JIT (HAS_GCC_TIER ? JIT_GCC : JIT_QUICK)
#define LACKS_GCC "this trifle was built without libgccjit"

#define STRESSES(X) X(STRESS_DEOPT, "deopt") X(STRESS_GC, "gc")
typedef enum Stress { STRESSES(AS_CONSTANT) STRESS_COUNT } Stress;

#define FORMATS_BUT_CSV(X) X(FORMAT_TABLE, "table") X(FORMAT_JSON, "json")
#define FORMATS(X) FORMATS_BUT_CSV(X) X(FORMAT_CSV, "csv")
typedef enum Format { FORMATS(AS_CONSTANT) } Format;

typedef struct Words {
  char **items;
  int count;
} Words;

// The third column is the measure's key in a job.
#define AIMS(X)                     \
  X(AIM_TIME, "time", "time_ms")    \
  X(AIM_FIRST, "first", "first_ms") \
  X(AIM_STEADY, "steady", "steady_ms") X(AIM_SIZE, "size", "code_bytes")
typedef enum Aim { AIMS(AS_CONSTANT) AIM_COUNT } Aim;

// For tune and dataset: how much each aim counts. They add up to 1, or are all 0 unless given.
typedef struct Goal {
  double weights[AIM_COUNT];
} Goal;

enum { DEFAULT_BUDGET = 100, DEFAULT_CONFIRMATIONS = 5 };

typedef struct Command Command;

typedef struct Options {
  const Command *command;
  Words operands;           // FILE and what follows it, without the options.
  Words words;              // For the program.
  struct Setting *settings; // Every option, in the order given.
  int setting_count;

  Jit jit;
  bool sync, no_split;
  SplitLimits split_limits;
  uint64_t compile_threshold, osr_threshold; // 0 unless given.
  uint64_t gcc_threshold, compile_timeout;
  Words policies;               // Each --inline; a single run follows the last.
  uint64_t max_heap, max_depth; // A `max_heap` of 0 leaves the heap's own limit.
  uint64_t repeat;              // 0 unless given.
  bool stress[STRESS_COUNT];
  QueueOrder queue_order;

  const char *costs_path;
  WhatIf what_if;
  bool sim_summary;
  Words sites; // Of --force-inline and --never-inline.
  const char *decisions, *save_decisions;

  Format format;
  uint64_t runs, steps; // 0 leaves the choice to the command.
  Words varied, variants;
  uint64_t jobs; // 0 unless given.
  const char *launcher;
  Goal goal;
  uint64_t budget, confirmations;
  bool no_rerun;
  const char *output_path;

  Listening listening;
  Words trace_only;
  LogFormat log_format;
  const char *keep_code, *log_path;
} Options;

struct Command {
  const char *name;     // Empty for running a program.
  const char *operands; // As usage shows them.
  const char *help;
  int min_operands, max_operands;
  // Called on the guest stack, with the heap started. Returns the status.
  int (*run)(const Options *options);
};

typedef enum Group {
  GROUP_COMMAND,
  GROUP_TRACES,
  GROUP_TABLES,
  GROUP_INLINING,
  GROUP_ENGINE,
  GROUP_SIMULATOR,
  GROUP_OUTPUT,
  GROUP_ABOUT,
  GROUP_COUNT
} Group;

// The back ends with which an option has no effect.
enum {
  NEEDS_COMPILER = 1 << JIT_OFF,
  NEEDS_CODE = NEEDS_COMPILER | 1 << JIT_SIM,
  NEEDS_QUEUE = NEEDS_COMPILER | 1 << JIT_QUICK,
  NEEDS_GCC = NEEDS_CODE | NEEDS_QUEUE,
  NEEDS_SIM = NEEDS_QUEUE | 1 << JIT_GCC,
};

// One option as the user gave it.
typedef struct Setting {
  const struct Option *option;
  const char *spelling; // For messages, such as "--sync" or "-G:TruffleSplitting".
  char *text;           // The value; "true" or "false" for a flag.
  Options *options;
  void *field; // Within `options`.
} Setting;

typedef struct Option {
  const char *name;  // NULL if only Truffle has a name for it.
  const char *value; // As help shows it, with any choices as "a|b|c". NULL for a flag.
  void (*read)(const Setting *setting);
  size_t field; // An offset in Options.
  Group group;
  const char *help;

  const char *truffle;  // Its -G: name, after a "!" if that says the opposite.
  const char *commands; // Those that take it, as "a|b", with "run" for a plain run. NULL for all.
  unsigned needs;
  char letter;
  bool is_output;    // It names a file to write; see output/files.h.
  uint64_t min, max; // For a number.
} Option;

// Each table ends with a row of zeros.
extern const Option option_table[];
extern const Command command_table[];
extern const char *const group_titles[GROUP_COUNT];

#define FOR_EACH_OPTION(row) for (const Option *(row) = option_table; (row)->read; (row)++)

#define NAME_AND_COMMA(name) #name ", "
#define POLICY_CHOICES POLICIES(NAME_AND_COMMA)

// Reads the command line. Exits on wrong usage, and after --help or --version.
Options options_parse(int argc, char **argv);
const char *jit_name(Jit jit);
bool command_takes(const Command *command, const Option *option);
// Whether it is a plain run that calls main several times, and so reports their times.
bool reports_repeats(const Options *options);
// Whether any option asks for something that goes to the log.
bool wants_log(const Options *options);
_Noreturn void print_help(const Command *command);

// Whether the option changes how a program is run, and not what is shown or written.
bool shapes_engine(const Option *option);
// A copy with more such options, quoted as for a shell. Ends with a usage error at any other word.
const Options *options_with(const Options *base, const char *flags);
// Of the settings from `first` on, for those that have no effect with the back end.
void warn_of_futile_settings(const Options *options, int first);
// The text, quoted if a shell would otherwise read it as anything but one word.
const char *shell_word(const char *text);
bool is_numeric(const Option *option);
bool has_decimals(const Option *option);
double number_in(const Options *options, const Option *option);

// Both print "trifle: " and a line on standard error, wrapped if that is a terminal.
void complain(const char *format, ...) PRINTF_LIKE(1, 2);
#define usage_error(...) (complain(__VA_ARGS__), exit(STATUS_USAGE))

void words_add(Words *words, char *word);
// The parts of a text between separators.
Words words_split(const char *text, const char *separators);
// The word's index, or -1.
int words_find(Words words, const char *word);
// The end of a message that suggests the candidate most like `word`; empty if none is near.
const char *did_you_mean(Words candidates, const char *prefix, const char *word);

// Readers for the table, by the type of their field.
void read_flag(const Setting *setting);    // bool
void read_text(const Setting *setting);    // const char *
void read_texts(const Setting *setting);   // Words, one for each use
void read_list(const Setting *setting);    // Words, separated by commas
void read_count(const Setting *setting);   // uint64_t, from `min` to `max`
void read_size(const Setting *setting);    // The same, with an optional K, M or G
void read_choice(const Setting *setting);  // An enum, whose row has its CHOICES_OF()
void read_choices(const Setting *setting); // A bool for each of those choices
// uint64_t, in thousandths, like its `min` and `max`.
void read_thousandths(const Setting *setting);
// For other readers: these return the value or end with a usage error.
uint64_t parse_count(const Setting *setting, const char *text, uint64_t min, uint64_t max);
int parse_choice(const Setting *setting, const char *text, const char *choices);
bool parse_flag(const Setting *setting);
