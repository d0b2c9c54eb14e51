// Reads the command line by the tables, with argp.
//
// Left alone, argp would take any prefix for an option and know nothing of Truffle's spellings.
// So a first pass checks each long name and finds the command, and -G is an option of its own.
#include "cli/options/parse.h"

#include <stdlib.h>

enum { FIRST_ROW_KEY = 256, TRUFFLE_KEY = 'G' };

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
  FOR_EACH_OPTION (option) {
    if (!name_of(option) || strcmp(name_of(option), name) != 0) continue;
    if (!found || command_takes(command, option)) found = option;
  }
  if (found) return found;

  Words names = {0};
  FOR_EACH_OPTION (option) {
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

static void apply(Options *options, const Option *option, const char *spelling, const char *text) {
  if (!*text) usage_error("%s needs a value", spelling);
  Setting setting = {option, spelling, strdup(text), options, (char *)options + option->field};
  option->read(&setting);
  options->settings =
      reallocarray(options->settings, (size_t)options->setting_count + 1, sizeof setting);
  options->settings[options->setting_count++] = setting;
}

// `text` is what follows -G: ":+Name", ":-Name" or ":Name=VALUE".
static void apply_truffle_option(Options *options, const char *text) {
  bool has_sign = text[0] == ':' && (text[1] == '+' || text[1] == '-');
  if (text[0] != ':' || has_sign == (strchr(text, '=') != NULL))
    usage_error("'-G%s' is none of -G:+Name, -G:-Name and -G:Name=VALUE", text);
  char *value = strdupa(text + 1 + has_sign);
  char *name = strsep(&value, "=");
  const char *prefix = !has_sign ? "-G:" : text[1] == '+' ? "-G:+" : "-G:-";
  const Option *option = find_option(options->command, prefix, name, truffle_name);
  require_option(options->command, option, prefix, name);
  const char *spelling = join(prefix, name);
  if (option->value) {
    if (has_sign) usage_error("%s needs a value: -G:%s=%s", spelling, name, option->value);
    apply(options, option, spelling, value);
    return;
  }
  bool is_on =
      has_sign ? text[1] == '+' : parse_flag(&(Setting){.spelling = spelling, .text = value});
  apply(options, option, spelling, is_on != (*option->truffle == '!') ? "true" : "false");
}

static int key_of(const Option *option) {
  return option->letter ? option->letter : FIRST_ROW_KEY + (int)(option - option_table);
}

static error_t parse_key(int key, char *text, struct argp_state *state) {
  Options *options = state->input;
  if (key == ARGP_KEY_ARG) {
    // Until there is a FILE, even what follows -- is one.
    int operand_count = options->operands.count - (options->command != command_table);
    bool is_word = state->quoted && operand_count >= options->command->min_operands;
    words_add(is_word ? &options->words : &options->operands, text);
    return 0;
  }
  if (key == TRUFFLE_KEY) {
    apply_truffle_option(options, text);
    return 0;
  }
  FOR_EACH_OPTION (option) {
    if (key_of(option) != key || !command_takes(options->command, option)) continue;
    apply(options, option, join("--", option->name), text ? text : "true");
    return 0;
  }
  return ARGP_ERR_UNKNOWN;
}

struct argp_option *argp_options(const Command *command, Group group) {
  size_t count = 2;
  FOR_EACH_OPTION (option)
    count++;
  struct argp_option *rows = calloc(count, sizeof *rows), *row = rows;
  if (group == ALL_GROUPS) *row++ = (struct argp_option){.key = TRUFFLE_KEY, .arg = ":NAME"};
  FOR_EACH_OPTION (option) {
    if (!option->name || !command_takes(command, option)) continue;
    if (group != ALL_GROUPS && option->group != group) continue;
    int rank = (int)(option - option_table) + 1; // Or argp would sort its help by name.
    *row++ =
        (struct argp_option){option->name, key_of(option), option->value, 0, option->help, rank};
  }
  return rows;
}

_Noreturn static void refuse_single_dash(const char *word) {
  FOR_EACH_OPTION (option) {
    if (option->name && strcmp(option->name, word + 1) == 0)
      usage_error("unknown option '%s'; did you mean '-%s'?", word, word);
  }
  usage_error("unknown option '%s'; to give it to the program, put it after --", word);
}

static const Option *find_letter(const Command *command, const char *word) {
  const Option *found = NULL;
  FOR_EACH_OPTION (option) {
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

static void apply_words(Options *options, int argc, char **argv) {
  struct argp argp = {.options = argp_options(options->command, ALL_GROUPS), .parser = parse_key};
  argp_parse(&argp, argc, argv, ARGP_IN_ORDER | ARGP_NO_HELP, NULL, options);
}

void parse_engine_options(Options *options, int argc, char **argv) {
  const Command *command = options->command;
  for (int i = 1; i < argc;) {
    const char *word = argv[i];
    const Option *option = ends_options(word) ? NULL : scan_word(command, argv, &i);
    if (option ? !shapes_engine(option) : strncmp(word, "-G:", strlen("-G:")) != 0)
      usage_error("a variant takes options of the engine, such as --no-split, not '%s'", word);
  }
  int first = options->setting_count;
  apply_words(options, argc, argv);
  for (int i = first; i < options->setting_count; i++)
    if (!shapes_engine(options->settings[i].option))
      usage_error("a variant takes options of the engine, not %s", options->settings[i].spelling);
}

Options options_parse(int argc, char **argv) {
  const Command *command = find_command(argv);
  check_options(command, argv);
  Options options = {.command = command,
                     .jit = DEFAULT_JIT,
                     .log_format = LOG_BY_STREAM,
                     .split_limits = DEFAULT_SPLIT_LIMITS,
                     .gcc_threshold = DEFAULT_GCC_THRESHOLD,
                     .compile_timeout = DEFAULT_COMPILE_TIMEOUT,
                     .max_depth = DEFAULT_MAX_DEPTH,
                     .what_if = AS_CALIBRATED,
                     .budget = DEFAULT_BUDGET,
                     .confirmations = DEFAULT_CONFIRMATIONS};
  argp_err_exit_status = STATUS_USAGE;
  apply_words(&options, argc, argv);
  check_command_line(&options);
  return options;
}
