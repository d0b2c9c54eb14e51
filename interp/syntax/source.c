// Reads sources, and turns offsets into lines and columns. A line ends in LF, CRLF or a lone CR.
#include "interp/syntax/source.h"

#include <errno.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistr.h>

// How many characters of a long line an excerpt shows on each side of the caret.
enum { EXCERPT_REACH = 100 };

// Keeps `text`, which is in collected memory and has room for a NUL.
static Source *adopt_text(const char *path, char *text, size_t size) {
  static const char byte_order_mark[] = {'\xef', '\xbb', '\xbf'};
  if (size >= sizeof byte_order_mark && !memcmp(text, byte_order_mark, sizeof byte_order_mark)) {
    size -= sizeof byte_order_mark;
    memmove(text, text + sizeof byte_order_mark, size);
  }
  text[size] = '\0';

  Source *source = NEW(Source);
  source->path = format_text("%s", path);
  source->name = format_text("%s", basename(path));
  source->text = text;
  source->size = (uint32_t)size;
  return source;
}

Source *source_new(const char *path, const char *text, size_t size) {
  return adopt_text(path, memcpy(allocate_plain(size + 1), text, size), size);
}

// Stops one byte past the limit, so that an endless stream is refused too.
static char *read_stream(FILE *stream, size_t *size) {
  struct stat file;
  size_t expected = fstat(fileno(stream), &file) == 0 ? (size_t)file.st_size : 0, capacity = 0;
  char *text = NULL;
  *size = 0;
  while (*size == capacity && *size <= MAX_SOURCE_SIZE) {
    capacity = MIN(MAX(capacity * 4, expected) + 1, MAX_SOURCE_SIZE + 1);
    char *larger = allocate_plain(capacity);
    if (text) memcpy(larger, text, *size);
    text = larger;
    *size += fread(text + *size, 1, capacity - *size, stream);
  }
  return text;
}

static Source *refuse(const char *path, const char *reason, const char **error) {
  *error = format_text("cannot read %s: %s", path, reason);
  return NULL;
}

Source *source_read(const char *path, const char **error) {
  FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
  if (!stream) return refuse(path, strerror(errno), error);
  size_t size;
  char *text = read_stream(stream, &size);
  int failure = ferror(stream) ? errno : 0;
  if (stream == stdin)
    path = "(stdin)";
  else
    fclose(stream);

  if (failure == EISDIR) return refuse(path, "it is a folder, not a file", error);
  if (failure) return refuse(path, strerror(failure), error);
  if (size > MAX_SOURCE_SIZE)
    return refuse(path, format_text("it is over the limit of %d MB", MAX_SOURCE_MEGABYTES), error);
  return adopt_text(path, text, size);
}

static void find_lines(Source *source) {
  if (source->line_starts.count > 0) return;
  LIST_ADD(source->line_starts, 0);
  const char *text = source->text;
  for (uint32_t i = 0; i < source->size; i++)
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
      LIST_ADD(source->line_starts, i + 1);
}

static uint32_t line_end(const Source *source, uint32_t offset) {
  while (offset < source->size && source->text[offset] != '\n' && source->text[offset] != '\r')
    offset++;
  return offset;
}

Position source_position(Source *source, uint32_t offset) {
  find_lines(source);
  const uint32_t *starts = source->line_starts.items;
  int low = 0;
  int high = source->line_starts.count;
  while (high - low > 1) {
    int middle = (low + high) / 2;
    if (starts[middle] <= offset)
      low = middle;
    else
      high = middle;
  }
  size_t before = u8_mbsnlen((const uint8_t *)source->text + starts[low], offset - starts[low]);
  return (Position){low + 1, (int)before + 1};
}

// A final line ending starts no new line.
int source_line_count(Source *source) {
  find_lines(source);
  int count = source->line_starts.count;
  return source->line_starts.items[count - 1] == source->size ? count - 1 : count;
}

const char *source_line(Source *source, int line) {
  find_lines(source);
  uint32_t start = source->line_starts.items[line - 1];
  return format_text("%.*s", (int)(line_end(source, start) - start), source->text + start);
}

// Control characters and invalid bytes would garble a terminal.
static bool is_safe_to_show(ucs4_t character) {
  return character == '\t' || (character >= ' ' && character < 0x7f) ||
         (character >= 0xa0 && character != 0xfffd);
}

const char *source_excerpt(Source *source, uint32_t offset) {
  Position position = source_position(source, offset);
  const uint8_t *text = (const uint8_t *)source->text;
  uint32_t at = source->line_starts.items[position.line - 1];
  uint32_t end = line_end(source, at);
  int first_column = position.column - EXCERPT_REACH;

  LIST(char) shown = {0};
  LIST(char) indent = {0};
  for (int column = 1; at < end && column <= position.column + EXCERPT_REACH; column++) {
    ucs4_t character;
    uint32_t start = at;
    at += (uint32_t)u8_mbtouc(&character, text + at, end - at);
    if (column < first_column) continue;
    if (is_safe_to_show(character))
      for (uint32_t i = start; i < at; i++)
        LIST_ADD(shown, (char)text[i]);
    else
      LIST_ADD(shown, '?');
    // The caret lines up at any tab width if the same tabs come before it.
    if (column < position.column) LIST_ADD(indent, character == '\t' ? '\t' : ' ');
  }
  LIST_ADD(shown, '\0');
  LIST_ADD(indent, '\0');
  bool is_cut = first_column > 1;
  return format_text("%s:%d:%d\n%s%s%s\n%s%s^\n", source->path, position.line, position.column,
                     is_cut ? "..." : "", shown.items, at < end ? "..." : "", is_cut ? "   " : "",
                     indent.items);
}
