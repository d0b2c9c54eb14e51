// trifle-worker: the process that runs GCC.
//
// libgccjit leaks, takes a global lock, and calls exit() on an internal error. Here none of that
// can hurt the program, which can also end without waiting for it. The worker reads graphs from
// its socket and answers with a shared library; see protocol.h. It runs in a folder of its own.
#include "jit/gcc/folder.h"
#include "jit/gcc/protocol.h"
#include "jit/worker/lower.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const part_files[PART_COUNT] = {
    [PART_LIBRARY] = "code.so", [PART_C] = "code.c", [PART_ASSEMBLY] = "code.s"};

// On top of -O1, which neither clones functions, nor splits them, nor turns calls into jumps.
// clang-format off
static const char *const gcc_options[] = {
    "-fwrapv", "-fno-strict-aliasing", "-fno-math-errno", "-ffp-contract=off",
    "-fno-semantic-interposition", "-fno-asynchronous-unwind-tables", "-fno-stack-protector",
    // Inlining is the policy's alone, or the traces would lie.
    "-fno-inline",
    // Left to itself, GCC does not collect its garbage before it has 128 MB.
    "--param=ggc-min-heapsize=4096", "--param=ggc-min-expand=30",
    // This would turn selects back into branches.
    "-fno-tree-sink",
    // The part of -O2 that is cheap and pays.
    "-freorder-blocks-algorithm=stc", "-falign-functions=32", "-falign-loops=32", "-fpeephole2",
    "-fcaller-saves", "-fexpensive-optimizations",
    // The graph is optimized already, so these would take a third of the time and gain nothing.
    "-fno-tree-dominator-opts", "-fno-thread-jumps", "-fno-tree-pta", "-fno-tree-loop-optimize",
    "-fno-tree-dse", "-fno-dse", "-fno-tree-sra", "-fno-tree-reassoc", "-fno-tree-slsr",
    "-fno-tree-ccp", "-fno-tree-bit-ccp", "-fno-tree-copy-prop", "-fno-tree-fre",
    "-fno-tree-builtin-call-dce", "-fno-ssa-backprop", "-fno-split-wide-types",
    "-fno-combine-stack-adjustments", "-fno-ipa-pure-const", "-fno-ipa-reference",
    "-fno-ipa-modref", "-fno-ipa-profile",
};
// clang-format on

// The engine kills a worker that it is done with, so the socket closes only if the engine has been
// killed itself. That leaves the folder, and any assembler at work in it, to the worker.
static _Noreturn void outlive_engine(void) {
  char folder[PATH_MAX];
  if (getcwd(folder, sizeof folder)) folder_remove(folder);
  kill(-getpid(), SIGKILL);
  _exit(1);
}

// Runs when the engine dies. GCC may be busy or stuck, and a signal handler cannot safely remove a
// folder. So the worker starts again, finds its socket closed, and cleans up in outlive_engine().
static void start_afresh(int number) {
  (void)number;
  execl("/proc/self/exe", "trifle-worker", NULL);
}

static void *receive(FILE *input, size_t size) {
  void *bytes = malloc(size + 1);
  if (!bytes) abort();
  if (fread(bytes, 1, size, input) != size) outlive_engine();
  return bytes;
}

static void receive_function(FILE *input, gcc_jit_context *context, const char *path) {
  FunctionHeader *header = receive(input, sizeof(FunctionHeader));
  Graph *graph = &header->graph;
  char *name = receive(input, (size_t)header->name_size);
  graph->instructions.items =
      receive(input, (size_t)graph->instructions.count * sizeof(Instruction));
  graph->blocks.items = receive(input, (size_t)graph->blocks.count * sizeof(Block));
  graph->lists.items = receive(input, (size_t)graph->lists.count * sizeof(Ref));
  lower_graph(context, graph, name, path);
  free(graph->instructions.items);
  free(graph->blocks.items);
  free(graph->lists.items);
  free(name);
  free(header);
}

