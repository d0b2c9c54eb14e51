// The quick back end writes bytes and no assembly, so objdump reads them back. It comes with the
// assembler that GCC needs, and reads GCC's libraries too.
#include "jit/listing.h"

#include "jit/code.h"

#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __aarch64__
#define MACHINE "--architecture=aarch64"
#define AFTER_OPERANDS "</" // A symbol, or a comment.
#else
#define MACHINE "--architecture=i386:x86-64"
#define AFTER_OPERANDS "<#"
#endif
#define OBJDUMP(...) \
  ((const char *[]){"objdump", "--no-show-raw-insn", __VA_ARGS__, "/dev/stdin", NULL})

// Returns an errno, or 0. Both files are in memory.
static int run_objdump(const char **arguments, int input, int output) {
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
static char *read_listing(int file) {
  static const char label_end[] = ">:\n";
  size_t size = (size_t)lseek(file, 0, SEEK_END);
  char *text = allocate_plain(size + 1);
  text[pread(file, text, size, 0) == (ssize_t)size ? size : 0] = '\0';
  const char *start = strstr(text, label_end);
  return format_text("%s", start ? start + strlen(label_end) : text);
}

static char *disassemble(Bytes bytes, const char **arguments) {
  int input = memfd_create("trifle-code", MFD_CLOEXEC);
  int output = memfd_create("trifle-listing", MFD_CLOEXEC);
  bool is_ready = input >= 0 && output >= 0 && write(input, bytes.start, bytes.size) >= 0;
  int error = is_ready ? run_objdump(arguments, input, output) : errno;
  char *text =
      error ? format_text("cannot run objdump: %s\n", strerror(error)) : read_listing(output);
  close(input);
  close(output);
  return text;
}

static char *disassemble_quick_code(Bytes code) {
  return disassemble(code, OBJDUMP("--disassemble-all", "--target=binary", MACHINE));
}

const char *list_instructions(QuickCode code) {
  return disassemble_quick_code((Bytes){code.entry, code.size});
}

Bytes keep_bytes(const void *start, size_t size) {
  void *copy = malloc(size);
  return copy ? (Bytes){memcpy(copy, start, size), size} : (Bytes){0};
}

void keep_quick_code(Listing *listing, QuickCode code) {
  listing->quick = keep_bytes(code.entry, code.size);
  Bytes marks = keep_bytes(listing->marks.items, (size_t)listing->marks.count * sizeof(CodeMark));
  listing->marks =
      (CodeMarks){.items = (CodeMark *)marks.start, .count = (int)(marks.size / sizeof(CodeMark))};
}

// Reads a line such as "  1f:\tjne    40 <fib_1+0x40>", and leaves out what follows the operands.
// NULL for any other line.
static const char *read_instruction(const char *line, long *address) {
  char *end;
  *address = strtol(line, &end, 16);
  if (end == line || strncmp(end, ":\t", 2) != 0) return NULL;
  int length = (int)strcspn(end + 2, AFTER_OPERANDS);
  while (length > 0 && isblank((unsigned char)end[2 + length - 1]))
    length--;
  return format_text("%lx %.*s", *address, length, end + 2);
}

// An instruction's Ref comes from the marks, or from a line such as "/path:12" before it. The path
// says nothing, since some versions of objdump get it wrong.
static MachineRows read_rows(char *text, CodeMarks marks) {
  MachineRows code = {0};
  Ref ref = NONE;
  int next_mark = 0;
  for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
    long address;
    const char *instruction = read_instruction(line, &address), *colon = strrchr(line, ':');
    if (*line == '/' && colon) ref = (Ref)strtol(colon + 1, NULL, 10);
    if (!instruction) continue;
    while (next_mark < marks.count && marks.items[next_mark].offset <= address)
      ref = marks.items[next_mark++].ref;
    LIST_ADD(code.rows, (MachineRow){instruction, ref});
  }
  if (!code.rows.count) code.error = text;
  return code;
}

MachineRows list_machine_code(const Compilation *compilation, Tier tier) {
  const Listing *listing = compilation->details.listing;
  if (tier == TIER_QUICK && listing->quick.size)
    return read_rows(disassemble_quick_code(listing->quick), listing->marks);
  if (tier != TIER_GCC || !listing->library.size) return (MachineRows){0};
  const char *function = format_text("--disassemble=%s", code_name(compilation));
  const char **arguments =
      listing->has_refs_as_lines ? OBJDUMP(function, "--line-numbers") : OBJDUMP(function);
  return read_rows(disassemble(listing->library, arguments), (CodeMarks){0});
}
