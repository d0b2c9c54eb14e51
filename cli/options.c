// Reads the command line by the tables, with argp.
//
// Left alone, argp would take any prefix for an option and know nothing of Truffle's spellings.
// So a first pass checks each long name and finds the command, and -G is an option of its own.
#include "cli/options.h"
#include "cli/run.h"

#include <argp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { FIRST_ROW_KEY = 256, TRUFFLE_KEY = 'G' };

#define ALL_GROUPS GROUP_COUNT

typedef struct Parser {
  Options options;
  Setting *settings; // In the order given.
  int setting_count;
} Parser;

PRINTF_LIKE(1, 0)
static void complain_with(const char *format, va_list arguments) {
  fputs("trifle: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
}

void complain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  complain_with(format, arguments);
  va_end(arguments);
}

void usage_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  complain_with(format, arguments);
  va_end(arguments);
  exit(STATUS_USAGE);
}

static char *join(const char *prefix, const char *name) {
  char *text = malloc(strlen(prefix) + strlen(name) + 1);
  stpcpy(stpcpy(text, prefix), name);
  return text;
}

static const char *command_name(const Command *command) {
  return *command->name ? command->name : "run";
}

bool command_takes(const Command *command, const Option *option) {
  return !option->commands ||
         words_find(words_split(option->commands, "|"), command_name(command)) >= 0;
}

static const char *long_name(const Option *option) {
  return option->name;
}

static const char *truffle_name(const Option *option) {
  return option->truffle ? option->truffle + (*option->truffle == '!') : NULL;
}

// Commands may each have their own row for a name.
static const Option *find_option(const Command *command, const char *prefix, const char *name,
                                 const char *(*name_of)(const Option *)) {
  const Option *found = NULL;
  FOR_EACH_OPTION(option) {
    if (!name_of(option) || strcmp(name_of(option), name) != 0) continue;
    if (!found || command_takes(command, option)) found = option;
  }
  if (found) return found;

  Words names = {0};
  FOR_EACH_OPTION(option) {
    if (name_of(option) && command_takes(command, option))
      words_add(&names, strdup(name_of(option)));
  }
  const char *hint = did_you_mean(names, prefix, name);
  usage_error("unknown option '%s%s'%s", prefix, name, *hint ? hint : "; see 'trifle --help'");
}

static void require_option(const Command *command, const Option *option, const char *prefix,
                           const char *name) {
  if (!command_takes(command, option))
    usage_error("%s%s is not for 'trifle %s', only for %s", prefix, name,
                *command->name ? command->name : command->operands, option->commands);
}

static void apply(Parser *parser, const Option *option, const char *spelling, const char *text) {
  if (!*text) usage_error("%s needs a value", spelling);
  Setting setting = {option, spelling, strdup(text), &parser->options,
                     (char *)&parser->options + option->field};
  option->read(&setting);
  parser->settings =
      reallocarray(parser->settings, (size_t)parser->setting_count + 1, sizeof setting);
  parser->settings[parser->setting_count++] = setting;
}

// `text` is what follows -G: ":+Name", ":-Name" or ":Name=VALUE".
static void apply_truffle_option(Parser *parser, const char *text) {
  bool has_sign = text[0] == ':' && (text[1] == '+' || text[1] == '-');
  if (text[0] != ':' || has_sign == (strchr(text, '=') != NULL))
    usage_error("'-G%s' is none of -G:+Name, -G:-Name and -G:Name=VALUE", text);
  char *value = strdupa(text + 1 + has_sign);
  char *name = strsep(&value, "=");
  const char *prefix = !has_sign ? "-G:" : text[1] == '+' ? "-G:+" : "-G:-";
  const Option *option = find_option(parser->options.command, prefix, name, truffle_name);
  require_option(parser->options.command, option, prefix, name);
  const char *spelling = join(prefix, name);
  if (option->value) {
    if (has_sign) usage_error("%s needs a value: -G:%s=%s", spelling, name, option->value);
    apply(parser, option, spelling, value);
    return;
  }
  bool is_on =
      has_sign ? text[1] == '+' : parse_flag(&(Setting){.spelling = spelling, .text = value});
  apply(parser, option, spelling, is_on != (*option->truffle == '!') ? "true" : "false");
}

static int key_of(const Option *option) {
  return option->letter ? option->letter : FIRST_ROW_KEY + (int)(option - option_table);
}

static error_t parse_key(int key, char *text, struct argp_state *state) {
  Parser *parser = state->input;
  Options *options = &parser->options;
  if (key == ARGP_KEY_ARG) {
    // Until there is a FILE, even what follows -- is one.
    int operand_count = options->operands.count - (options->command != command_table);
    bool is_word = state->quoted && operand_count >= options->command->min_operands;
    words_add(is_word ? &options->words : &options->operands, text);
    return 0;
  }
  if (key == TRUFFLE_KEY) {
    apply_truffle_option(parser, text);
    return 0;
  }
  FOR_EACH_OPTION(option) {
    if (key_of(option) != key || !command_takes(options->command, option)) continue;
    apply(parser, option, join("--", option->name), text ? text : "true");
    return 0;
  }
  return ARGP_ERR_UNKNOWN;
}

// argp's own form of the rows that a command takes: those of one group, or with ALL_GROUPS, all.
static struct argp_option *argp_options(const Command *command, Group group) {
  size_t count = 2;
  FOR_EACH_OPTION(option) count++;
  struct argp_option *rows = calloc(count, sizeof *rows), *row = rows;
  if (group == ALL_GROUPS) *row++ = (struct argp_option){.key = TRUFFLE_KEY, .arg = ":NAME"};
  FOR_EACH_OPTION(option) {
    if (!option->name || !command_takes(command, option)) continue;
    if (group != ALL_GROUPS && option->group != group) continue;
    int rank = (int)(option - option_table) + 1; // Or argp would sort its help by name.
    *row++ =
        (struct argp_option){option->name, key_of(option), option->value, 0, option->help, rank};
  }
  return rows;
}

