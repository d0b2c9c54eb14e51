// Prints --help from the tables, one group of options at a time.
#include "cli/options/parse.h"
#include "cli/run.h"

#include <stdlib.h>

enum { USAGE_WIDTH = 40 };

static void print_group(const Command *command, Group group) {
  struct argp_option *rows = argp_options(command, group);
  if (rows->name) {
    printf("\n%s\n", group_titles[group]);
    argp_help(&(struct argp){.options = rows}, stdout, ARGP_HELP_LONG, NULL);
  }
  free(rows);
}

static void print_usage(const Command *command) {
  int width =
      printf("  trifle %s%s%s", command->name, *command->name ? " " : "", command->operands);
  printf("%*s %s\n", USAGE_WIDTH - width, "", command->help);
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
         "  --inline=POLICY       " POLICY_CHOICES "or NAME.sl\n"
         "  --jit=quick           leave out GCC, the top tier, so that every trace repeats");
  }
  puts("\nOptions go before or after FILE; all that follows -- is for the program.");
  for (Group group = 0; group < GROUP_COUNT; group++)
    print_group(command, group);
  puts("\nTruffle's spellings work too, as -G:+Name, -G:-Name and -G:Name=VALUE.");
  exit(finish_output(EXIT_SUCCESS));
}
