// Options that differ from the command's own: by a --variant, by a value of a sweep, or because a
// command needs another back end.
#include "cli/options/parse.h"

#include <ctype.h>
#include <stdlib.h>

bool shapes_engine(const Option *option) {
  Group group = option->group;
  return (group == GROUP_INLINING || group == GROUP_ENGINE || group == GROUP_SIMULATOR) &&
         !option->is_output && option->field != offsetof(Options, sim_summary);
}

// At spaces, but not within quotes or after a backslash. Nothing is expanded.
static void add_words(Words *words, const char *flags) {
  char *word = strdup(flags), *end = word, quote = '\0';
  for (const char *c = flags;; c++) {
    if (!*c && quote) usage_error("a quote is not closed in: %s", flags);
    if (!*c || (!quote && isspace((unsigned char)*c))) {
      if (end > word) words_add(words, strndup(word, (size_t)(end - word)));
      end = word;
      if (!*c) break;
    } else if (quote ? *c == quote : *c == '\'' || *c == '"') {
      quote = quote ? '\0' : *c;
    } else {
      c += *c == '\\' && !quote && c[1];
      *end++ = *c;
    }
  }
  free(word);
}

static Words copy_of(Words words) {
  Words copy = {0};
  FOR_EACH (word, words)
    words_add(&copy, *word);
  return copy;
}

const Options *options_with(const Options *base, const char *flags) {
  size_t size = (size_t)base->setting_count * sizeof(Setting);
  Options *options = memcpy(malloc(sizeof *base), base, sizeof *base);
  options->settings = malloc(size + 1);
  if (size) memcpy(options->settings, base->settings, size);
  options->policies = copy_of(base->policies);
  options->sites = copy_of(base->sites);

  Words words = {0};
  words_add(&words, strdup("trifle"));
  add_words(&words, flags);
  words_add(&words, NULL);
  parse_engine_options(options, words.count - 1, words.items);
  if (options->repeat != base->repeat)
    usage_error("--repeat changes what is measured, so it must be the same for all runs");
  if (options->max_depth > base->max_depth) // The stack has been made by now.
    usage_error("give the command itself the largest --max-depth, and vary it downwards");
  return options;
}

bool is_numeric(const Option *option) {
  return option->read == read_count || option->read == read_size || has_decimals(option);
}

bool has_decimals(const Option *option) {
  return option->read == read_thousandths;
}

double number_in(const Options *options, const Option *option) {
  const uint64_t *number = (const uint64_t *)((const char *)options + option->field);
  return (double)*number / (has_decimals(option) ? 1000 : 1);
}

const char *shell_word(const char *text) {
  if (*text && !strpbrk(text, " \t\n\"'\\$`&|;<>()*?[]{}!#~")) return text;
  char *quoted = allocate_plain(strlen("'\\''") * strlen(text) + sizeof "''");
  char *end = stpcpy(quoted, "'");
  for (; *text; text++)
    end = stpcpy(end, *text == '\'' ? "'\\''" : (char[]){*text, '\0'});
  stpcpy(end, "'");
  return quoted;
}
