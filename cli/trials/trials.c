// A child writes its output, its errors and its measures to three files in memory, which the
// parent reads once the child has ended.
#include "cli/trials/trials.h"

#include "cli/interrupt.h"
#include "cli/output/data.h"
#include "cli/trials/meter.h"
#include "profile/inlining.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_SIGNALLED = 128, PROGRESS_WIDTH = 30, SLEEP_NANOSECONDS = 100000000 };

typedef struct Child {
  Run run;
  Trial *trial;
  pid_t pid; // 0 if this slot is free.
  FILE *output, *errors, *measures;
} Child;

static void prepare(const Run *run, Profile *profile) {
  const Child *child = (const Child *)run;
  meter_install(profile, child->trial, child->measures);
}

static FILE *memory_file(void) {
  return fdopen(memfd_create("trial", MFD_CLOEXEC), "w+");
}

static Source *close_memory_file(FILE *file) {
  struct stat status = {0};
  fstat(fileno(file), &status);
  char *text = allocate_plain((size_t)status.st_size + 1);
  ssize_t size = pread(fileno(file), text, (size_t)status.st_size, 0);
  fclose(file);
  return source_new("", text, size > 0 ? (size_t)size : 0);
}

static void start(Runner *runner, Child *child, Trial *trial) {
  // A mistake in the cost model is the user's, and is reported once.
  if (trial->options->jit == JIT_SIM) costs_from_options(trial->options);
  *child = (Child){.trial = trial};
  FILE *input = open_input(runner->input);
  child->output = memory_file();
  child->errors = memory_file();
  child->measures = memory_file();
  child->run = (Run){trial->options, trial->source,   input,  child->output,
                     child->errors,  trial->inlining, prepare};
  if (input && child->output && child->errors && child->measures)
    child->pid = run_in_child(&child->run);
  if (child->pid <= 0) {
    complain("cannot start a run: %s", strerror(errno));
    child->pid = 0;
    runner->status = STATUS_FAILED;
  }
  if (input) fclose(input);
}

static void collect(Runner *runner, Child *child, int wait_status) {
  Trial *trial = child->trial;
  child->pid = 0;
  trial->status = WEXITSTATUS(wait_status);
  trial->output = close_memory_file(child->output);
  trial->errors = close_memory_file(child->errors);
  trial->measures = json_loads(close_memory_file(child->measures)->text, 0, NULL);
  if (trial->measures || runner->status) return;
  complain("%s failed under --inline=%s%s", trial->source->path, inlining_text(trial->inlining),
           WIFSIGNALED(wait_status) ? format_text(": %s", strsignal(WTERMSIG(wait_status))) : "");
  fputs(trial->errors->text, stderr);
  runner->status = STATUS_FAILED;
}

static void show_progress(int done, int count) {
  if (!isatty(STDERR_FILENO)) return;
  char bar[PROGRESS_WIDTH + 1] = "";
  memset(bar, '=', (size_t)((int64_t)PROGRESS_WIDTH * done / count));
  fprintf(stderr, "[%-*s] run %d of %d; Ctrl-C stops early", PROGRESS_WIDTH, bar, done + 1, count);
}

static void hide_progress(void) {
  if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
}

int parallelism_for(const Options *options) {
  cpu_set_t cores;
  if (options->jit != JIT_SIM || sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return CPU_COUNT(&cores);
}

// Like wait(), but after an interrupt it may return 0. One that comes just before the sleep is seen
// when that times out.
static pid_t wait_for_child(int *wait_status) {
  sigset_t child_ended, before;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_ended, &before);
  pid_t pid;
  while ((pid = waitpid(-1, wait_status, WNOHANG)) == 0) {
    sigtimedwait(&child_ended, NULL, &(struct timespec){.tv_nsec = SLEEP_NANOSECONDS});
    if (interrupting_signal()) break;
  }
  sigprocmask(SIG_SETMASK, &before, NULL);
  return pid;
}

static void stop_if_interrupted(Runner *runner) {
  if (interrupting_signal()) runner->status = STATUS_SIGNALLED + interrupting_signal();
}

void run_trials(Runner *runner, Trial *trials, int count) {
  for (int i = 0; i < count && !runner->input; i++)
    runner->input = read_input_for(trials[i].source); // While Ctrl-C still ends the wait for it.
  catch_interrupts(NULL);
  Child *children = NEW_ARRAY(Child, runner->parallelism), *end = children + runner->parallelism;
  for (int started = 0, done = 0;;) {
    stop_if_interrupted(runner);
    bool is_any_running = false;
    for (Child *child = children; child < end; child++) {
      if (!child->pid && !runner->status && started < count)
        start(runner, child, &trials[started++]);
      if (child->pid && runner->status) kill(child->pid, STOP_SIGNAL);
      is_any_running |= child->pid != 0;
    }
    if (!is_any_running) return;
    show_progress(done, count);
    int wait_status;
    pid_t pid = wait_for_child(&wait_status);
    hide_progress();
    stop_if_interrupted(runner);
    for (Child *child = children; child < end; child++)
      if (pid > 0 && child->pid == pid) collect(runner, child, wait_status);
    done += pid > 0;
  }
}

void refuse_listeners(const Options *options) {
  if (options->log_path || wants_log(options))
    usage_error("logs, traces and tables are for one run, and 'trifle %s' makes many",
                options->command->name);
}

Samples measures_of(const Trial *trials, int count, int stride, const char *key) {
  Samples samples = {0};
  for (int i = 0; i < count; i++, trials += stride)
    if (trials->measures) LIST_ADD(samples, number_at(trials->measures, key));
  return in_rising_order(samples);
}