static gcc_jit_context *new_context(const Request *request) {
  gcc_jit_context *context = gcc_jit_context_acquire();
  gcc_jit_context_set_int_option(context, GCC_JIT_INT_OPTION_OPTIMIZATION_LEVEL, 1);
  if (request->wants_only_lines)
    gcc_jit_context_add_command_line_option(context, "-g1");
  else
    gcc_jit_context_set_bool_option(context, GCC_JIT_BOOL_OPTION_DEBUGINFO, request->path_size);
  for (size_t i = 0; i < sizeof gcc_options / sizeof *gcc_options; i++)
    gcc_jit_context_add_command_line_option(context, gcc_options[i]);

#ifdef __x86_64__
  // The library does not know -march=native.
  if (__builtin_cpu_supports("avx")) gcc_jit_context_add_command_line_option(context, "-mavx");
  if (__builtin_cpu_supports("bmi2")) gcc_jit_context_add_command_line_option(context, "-mbmi2");
#endif
  gcc_jit_context_add_driver_option(context, "-nostdlib");
  return context;
}

static void compile(gcc_jit_context *context, const Request *request) {
  if (request->wants_c) gcc_jit_context_dump_to_file(context, part_files[PART_C], false);
  if (request->wants_assembly)
    gcc_jit_context_compile_to_file(context, GCC_JIT_OUTPUT_KIND_ASSEMBLER,
                                    part_files[PART_ASSEMBLY]);
  gcc_jit_context_compile_to_file(context, GCC_JIT_OUTPUT_KIND_DYNAMIC_LIBRARY,
                                  part_files[PART_LIBRARY]);
}

static void send_file(FILE *output, const char *path, int size) {
  FILE *file = fopen(path, "rb");
  if (!file) abort();
  void *bytes = receive(file, (size_t)size);
  fwrite(bytes, 1, (size_t)size, output);
  free(bytes);
  fclose(file);
}

static void reply(FILE *output, const char *error) {
  Reply header = {0};
  struct stat status;
  for (Part part = 0; !error && part < PART_COUNT; part++)
    if (part_files[part] && stat(part_files[part], &status) == 0)
      header.sizes[part] = (int32_t)status.st_size;
  if (!error && !header.sizes[PART_LIBRARY]) error = "GCC wrote no library";
  if (error) header = (Reply){{[PART_ERROR] = (int32_t)strlen(error)}};
  fwrite(&header, sizeof header, 1, output);
  if (error) fputs(error, output);
  for (Part part = 0; part < PART_COUNT; part++) {
    if (!part_files[part]) continue;
    if (header.sizes[part]) send_file(output, part_files[part], header.sizes[part]);
    unlink(part_files[part]);
  }
  fflush(output);
}

int main(void) {
  char folder[PATH_MAX];
  if (!getcwd(folder, sizeof folder) || !folder_is_named(folder)) {
    fputs("trifle-worker compiles code for trifle, which starts it when needed.\n", stderr);
    return 2;
  }
  FILE *input = fdopen(WORKER_SOCKET, "rb"), *output = fdopen(WORKER_SOCKET, "wb");
  if (!input || !output) outlive_engine();
  fcntl(WORKER_SOCKET, F_SETFD, FD_CLOEXEC);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGUSR1, start_afresh);
  prctl(PR_SET_PDEATHSIG, SIGUSR1);
  fwrite(&(int32_t){PROTOCOL_VERSION}, sizeof(int32_t), 1, output);
  fflush(output);
  folder_remove_abandoned("..");
  for (Request request; fread(&request, sizeof request, 1, input) == 1;) {
    char *path = receive(input, (size_t)request.path_size);
    gcc_jit_context *context = new_context(&request);
    for (int i = 0; i < request.function_count; i++)
      receive_function(input, context, request.path_size ? path : NULL);
    compile(context, &request);
    reply(output, gcc_jit_context_get_first_error(context));
    gcc_jit_context_release(context);
    free(path);
  }
  outlive_engine();
}
