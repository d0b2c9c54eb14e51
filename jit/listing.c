// The quick back end writes bytes and no assembly, so objdump reads them back. It comes with the
// assembler that GCC needs.
#include "jit/listing.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __aarch64__
#define MACHINE "--architecture=aarch64"
#else
#define MACHINE "--architecture=i386:x86-64"
#endif

// Returns an errno, or 0. Both files are in memory.
static int run_objdump(int input, int output) {
  const char *arguments[] = {"objdump", "--disassemble-all",  "--target=binary",
                             MACHINE,   "--no-show-raw-insn", "/dev/stdin",
                             NULL};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  pid_t pid;
  int error = posix_spawnp(&pid, arguments[0], &actions, NULL, (char **)arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  while (!error && waitpid(pid, NULL, 0) < 0 && errno == EINTR) {
  }
  return error;
}

// What comes before the one label is about the file. If there is no label, the text is a complaint.
static const char *read_listing(int file) {
  static const char label[] = "<.data>:\n";
  size_t size = (size_t)lseek(file, 0, SEEK_END);
  char *text = allocate_plain(size + 1);
  text[pread(file, text, size, 0) == (ssize_t)size ? size : 0] = '\0';
  const char *start = strstr(text, label);
  return format_text("%s", start ? start + strlen(label) : text);
}

const char *list_instructions(QuickCode code) {
  int input = memfd_create("trifle-code", MFD_CLOEXEC);
  int output = memfd_create("trifle-listing", MFD_CLOEXEC);
  bool is_ready = input >= 0 && output >= 0 && write(input, code.entry, code.size) >= 0;
  int error = is_ready ? run_objdump(input, output) : errno;
  const char *text =
      error ? format_text("cannot run objdump: %s\n", strerror(error)) : read_listing(output);
  close(input);
  close(output);
  return text;
}
