// A child writes its output, its errors and its measures to three files in memory, which the
// parent reads once the child has ended. A launcher gets its script in the third.
#include "cli/runner/jobs.h"

#include "cli/interrupt.h"
#include "cli/output/data.h"
#include "cli/runner/launcher.h"
#include "cli/runner/meter.h"
#include "profile/inlining_options.h"
#include "profile/log/terminal.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_SIGNALLED = 128, PROGRESS_WIDTH = 30, SLEEP_NANOSECONDS = 100000000 };
// If this many are lost before any comes back, and one for each of --jobs, the launcher does not
// work.
enum { HOPELESS_LOSSES = 4 };

typedef struct Child {
  Run run;
  Job *job;
  pid_t pid; // 0 if this slot is free.
  FILE *output, *errors, *measures;
} Child;

const Job *job_copy(const Job *job) {
  return memcpy(NEW(Job), job, sizeof *job);
}

static void prepare(const Run *run, Profile *profile) {
  const Child *child = (const Child *)run;
  meter_install(profile, child->job, child->measures);
}

static FILE *memory_file(void) {
  return fdopen(memfd_create("job", MFD_CLOEXEC), "w+");
}

static Source *close_memory_file(FILE *file) {
  struct stat status = {0};
  fstat(fileno(file), &status);
  char *text = allocate_plain((size_t)status.st_size + 1);
  ssize_t size = pread(fileno(file), text, (size_t)status.st_size, 0);
  fclose(file);
  return source_new("", text, size > 0 ? (size_t)size : 0);
}

static bool is_for_launcher(const Job *job) {
  return job->options->launcher && !job->is_local;
}

static void start(Runner *runner, Child *child, Job *job) {
  // A mistake in the cost model is the user's, and is reported once.
  if (job->options->jit == JIT_SIM) costs_from_options(job->options);
  *child = (Child){.job = job};
  FILE *input = open_input(runner->input);
  child->output = memory_file();
  child->errors = memory_file();
  child->measures = memory_file();
  child->run =
      (Run){job->options, job->source, input, child->output, child->errors, job->inlining, prepare};
  if (input && child->output && child->errors && child->measures)
    child->pid = is_for_launcher(job)
                     ? launch(job, runner->input, child->measures, child->output, child->errors)
                     : run_in_child(&child->run);
  if (child->pid <= 0) {
    complain("cannot start a run: %s", strerror(errno));
    child->pid = 0;
    runner->status = STATUS_FAILED;
  }
  if (input) fclose(input);
}

static void stop(const Child *child) {
  if (is_for_launcher(child->job))
    kill(-child->pid, SIGTERM);
  else
    kill(child->pid, STOP_SIGNAL);
}

static const char *flags_of(const Job *job) {
  return job->flags ? job->flags : format_text("--inline=%s", inlining_text(job->inlining));
}

static const char *why_launcher_ended(int wait_status, Source *errors) {
  const char *ending =
      WIFSIGNALED(wait_status)
          ? format_text("the launcher was stopped (%s)", strsignal(WTERMSIG(wait_status)))
          : format_text("the launcher ended with status %d and no reply", WEXITSTATUS(wait_status));
  for (int line = source_line_count(errors); line > 0; line--)
    if (*source_line(errors, line)) return format_text("%s: %s", ending, source_line(errors, line));
  return ending;
}

static void read_files(Child *child, int wait_status) {
  Job *job = child->job;
  Source *output = close_memory_file(child->output), *errors = close_memory_file(child->errors);
  const Source *measures = close_memory_file(child->measures);
  if (is_for_launcher(job)) {
    if (!read_reply(job, output)) job->loss = why_launcher_ended(wait_status, errors);
    return;
  }
  job->status = WEXITSTATUS(wait_status);
  job->signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
  job->output = output;
  job->errors = errors;
  job->measures = json_loads(measures->text, 0, NULL);
  if (!job->measures && job->signal == SIGKILL) job->loss = "it was killed";
}

static void collect(Runner *runner, Child *child, int wait_status) {
  Job *job = child->job;
  child->pid = 0;
  read_files(child, wait_status);
  if (job->measures || runner->status) return;
  if (job->loss) {
    complain("lost a run of %s under %s: %s", job->source->path, flags_of(job), job->loss);
    LIST_ADD(runner->lost, job_copy(job));
    return;
  }
  complain("%s failed under %s%s", job->source->path, flags_of(job),
           job->signal ? format_text(": %s", strsignal(job->signal)) : "");
  fputs(job->errors->text, stderr);
  job->has_failed = true;
  runner->status = STATUS_FAILED;
}

