// Reads the command line, and runs its command on the guest stack.
#include "cli/run.h"

static int run_command(void *context) {
  const Options *options = context;
  return options->command->run(options);
}

int main(int argc, char **argv) {
  Options options = options_parse(argc, argv);
  return finish_output(with_guest_stack((int)options.max_depth, run_command, &options));
}