static void print_group(const Command *command, Group group) {
  struct argp_option *rows = argp_options(command, group);
  if (rows->name) {
    printf("\n%s\n", group_titles[group]);
    argp_help(&(struct argp){.options = rows}, stdout, ARGP_HELP_LONG, NULL);
  }
  free(rows);
}

static void print_usage(const Command *command) {
  char *usage = *command->name ? join(join(command->name, " "), command->operands)
                               : strdup(command->operands);
  printf("  trifle %-31s %s\n", usage, command->help);
}

void print_help(const Command *command) {
  puts("Trifle runs SimpleLanguage programs, and shows each decision of its JIT.\n\nUsage:");
  print_usage(command);
  if (command == command_table) {
    for (const Command *other = command + 1; other->name; other++)
      print_usage(other);
    puts("\nTo start with:\n"
         "  --trace-compilation   what is compiled, and what is thrown away\n"
         "  --trace-inlining      which calls are inlined, and why the others are not\n"
         "  --trace-deopt         why compiled code went back to the interpreter\n"
         "  --profile-calls       how often each function is called, in which tier\n"
         "  --inline=POLICY       default, none, truffle, graal, hotspot, v8, or NAME.sl\n"
         "  --sync                compile in the foreground, so that a run repeats");
  }
  puts("\nOptions go before or after FILE; all that follows -- is for the program.");
  for (Group group = 0; group < GROUP_COUNT; group++)
    print_group(command, group);
  puts("\nTruffle's spellings work too, as -G:+Name, -G:-Name and -G:Name=VALUE.");
  exit(finish_output(EXIT_SUCCESS));
}

_Noreturn static void refuse_single_dash(const char *word) {
  FOR_EACH_OPTION(option) {
    if (option->name && strcmp(option->name, word + 1) == 0)
      usage_error("unknown option '%s'; did you mean '-%s'?", word, word);
  }
  usage_error("unknown option '%s'; to give it to the program, put it after --", word);
}

static const Option *find_letter(const Command *command, const char *word) {
  const Option *found = NULL;
  FOR_EACH_OPTION(option) {
    if (option->letter != word[1] || (word[2] && !option->value)) continue;
    if (!found || command_takes(command, option)) found = option;
  }
  if (!found) refuse_single_dash(word);
  return found;
}

// Returns the option in `words[*index]`, or NULL for any other word, -G included. Moves the index
// past the word, and past the option's value.
static const Option *scan_word(const Command *command, char **words, int *index) {
  const char *word = words[(*index)++];
  if (word[0] != '-' || !word[1] || (word[1] == TRUFFLE_KEY && word[2])) return NULL;
  bool is_long = word[1] == '-';
  size_t end = is_long ? strcspn(word, "=") : 2;
  const Option *option = is_long
                             ? find_option(command, "--", strndupa(word + 2, end - 2), long_name)
                             : find_letter(command, word);
  if (word[end] && !option->value) usage_error("--%s takes no value", option->name);
  if (!word[end] && option->value && !words[(*index)++])
    usage_error("--%s needs a value: --%s=%s", option->name, option->name, option->value);
  return option;
}

static bool ends_options(const char *word) {
  return !word || strcmp(word, "--") == 0;
}

// The first operand may name a command.
static const Command *find_command(char **argv) {
  int i = 1;
  while (!ends_options(argv[i]) && argv[i][0] == '-' && argv[i][1])
    scan_word(command_table, argv, &i);
  for (const Command *command = command_table + 1; argv[i] && command->name; command++)
    if (strcmp(command->name, argv[i]) == 0) return command;
  return command_table;
}

static void check_options(const Command *command, char **argv) {
  for (int i = 1; !ends_options(argv[i]);) {
    const Option *option = scan_word(command, argv, &i);
    if (option) require_option(command, option, "--", option->name);
  }
}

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
  if (options->jit == JIT_SIM && listening->dumps & (DUMP_C | DUMP_ASSEMBLY))
    complain("--dump=c and --dump=asm have no effect with --jit=sim");
  if (options->jit == JIT_SIM && options->stress & STRESS_DEOPT)
    complain("--stress=deopt has no effect with --jit=sim");
  if (listening->splitting && options->no_split)
    complain("--trace-splitting has no effect with --no-split");
}

Options options_parse(int argc, char **argv) {
  const Command *command = find_command(argv);
  check_options(command, argv);
  Parser parser = {.options = {.command = command,
                               .compile_threshold = DEFAULT_COMPILE_THRESHOLD,
                               .osr_threshold = DEFAULT_OSR_THRESHOLD,
                               .compile_timeout = DEFAULT_COMPILE_TIMEOUT,
                               .max_depth = DEFAULT_MAX_DEPTH,
                               .what_if = AS_CALIBRATED,
                               .goal = {.time = 1},
                               .budget = DEFAULT_BUDGET,
                               .confirmations = DEFAULT_CONFIRMATIONS}};
  argp_err_exit_status = STATUS_USAGE;
  argp_parse(&(struct argp){.options = argp_options(command, ALL_GROUPS), .parser = parse_key},
             argc, argv, ARGP_IN_ORDER | ARGP_NO_HELP, NULL, &parser);
  check_operands(&parser.options);
  check_settings(&parser);
  check_listeners(&parser.options);
  return parser.options;
}
