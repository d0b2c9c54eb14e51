// Lists of words in malloc memory, and what to say to the user about a wrong one.
#include "cli/options/options.h"

#include "interp/suggest.h"

#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

void words_add(Words *words, char *word) {
  words->items = reallocarray(words->items, (size_t)words->count + 1, sizeof word);
  words->items[words->count++] = word;
}

Words words_split(const char *text, const char *separators) {
  Words words = {0};
  for (char *rest = strdup(text); rest;)
    words_add(&words, strsep(&rest, separators));
  return words;
}

int words_find(Words words, const char *word) {
  for (int i = 0; i < words.count; i++)
    if (strcmp(words.items[i], word) == 0) return i;
  return -1;
}

const char *did_you_mean(Words candidates, const char *prefix, const char *word) {
  const char *nearest = nearest_name(word, (const char *const *)candidates.items, candidates.count);
  FOR_EACH (candidate, candidates)
    if (!nearest && *word && strcasestr(*candidate, word)) nearest = *candidate;
  char *hint;
  return nearest && asprintf(&hint, "; did you mean '%s%s'?", prefix, nearest) >= 0 ? hint : "";
}

void complain(const char *format, ...) {
  char *message, *line;
  va_list arguments;
  va_start(arguments, format);
  int size = vasprintf(&message, format, arguments);
  va_end(arguments);
  if (size < 0 || asprintf(&line, "trifle: %s", message) < 0) return perror("trifle");
  // Several lines may be an excerpt with a caret, which wrapping would spoil.
  if (isatty(STDERR_FILENO) && !strchr(line, '\n'))
    print_wrapped(stderr, terminal_behind(stderr).width, 2, line);
  else
    fprintf(stderr, "%s\n", line);
  free(line);
  free(message);
}
