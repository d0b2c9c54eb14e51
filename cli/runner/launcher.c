#include "cli/runner/launcher.h"

#include "cli/commands.h"
#include "cli/inlining.h"
#include "cli/output/data.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

// A login script or the launcher itself may print anything around the reply.
#define REPLY_MARK "trifle-reply "

// JSON holds only UTF-8, so bytes go as hexadecimal digits.
static json_t *bytes_json(const Source *source) {
  size_t size = source ? source->size : 0;
  char *digits = allocate_plain(2 * size + 1);
  for (size_t i = 0; i < size; i++)
    snprintf(digits + 2 * i, 3, "%02x", (unsigned char)source->text[i]);
  return json_stringn(digits, 2 * size);
}

static Source *bytes_at(const json_t *object, const char *key, const char *path) {
  const char *digits = text_at(object, key);
  size_t size = strlen(digits) / 2;
  char *bytes = allocate_plain(size + 1);
  for (size_t i = 0; i < size; i++)
    bytes[i] = (char)strtol((char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, 16);
  return source_new(path, bytes, size);
}

static json_t *override_json(const Override *override) {
  return json_pack("{sb so ss* ss* si si}", "inlines", override->ruling.inlines, "decider",
                   json_text(override->ruling.decider), "caller", override->caller, "callee",
                   override->callee, "line", override->position.line, "column",
                   override->position.column);
}

static const Override *read_override(const json_t *json) {
  Override *override = NEW(Override);
  *override = (Override){{is_true_at(json, "inlines"), text_at(json, "decider")},
                         json_string_value(json_object_get(json, "caller")),
                         json_string_value(json_object_get(json, "callee")),
                         {int_at(json, "line"), int_at(json, "column")}};
  return override;
}

static json_t *request_for(const Job *job, const Source *input) {
  json_t *overrides = json_array();
  FOR_EACH (override, job->inlining->overrides)
    json_array_append_new(overrides, override_json(*override));
  return json_pack("{ss so so so sb sb}", "trifle", TRIFLE_VERSION, "program",
                   bytes_json(job->source), "input", bytes_json(input), "overrides", overrides,
                   "counts", job->is_counted, "records_properties",
                   job->inlining->records_properties);
}

static bool reads_files(const Job *job) {
  bool is_builtin = false;
  for (const Policy *const *policy = builtin_policies; *policy; policy++)
    is_builtin |= *policy == job->inlining->policy;
  return !is_builtin || job->options->decisions || job->options->costs_path;
}

// The job's own Inlining stands for --inline and the overrides.
static bool is_passed_on(const Option *option) {
  return shapes_engine(option) && option->field != offsetof(Options, policies) &&
         option->field != offsetof(Options, sites);
}

static void write_options(FILE *script, const Options *options) {
  for (int i = 0; i < options->setting_count; i++) {
    const Setting *setting = &options->settings[i];
    const Option *option = setting->option;
    if (!is_passed_on(option)) continue;
    if (option->value)
      fprintf(script, " --%s=%s", option->name, shell_word(setting->text));
    else if (*((const bool *)options + option->field)) // A later -G: may have turned it off.
      fprintf(script, " --%s", option->name);
  }
}

static bool write_script(FILE *script, const Job *job, const Source *input) {
  char self[PATH_MAX], folder[PATH_MAX];
  if (!realpath("/proc/self/exe", self)) return false;
  if (reads_files(job)) {
    if (!getcwd(folder, sizeof folder)) return false;
    fprintf(script, "cd %s || exit\n", shell_word(folder));
  }
  fprintf(script, "exec %s job", shell_word(self));
  write_options(script, job->options);
  fprintf(script, " --inline=%s -- %s", shell_word(inlining_text(job->inlining)),
          shell_word(job->source->path));
  FOR_EACH (word, job->options->words)
    fprintf(script, " %s", shell_word(*word));
  fputs(" <<'END'\n", script);
  json_t *request = request_for(job, input);
  json_dumpf(request, script, JSON_COMPACT | JSON_ENSURE_ASCII);
  json_decref(request);
  fputs("\nEND\n", script);
  return fflush(script) == 0 && fseek(script, 0, SEEK_SET) == 0;
}

pid_t launch(const Job *job, const Source *input, FILE *script, FILE *output, FILE *errors) {
  if (!write_script(script, job, input)) return -1;
  const char *command = format_text("%s sh", job->options->launcher);
  fflush(NULL);
  pid_t child = fork();
  if (child != 0) return child;
  setsid(); // So that all of it can be stopped, and a prompt for a password fails at once.
  signal(SIGTERM, SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(fileno(script), STDIN_FILENO);
  dup2(fileno(output), STDOUT_FILENO);
  dup2(fileno(errors), STDERR_FILENO);
  execl("/bin/sh", "sh", "-c", command, NULL);
  perror("/bin/sh");
  _exit(STATUS_FAILED);
}

bool read_reply(Job *job, const Source *printed) {
  const char *mark = memmem(printed->text, printed->size, REPLY_MARK, strlen(REPLY_MARK));
  json_t *reply = mark ? json_loads(mark + strlen(REPLY_MARK), JSON_DISABLE_EOF_CHECK, NULL) : NULL;
  if (!reply) return false;
  job->status = int_at(reply, "status");
  job->signal = int_at(reply, "signal");
  job->output = bytes_at(reply, "output", "");
  job->errors = bytes_at(reply, "errors", "");
  job->measures = json_incref(json_object_get(reply, "measures"));
  json_decref(reply);
  return true;
}

int command_job(const Options *options) {
  json_t *request = isatty(STDIN_FILENO) ? NULL : json_loadf(stdin, 0, NULL);
  if (!request) usage_error("'trifle job' is only for --launcher, which sends it a request");
  if (strcmp(text_at(request, "trifle"), TRIFLE_VERSION) != 0)
    usage_error("this is version " TRIFLE_VERSION ", and the study's is %s",
                text_at(request, "trifle"));
  Inlining *inlining = inlining_from_options(options);
  inlining->records_properties = is_true_at(request, "records_properties");
  FOR_EACH_JSON (override, json_object_get(request, "overrides"))
    LIST_ADD(inlining->overrides, read_override(override));
  Job job = {options, bytes_at(request, "program", options->operands.items[0]), inlining,
             .is_counted = is_true_at(request, "counts")};
  Runner runner = {.parallelism = 1, .input = bytes_at(request, "input", ""), .is_launched = true};
  run_jobs(&runner, &job, 1);
  if (!job.measures && !job.has_failed) return STATUS_FAILED;
  fputs("\n" REPLY_MARK, stdout);
  json_dumpf(json_pack("{si si so so so*}", "status", job.status, "signal", job.signal, "output",
                       bytes_json(job.output), "errors", bytes_json(job.errors), "measures",
                       job.measures),
             stdout, JSON_COMPACT | JSON_ENSURE_ASCII);
  putchar('\n');
  return 0;
}
