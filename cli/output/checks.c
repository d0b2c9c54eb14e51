// What no output may do: replace an input, a program or another output. See files.h.
#include "cli/output/destination.h"
#include "cli/output/files.h"
#include "jit/gcc/library.h"

#include <errno.h>
#include <unistd.h>

// A terminal can be read and written at once. A file or a pipe cannot.
static bool is_read_as(const Destination *output, const char *input) {
  struct stat status;
  int failure = strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(input, &status);
  return !failure && output->exists && (S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode)) &&
         is_same_file(&output->status, &status);
}

bool updates_decisions(const Options *options) {
  Destination saved = find_destination(options->save_decisions);
  return options->decisions && !saved.is_stream && is_read_as(&saved, options->decisions);
}

static Words inputs_of(const Options *options, bool with_decisions) {
  Words inputs = {0};
  FOR_EACH (operand, options->operands)
    words_add(&inputs, *operand);
  FOR_EACH (policy, options->policies) {
    const char *settings = strrchr(*policy, ':');
    words_add(&inputs, *policy);
    if (settings) words_add(&inputs, strndup(*policy, (size_t)(settings - *policy)));
  }
  if (options->costs_path) words_add(&inputs, strdup(options->costs_path));
  if (options->decisions && with_decisions) words_add(&inputs, strdup(options->decisions));
  if (with_decisions || strcmp(options->decisions, "-") != 0) words_add(&inputs, strdup("-"));
  return inputs;
}

static bool is_named_as_program(const char *path) {
  const char *extension = strrchr(path, '.');
  return extension && strcasecmp(extension, ".sl") == 0;
}

// The file that the option names, or NULL.
static const char *output_name(const Options *options, const Option *option) {
  if (!option->is_output || !command_takes(options->command, option)) return NULL;
  return *(const char *const *)((const char *)options + option->field);
}

static void check_output(const Options *options, const Option *option, const char *name) {
  Destination output = find_destination(name);
  bool is_update = name == options->save_decisions && updates_decisions(options);
  Words inputs = inputs_of(options, !is_update);
  FOR_EACH (flags, options->variants) {
    Words more = inputs_of(options_with(options, *flags), true);
    FOR_EACH (input, more)
      words_add(&inputs, *input);
  }
  FOR_EACH (input, inputs)
    if (is_read_as(&output, *input))
      usage_error("--%s would overwrite %s", option->name,
                  strcmp(*input, "-") == 0 ? format_text("'%s', which is standard input", name)
                                           : format_text("'%s'", *input));
  // `-o *.sl` names a program that is not among the inputs.
  if (output.exists && !output.is_stream &&
      (is_named_as_program(name) || is_named_as_program(output.path)))
    usage_error("--%s would overwrite the program '%s'", option->name, name);
  if (output.error)
    usage_error("cannot write '%s': %s", name,
                output.error == EISDIR ? "it is a folder" : strerror(output.error));
}

static bool would_lose_one(const char *name, const char *other_name) {
  Destination one = find_destination(name), other = find_destination(other_name);
  if (one.is_stream && other.is_stream) return false;
  return one.exists && other.exists ? is_same_file(&one.status, &other.status)
                                    : strcmp(one.path, other.path) == 0;
}

const char *code_folder(const Options *options) {
  if (!options->keep_code || options->jit == JIT_SIM || options->jit == JIT_OFF) return NULL;
  const char *error, *folder = library_folder(options->keep_code, &error);
  if (!folder) usage_error("--keep-code: %s", error);
  return folder;
}

void check_output_files(const Options *options) {
  code_folder(options); // The others may be inside it.
  FOR_EACH_OPTION (option) {
    const char *name = output_name(options, option);
    if (!name) continue;
    check_output(options, option, name);
    for (const Option *other = option_table; other < option; other++)
      if (output_name(options, other) && would_lose_one(name, output_name(options, other)))
        usage_error("--%s and --%s both name '%s'", other->name, option->name, name);
  }
}
