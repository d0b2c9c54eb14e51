// Copies a template of the manual page or of a completion script from standard input, and replaces
// each line such as @BASH_OPTIONS@ with what the tables of commands and options say.
#include "cli/options/options.h"
#include "profile/policies/policy.h"

#include <stdlib.h>

#define FOR_EACH_COMMAND(row) for (const Command *(row) = command_table; (row)->name; (row)++)

// Prints a text with `escape` before each of the `special` characters.
static void print_escaped(const char *text, const char *special, const char *escape) {
  for (; *text; text++)
    printf("%s%c", strchr(special, *text) ? escape : "", *text);
}

static void print_roff(const char *before, const char *text, const char *after) {
  fputs(before, stdout);
  print_escaped(text, "-", "\\");
  fputs(after, stdout);
}

static void manual_title(void) {
  puts(".TH TRIFLE 1 \"\" \"trifle " TRIFLE_VERSION "\"");
}

static void manual_commands(void) {
  FOR_EACH_COMMAND(command) {
    printf(".TP\n\\fBtrifle %s\\fR%s", command->name, *command->name ? " " : "");
    print_roff("", command->operands, "\n");
    print_roff("\\&", command->help, "\n");
  }
}

static void manual_truffle_spelling(const Option *option) {
  bool is_opposite = *option->truffle == '!';
  const char *sign = is_opposite ? "\\-" : "+";
  printf("\\fB\\-G:%s%s\\fR", option->value ? "" : sign, option->truffle + is_opposite);
  if (option->value) print_roff("=", option->value, "");
}

static void manual_option(const Option *option) {
  puts(".TP");
  if (option->letter) printf("\\fB\\-%c\\fR, ", option->letter);
  if (option->name) print_roff("\\fB\\-\\-", option->name, "\\fR");
  if (option->name && option->value) print_roff("=", option->value, "");
  if (option->name && option->truffle) fputs(", ", stdout);
  if (option->truffle) manual_truffle_spelling(option);
  print_roff("\n\\&", option->help, "\n");
  if (option->commands) printf("(for %s)\n", option->commands);
}

static void manual_options(void) {
  for (Group group = 0; group < GROUP_COUNT; group++) {
    printf(".SS %s\n", group == GROUP_COMMAND ? "For some commands:" : group_titles[group]);
    FOR_EACH_OPTION (option)
      if (option->group == group) manual_option(option);
  }
}

// The words that can be an option's value, each followed by a space.
static void print_choices(const Option *option) {
  if (strcmp(option->name, "inline") == 0)
    for (const Policy *const *policy = builtin_policies; *policy; policy++)
      printf("%s ", (*policy)->name);
  bool is_histogram = strcmp(option->name, "histogram") == 0;
  Words words = words_split(is_histogram ? CHOICES_OF(HISTOGRAMS) : option->value, "|");
  FOR_EACH (word, words)
    if (!strpbrk(*word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")) printf("%s ", *word);
}

static bool takes_path(const Option *option) {
  return option->is_output || strcmp(option->value, "FILE") == 0 ||
         strcmp(option->value, "DIR") == 0 || strcmp(option->name, "inline") == 0;
}

static void command_names(void) {
  FOR_EACH_COMMAND(command)
  if (*command->name) printf("    %s\n", command->name);
}

static void bash_options(void) {
  FOR_EACH_COMMAND(command) {
    printf("    '%s') options='", command->name);
    FOR_EACH_OPTION (option)
      if (option->name && command_takes(command, option))
        printf("--%s%s ", option->name, option->value ? "=" : "");
    puts("' ;;");
  }
}

static void bash_values(void) {
  FOR_EACH_OPTION (option) {
    if (!option->name || !option->value) continue;
    Words commands = words_split(option->commands ? option->commands : "*", "|");
    FOR_EACH (command, commands) {
      const char *pattern = strcmp(*command, "run") == 0 ? "" : *command;
      printf("    %s:--%s) files=%d words='", pattern, option->name, takes_path(option));
      print_choices(option);
      puts("' ;;");
    }
  }
}

static void print_zsh_help(const char *help) {
  for (; *help; help++)
    if (*help == '\'')
      fputs("'\\''", stdout);
    else
      print_escaped((char[]){*help, '\0'}, "[]:", "\\");
}

static void zsh_commands(void) {
  FOR_EACH_COMMAND(command) {
    if (!*command->name) continue;
    printf("  '%s:", command->name);
    print_zsh_help(command->help);
    puts("'");
  }
}

// What follows an option's name in a specification for _arguments.
static void zsh_specification(const Option *option) {
  putchar('[');
  print_zsh_help(option->help);
  putchar(']');
  if (option->value) {
    putchar(':');
    print_zsh_help(option->value);
    printf(":{_trifle_value %d ", takes_path(option));
    print_choices(option);
    putchar('}');
  }
  puts("'");
}

static void zsh_options(void) {
  FOR_EACH_COMMAND(command) {
    printf("  '%s') options=(\n", command->name);
    FOR_EACH_OPTION (option) {
      if (!option->name || !command_takes(command, option)) continue;
      printf("    '*--%s%s", option->name, option->value ? "=" : "");
      zsh_specification(option);
      if (!option->letter) continue;
      printf("    '-%c", option->letter);
      zsh_specification(option);
    }
    puts("  ) ;;");
  }
}

static const struct {
  const char *line;
  void (*print)(void);
} parts[] = {
    {"@MANUAL_TITLE@\n", manual_title},     {"@MANUAL_COMMANDS@\n", manual_commands},
    {"@MANUAL_OPTIONS@\n", manual_options}, {"@COMMAND_NAMES@\n", command_names},
    {"@BASH_OPTIONS@\n", bash_options},     {"@BASH_VALUES@\n", bash_values},
    {"@ZSH_COMMANDS@\n", zsh_commands},     {"@ZSH_OPTIONS@\n", zsh_options},
};

static void expand_line(const char *line) {
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    if (strcmp(line, parts[i].line) == 0) return parts[i].print();
  fputs(line, stdout);
}

int main(void) {
  char line[BUFSIZ];
  while (fgets(line, sizeof line, stdin))
    expand_line(line);
  return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
