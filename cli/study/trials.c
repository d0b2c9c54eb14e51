// A child writes its output, its errors and its measures to three files in memory, which the
// parent reads once the child has ended.
#include "cli/study/trials.h"

#include "cli/study/table.h"
#include "profile/inlining.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_SIGNALLED = 128, PROGRESS_WIDTH = 30 };

typedef struct Child {
  Listener listener;
  Trial *trial;
  pid_t pid; // 0 if this slot is free.
  FILE *output, *errors, *measures;

  int64_t queue_time, build_time, compile_time, busy_until;
  int code_size, compilations, deopts;
  json_t *sites;
} Child;

static json_int_t calls_left(const Target *target) {
  return (json_int_t)target->tally.direct + (json_int_t)target->tally.indirect;
}

static void note_sites(json_t *sites, const Call *caller) {
  FOR_EACH (child, caller->children) {
    const Call *call = *child;
    if (!call->target) continue;
    const char *from = target_name(caller->target), *to = target_name(call->target);
    Position at = call_position(call);
    const char *key = format_text("%s %d:%d %s", from, at.line, at.column, to);
    if (!json_object_get(sites, key))
      json_object_set_new(sites, key,
                          json_pack("{ss ss si si so}", "caller", from, "callee", to, "line",
                                    at.line, "column", at.column, "code",
                                    json_text(code_label(caller->target, call->site))));
    if (call->fate != FATE_INLINED)
      json_object_set_new(json_object_get(sites, key), "reason", json_text(call->reason));
    add_to(json_object_get(sites, key), call->fate == FATE_INLINED ? "inlined" : "refused", 1);
    add_to(json_object_get(sites, key), "profiled", (json_int_t)call->count);
    if (call->fate == FATE_INLINED) note_sites(sites, call);
  }
}

static void add_counts(json_t *measures, json_t *sites, const Profile *profile) {
  json_t *totals = json_object(), *site;
  FOR_EACH (target, profile->called) {
    add_to(measures, "calls_left", calls_left(*target));
    add_to(totals, target_name(*target),
           calls_left(*target) + (json_int_t)(*target)->tally.inlined);
  }
  const char *key;
  json_object_foreach(sites, key, site) {
    add_to(site, "calls", json_integer_value(json_object_get(totals, text_at(site, "callee"))));
  }
  json_object_set_new(measures, "sites", sites);
}

static json_t *costs_paid(const Backend *simulator) {
  double counts[COST_COUNT];
  simulator_count_costs(simulator, counts);
  json_t *paid = json_array();
  for (Cost cost = 0; cost < COST_COUNT; cost++)
    json_array_append_new(paid, json_real(counts[cost]));
  return paid;
}

static void write_measures(const Child *child, const Profile *profile, int64_t time) {
  if (has_run_failed(profile->engine)) return;
  json_t *measures = json_pack("{sf sf si si si}", "time_ms", (double)time / 1e6, "compile_ms",
                               (double)child->compile_time / 1e6, "code_bytes", child->code_size,
                               "compilations", child->compilations, "deopts", child->deopts);
  json_object_set_new(measures, "queue_ms", json_real((double)child->queue_time / 1e6));
  json_object_set_new(measures, "build_ms", json_real((double)child->build_time / 1e6));
  if (child->trial->options->jit == JIT_SIM)
    json_object_set_new(measures, "paid", costs_paid(profile->backend));
  if (child->trial->is_counted) add_counts(measures, child->sites, profile);
  json_dumpf(measures, child->measures, JSON_COMPACT);
}

static void measure(Listener *listener, Profile *profile, const Event *event) {
  Child *child = (Child *)listener;
  const Compilation *compilation = event->compilation;
  if (event->kind == EVENT_STARTED && child->trial->is_counted)
    note_sites(child->sites, compilation->plan->root);
  if (event->kind == EVENT_DONE) {
    child->compilations++;
    // The compilations of one batch share their time.
    if (child->busy_until < compilation->started_at) child->busy_until = compilation->started_at;
    child->compile_time += compilation->finished_at - child->busy_until;
    child->busy_until = compilation->finished_at;
    child->queue_time += compilation->started_at - compilation->queued_at;
    child->build_time += compilation->built_at - compilation->started_at;
    child->code_size += compilation->code_size;
  }
  child->deopts += event->kind == EVENT_DEOPT;
  if (event->kind == EVENT_SHUTDOWN) write_measures(child, profile, event->time);
}

