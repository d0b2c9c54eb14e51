// Reads the command line, and runs its command on the guest stack.
#include "cli/interrupt.h"
#include "cli/output/files.h"
#include "cli/run.h"

#include <fcntl.h>
#include <unistd.h>

// Else the next file or socket to be opened would get the program's output. Each is opened the
// wrong way round, so that using it still fails.
static void occupy_closed_streams(void) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static int run_command(void *context) {
  const Options *options = context;
  check_output_files(options);
  return options->command->run(options);
}

int main(int argc, char **argv) {
  occupy_closed_streams();
  // Where it is inherited as ignored, children vanish before anyone can learn how they ended.
  signal(SIGCHLD, SIG_DFL);
  signal(SIGXFSZ, SIG_IGN); // A file that grows past its limit is an error, as on a full disk.
  Options options = options_parse(argc, argv);
  int status = finish_output(with_guest_stack((int)options.max_depth, run_command, &options));
  die_if_interrupted();
  return status;
}