static void stop_if_hopeless(Runner *runner, const Job *jobs, int count) {
  int first = MAX(HOPELESS_LOSSES, runner->parallelism), lost = 0;
  while (lost < count && jobs[lost].loss)
    lost++;
  if (runner->status || lost < first || lost == count) return;
  complain("the first %d runs were all lost, so no more are started", first);
  runner->status = STATUS_FAILED;
}

static void show_progress(int done, int count) {
  Terminal terminal = terminal_behind(stderr);
  if (!terminal.is_present) return;
  char bar[PROGRESS_WIDTH + 1] = "";
  memset(bar, '=', (size_t)((int64_t)PROGRESS_WIDTH * done / count));
  char line[2 * DEFAULT_WIDTH];
  snprintf(line, sizeof line, "[%-*s] run %d of %d; Ctrl-C stops early", PROGRESS_WIDTH, bar,
           done + 1, count);
  fprintf(stderr, "%.*s", terminal.width - 1, line);
}

static void hide_progress(void) {
  if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
}

int parallelism_for(const Options *options) {
  if (options->jobs) return (int)options->jobs;
  cpu_set_t cores;
  if (options->jit != JIT_SIM || sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return CPU_COUNT(&cores);
}

static void stop_if_interrupted(Runner *runner) {
  if (interrupting_signal()) runner->status = STATUS_SIGNALLED + interrupting_signal();
  // ssh sends no signal when its connection ends.
  if (runner->is_launched && poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, 0) > 0)
    runner->status = STATUS_FAILED;
}

// Like wait(), but once the runner is to stop it may return 0. An interrupt that comes just before
// the sleep is seen when that times out.
static pid_t wait_for_child(Runner *runner, int *wait_status) {
  sigset_t child_ended, before;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_ended, &before);
  pid_t pid;
  while ((pid = waitpid(-1, wait_status, WNOHANG)) == 0) {
    sigtimedwait(&child_ended, NULL, &(struct timespec){.tv_nsec = SLEEP_NANOSECONDS});
    stop_if_interrupted(runner);
    if (runner->status) break;
  }
  sigprocmask(SIG_SETMASK, &before, NULL);
  return pid;
}

void run_jobs(Runner *runner, Job *jobs, int count) {
  for (int i = 0; i < count && !runner->input; i++)
    runner->input = read_input_for(jobs[i].source); // While Ctrl-C still ends the wait for it.
  catch_interrupts(NULL);
  Child *children = NEW_ARRAY(Child, runner->parallelism), *end = children + runner->parallelism;
  for (int started = 0, done = 0;;) {
    stop_if_interrupted(runner);
    bool is_any_running = false;
    for (Child *child = children; child < end; child++) {
      if (!child->pid && !runner->status && started < count) start(runner, child, &jobs[started++]);
      if (child->pid && runner->status) stop(child);
      is_any_running |= child->pid != 0;
    }
    if (!is_any_running) return;
    show_progress(done, count);
    int wait_status;
    pid_t pid = wait_for_child(runner, &wait_status);
    hide_progress();
    stop_if_interrupted(runner);
    for (Child *child = children; child < end; child++)
      if (pid > 0 && child->pid == pid) collect(runner, child, wait_status);
    stop_if_hopeless(runner, jobs, count);
    done += pid > 0;
  }
}

int runner_status(const Runner *runner) {
  return !runner->status && runner->lost.count ? STATUS_FAILED : runner->status;
}

json_t *lost_runs(const Runner *runner) {
  json_t *runs = json_array();
  FOR_EACH (job, runner->lost)
    json_array_append_new(runs,
                          json_pack("{so so so}", "file", json_text((*job)->source->path), "flags",
                                    json_text(flags_of(*job)), "reason", json_text((*job)->loss)));
  return runs;
}

void refuse_listeners(const Options *options) {
  if (options->log_path || wants_log(options))
    usage_error("logs, traces and tables are for one run, and 'trifle %s' makes many",
                options->command->name);
}

Samples measures_of(const Job *jobs, int count, int stride, const char *key) {
  Samples samples = {0};
  for (int i = 0; i < count; i++, jobs += stride)
    if (jobs->measures) LIST_ADD(samples, number_at(jobs->measures, key));
  return in_rising_order(samples);
}
