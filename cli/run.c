#include "cli/run.h"

#include "cli/commands.h"
#include "cli/inlining.h"
#include "cli/interrupt.h"
#include "cli/output/files.h"
#include "cli/output/screen.h"
#include "cli/recorder.h"
#include "cli/runner/stopwatch.h"
#include "interp/heap/collector.h"
#include "jit/backend.h"

#include <errno.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

Source *read_program(const char *path) {
  const char *error;
  Source *source = source_read(path, &error);
  if (!source) usage_error("%s", error);
  return source;
}

Source *read_input_for(const Source *program) {
  if (!strstr(program->text, "readln")) return NULL;
  if (isatty(STDIN_FILENO)) complain("type the input for every run, then Ctrl-D");
  return read_program("-");
}

FILE *open_input(const Source *input) {
  if (!input || !input->size) return fopen("/dev/null", "re");
  return fmemopen((void *)input->text, input->size, "r");
}

const Costs *costs_from_options(const Options *options) {
  if (!options->costs_path) return default_costs();
  const char *error;
  const Costs *costs = costs_parse(read_program(options->costs_path), &error);
  if (!costs) usage_error("%s", error);
  return costs;
}

static void show_warning(Source *source, uint32_t offset, const char *message) {
  print_hanging(terminal_behind(stderr), "", "  ", format_text("Warning: %s", message));
  show_excerpt(stderr, source, offset);
}

static Engine *make_engine(const Run *run) {
  const Options *options = run->options;
  if (options->max_heap) heap_set_limit(options->max_heap);
  if (options->stress[STRESS_GC]) heap_stress();
  Engine *engine = engine_new((int)options->max_depth);
  if (run->input)
    engine->input = run->input;
  else if (options->repeat > 1)
    engine->input = open_input(engine->kept_input = read_input_for(run->source));
  if (run->output) engine->output = run->output;
  if (run->errors) engine->errors = run->errors;
  if (engine->errors == stderr && isatty(STDERR_FILENO)) engine->warn = show_warning;
  engine->words = options->words.items;
  engine->word_count = options->words.count;
  return engine;
}

static Backend *make_backend(const Options *options, Profile *profile) {
  const char *folder = code_folder(options);
  TopTier *top_tier =
      options->jit == JIT_GCC ? top_tier_new(profile, folder, (int)options->compile_timeout) : NULL;
  return backend_new(profile, top_tier, folder != NULL);
}

static Profile *make_profile(const Run *run, Engine *engine) {
  const Options *options = run->options;
  Tiering tiering = {
      .compile_threshold = options->compile_threshold,
      .osr_threshold = options->osr_threshold,
      .gcc_threshold = options->gcc_threshold,
      .repeat = (int)options->repeat,
      .sync = options->sync,
      .split = !options->no_split,
      .split_limits = options->split_limits,
      .stress_deopt = options->stress[STRESS_DEOPT] && options->jit != JIT_SIM,
      .queue_order = options->queue_order,
      .inlining = run->inlining ? run->inlining : inlining_from_options(options),
  };
  if (!run->inlining) require_sites(tiering.inlining, run->source);
  Profile *profile = profile_new(engine, &tiering);
  switch (options->jit) {
  case JIT_GCC:
  case JIT_QUICK: profile->backend = make_backend(options, profile); break;
  case JIT_SIM:
    profile->backend = simulator_new(profile, costs_from_options(options), options->what_if);
    break;
  case JIT_OFF: break;
  }
  return profile;
}

static bool can_start(Source *source) {
  Targets program = parse_program(source);
  FOR_EACH (target, program)
    if (strcmp(target_name(*target), "main") == 0 && !(*target)->function->is_expression)
      return true;
  return false;
}

// Even a program that is rejected gets headers and empty tables, which are worth no earlier log.
static FILE *open_log(const Run *run) {
  const char *name = run->options->log_path;
  if (!name || !wants_log(run->options)) return stderr;
  bool is_kept = has_earlier_content(name) && !can_start(run->source) &&
                 keep_earlier(name, "the program cannot start");
  return is_kept ? fopen("/dev/null", "we") : open_output(name);
}

// Returns whether all went well.
static bool finish_recording(const Recorder *recorder, const char *name, const Engine *engine) {
  if (has_run_failed(engine)) {
    complain("the run failed, so '%s' was not written", name);
    return true;
  }
  char *text = recorder_text(recorder);
  Saving saving = save_decisions(name, text, recorder->has_decided);
  free(text);
  return saving != SAVING_FAILED;
}

// `error` is an errno, or 0. A closed pipe ends quietly, with the status that a shell would show.
static int status_after_writing(const char *what, int error, int status) {
  if (!error) return status;
  if (error == EPIPE) return 128 + SIGPIPE;
  complain("cannot write %s: %s", what, strerror(error));
  return status ? status : STATUS_FAILED;
}