static void prepare(const Run *run, Profile *profile) {
  Child *child = (Child *)run->listener;
  child->sites = json_object();
  if (child->trial->is_counted) profile_count_calls(profile);
}

// Standard input is read only for a program that can read it: it may be a pipe that never ends.
static FILE *open_input(Runner *runner, const Source *program) {
  if (!runner->input && strstr(program->text, "readln")) {
    if (isatty(STDIN_FILENO)) complain("type the input for every run, then Ctrl-D");
    runner->input = read_program("-");
  }
  if (!runner->input || !runner->input->size) return fopen("/dev/null", "re");
  return fmemopen((void *)runner->input->text, runner->input->size, "r");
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
  *child = (Child){.listener = {measure}, .trial = trial};
  FILE *input = open_input(runner, trial->source);
  child->output = memory_file();
  child->errors = memory_file();
  child->measures = memory_file();
  if (input && child->output && child->errors && child->measures)
    child->pid = run_in_child(&(Run){trial->options, trial->source, input, child->output,
                                     child->errors, trial->inlining, &child->listener, prepare});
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
  fprintf(stderr, "[%-*s] run %d of %d; Ctrl-C keeps the results so far", PROGRESS_WIDTH, bar,
          done + 1, count);
}

static void hide_progress(void) {
  if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
}

int parallelism_for(const Options *options) {
  cpu_set_t cores;
  if (options->jit != JIT_SIM || sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return CPU_COUNT(&cores);
}

// A signal handler takes no argument of ours.
static volatile sig_atomic_t stop_signal;

static void note_stop(int signal) {
  stop_signal = signal;
}

void run_trials(Runner *runner, Trial *trials, int count) {
  // Without SA_RESTART, so that Ctrl-C ends the wait.
  sigaction(SIGINT, &(struct sigaction){.sa_handler = note_stop}, NULL);
  sigaction(SIGTERM, &(struct sigaction){.sa_handler = note_stop}, NULL);
  Child *children = NEW_ARRAY(Child, runner->parallelism), *end = children + runner->parallelism;
  for (int started = 0, done = 0;;) {
    if (stop_signal) runner->status = STATUS_SIGNALLED + stop_signal;
    bool is_any_running = false;
    for (Child *child = children; child < end; child++) {
      if (!child->pid && !runner->status && started < count)
        start(runner, child, &trials[started++]);
      if (child->pid && runner->status) kill(child->pid, SIGTERM);
      is_any_running |= child->pid != 0;
    }
    if (!is_any_running) return;
    show_progress(done, count);
    int wait_status;
    pid_t pid = wait(&wait_status);
    hide_progress();
    if (stop_signal) runner->status = STATUS_SIGNALLED + stop_signal;
    for (Child *child = children; child < end; child++)
      if (child->pid == pid) collect(runner, child, wait_status);
    done += pid > 0;
  }
}

void refuse_log(const Options *options) {
  if (options->log_path)
    usage_error("--log takes one run's traces, and 'trifle %s' makes many runs",
                options->command->name);
}

static int compare_numbers(const void *a, const void *b) {
  double left = *(const double *)a, right = *(const double *)b;
  return (left > right) - (left < right);
}

Samples in_rising_order(Samples samples) {
  if (samples.count) qsort(samples.items, (size_t)samples.count, sizeof(double), compare_numbers);
  return samples;
}

double median(Samples samples) {
  return (samples.items[(samples.count - 1) / 2] + samples.items[samples.count / 2]) / 2;
}

Samples measures_of(const Trial *trials, int count, int stride, const char *key) {
  Samples samples = {0};
  for (int i = 0; i < count; i++, trials += stride)
    if (trials->measures) LIST_ADD(samples, number_at(trials->measures, key));
  return in_rising_order(samples);
}