static int finish_streams(Log *log, int status) {
  log_finish(log);
  int error = close_output(log->stream);
  if (error) log->error = error;
  // The engine has reported any failure that it met itself.
  FILE *output = log->profile->engine->output;
  if (!ferror(output) && fflush(output) != 0) log->output_error = errno;
  if (ferror(output)) __fpurge(output);
  clearerr(output);
  status = status_after_writing("the output", log->output_error, status);
  return status_after_writing("the log", log->error, status);
}

// Returns whether any name is not one of the program's functions.
static bool report_unknown_names(Words names, const Engine *engine) {
  Words defined = {0};
  Targets targets = program_targets(engine);
  FOR_EACH (target, targets)
    words_add(&defined, strdup(target_name(*target)));
  bool has_unknown = false;
  FOR_EACH (name, names) {
    if (words_find(defined, *name) >= 0) continue;
    complain("--trace-only: the program has no function '%s'%s", *name,
             did_you_mean(defined, "", *name));
    has_unknown = true;
  }
  return has_unknown;
}

// Refuses a wrong name in --trace-only before the run. Returns true if only the run can tell,
// because the program may define functions as it goes.
static bool check_traced_names(const Run *run) {
  Words names = run->options->trace_only;
  if (!names.count) return false;
  Engine *scratch = engine_new((int)run->options->max_depth);
  bool is_loaded = engine_load(scratch, run->source, NULL);
  bool may_define_more = is_loaded && scratch->inspects_frames;
  if (is_loaded && !may_define_more && report_unknown_names(names, scratch)) exit(STATUS_USAGE);
  engine_free(scratch);
  return may_define_more;
}

bool has_run_failed(const Engine *engine) {
  return engine->error.ending == ENDING_ERROR || engine->error.ending == ENDING_INTERRUPT;
}

int run_program(const Run *run) {
  const Options *options = run->options;
  bool may_define_more = check_traced_names(run);
  Engine *engine = make_engine(run);
  Profile *profile = make_profile(run, engine);
  Recorder *recorder = options->save_decisions && profile->backend ? recorder_new(options) : NULL;
  if (recorder) profile_listen(profile, &recorder->listener);
  FILE *stream = open_log(run);
  catch_interrupts(profile);
  signal(SIGPIPE, SIG_IGN); // A write to a closed pipe fails instead, so that the run can tidy up.
  Log *log = log_new(profile, options->log_format, stream);
  log->explains_silence = true;
  log->on_closed_pipe = stop_for_closed_pipe;
  if (log->error == EPIPE) stop_for_closed_pipe(); // On its header.
  FOR_EACH (name, options->trace_only)
    LIST_ADD(log->only, *name);
  listeners_install(log, options->listening);
  echo_failures(log, options->log_format);
  if (options->sim_summary && options->jit == JIT_SIM) watch_simulation(log);
  if (reports_repeats(options)) stopwatch_install(profile, log);
  if (run->prepare) run->prepare(run, profile);

  int status = engine_run(engine, run->source);
  stop_chasing_interrupts();
  profile_finish(profile);
  const Decisions *followed = profile->tiering.inlining->decisions;
  if (followed && !has_run_failed(engine)) decisions_report_stale(followed, engine, engine->errors);
  if (recorder && !finish_recording(recorder, options->save_decisions, engine) && !status)
    status = STATUS_FAILED;
  if (may_define_more) report_unknown_names(options->trace_only, engine);

  return finish_streams(log, status);
}

pid_t run_in_child(const Run *run) {
  fflush(NULL);
  pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, STOP_SIGNAL); // Or a parent that is killed would leave it running.
  int status = run_program(run);
  fflush(NULL);
  _exit(status);
}

int finish_output(int status) {
  bool has_failed = fflush(stdout) != 0 || ferror(stdout);
  return status_after_writing("the output", has_failed ? errno : 0, status);
}

// A first word that is no file may be a misspelt command.
static void check_not_a_command(const char *path) {
  if (strpbrk(path, "./-") || access(path, F_OK) == 0) return;
  Words names = {0};
  for (const Command *command = command_table + 1; command->name; command++)
    words_add(&names, strdup(command->name));
  const char *hint = did_you_mean(names, "", path);
  usage_error("'%s' is neither a file nor a command%s", path,
              *hint ? hint : "; run a program as 'trifle FILE', or see 'trifle --help'");
}

int command_run(const Options *options) {
  check_not_a_command(options->operands.items[0]);
  Options own = *options;
  own.words = (Words){0};
  for (int i = 1; i < options->operands.count; i++)
    words_add(&own.words, options->operands.items[i]);
  FOR_EACH (word, options->words)
    words_add(&own.words, *word);
  return run_program(&(Run){.options = &own, .source = read_program(options->operands.items[0])});
}
