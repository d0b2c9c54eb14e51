// Characters in UTF-8: checking them, and finding one by its index.
//
// In ASCII an index is an offset. For other long text, the buffer keeps a running count of
// characters at every block of bytes, so that finding one is a binary search and a short walk.
#include "interp/interrupt.h"
#include "interp/values/strings/layout.h"

#include <sys/param.h>
#include <unistr.h>

enum { BLOCK = 32, LAST_ASCII = 0x7f, LONGEST_CHARACTER = 4 };

static bool continues(char byte) {
  return (byte & 0xc0) == 0x80;
}

static int32_t count_characters(const char *from, const char *to) {
  int32_t count = 0;
  for (; from < to; from++)
    count += !continues(*from);
  return count;
}

static String *copy_valid(const char *bytes, uint32_t size, uint32_t length) {
  ABANDONABLE;
  String *string = string_allocate(size, length);
  memcpy((char *)string->bytes, bytes, size);
  return string;
}

// Decoding gives U+FFFD for an invalid sequence, which takes at most three times the bytes.
static String *copy_repaired(const uint8_t *bytes, size_t size) {
  uint8_t *repaired = allocate_plain(3 * size), *to = repaired;
  uint32_t length = 0;
  for (size_t at = 0; at < size; length++) {
    ucs4_t code;
    at += (size_t)u8_mbtouc(&code, bytes + at, size - at);
    to += u8_uctomb(to, code, LONGEST_CHARACTER);
  }
  return copy_valid((char *)repaired, (uint32_t)(to - repaired), length);
}

String *string_new(const char *bytes, size_t size) {
  ABANDONABLE;
  unsigned char all_bits = 0;
  for (size_t i = 0; i < size; i++)
    all_bits |= (unsigned char)bytes[i];
  if (all_bits <= LAST_ASCII) return copy_valid(bytes, (uint32_t)size, (uint32_t)size);
  if (u8_check((const uint8_t *)bytes, size)) return copy_repaired((const uint8_t *)bytes, size);
  return copy_valid(bytes, (uint32_t)size, (uint32_t)count_characters(bytes, bytes + size));
}

static const char *skip_characters(const char *bytes, int32_t count) {
  while (continues(*bytes) || count-- > 0)
    bytes++;
  return bytes;
}

static const char *block_start(const Buffer *buffer, uint32_t block) {
  return buffer->bytes + (size_t)block * BLOCK;
}

static int32_t characters_in_block(const Buffer *buffer, uint32_t block) {
  return count_characters(block_start(buffer, block), block_start(buffer, block + 1));
}

// The counts start from 0 at an arbitrary block, and go below it as text is prepended.
static void count_blocks(Buffer *buffer) {
  ABANDONABLE;
  uint32_t first = (buffer->start + BLOCK - 1) / BLOCK, last = buffer->end / BLOCK;
  if (!buffer->characters_before) {
    buffer->characters_before = allocate_plain((buffer->capacity / BLOCK + 1) * sizeof(int32_t));
    buffer->characters_before[first] = 0;
    buffer->first_block = buffer->last_block = first;
  }
  int32_t *before = buffer->characters_before;
  for (uint32_t block = buffer->first_block; block > first; block--)
    before[block - 1] = before[block] - characters_in_block(buffer, block - 1);
  for (uint32_t block = buffer->last_block; block < last; block++)
    before[block + 1] = before[block] + characters_in_block(buffer, block);
  buffer->first_block = first;
  buffer->last_block = last;
}

static const char *find_character(String *string, uint32_t index) {
  const char *bytes = string_bytes(string);
  if (string->length == string->size) return bytes + index;
  if (index == string->length) return bytes + string->size;
  Buffer *buffer = string_buffer(string);
  if (!buffer || index < BLOCK) return skip_characters(bytes, (int32_t)index);

  count_blocks(buffer);
  const int32_t *before = buffer->characters_before;
  uint32_t low = (uint32_t)(bytes - buffer->bytes + BLOCK - 1) / BLOCK, high = buffer->last_block;
  int32_t wanted = before[low] - count_characters(bytes, block_start(buffer, low)) + (int32_t)index;
  while (low < high) {
    uint32_t middle = (low + high + 1) / 2;
    if (before[middle] <= wanted)
      low = middle;
    else
      high = middle - 1;
  }
  return skip_characters(block_start(buffer, low), wanted - before[low]);
}

uint32_t string_code_at(String *string, uint32_t index) {
  const char *character = find_character(string, index);
  ucs4_t code;
  u8_mbtouc(&code, (const uint8_t *)character, (size_t)(string->bytes + string->size - character));
  return code;
}

// A slice shares its buffer only if it is a fair part of what it would keep alive.
enum { SMALLEST_SHARE = 8 };

__attribute__((noinline)) static String *slice_any(String *string, uint32_t from, uint32_t to) {
  const char *start = find_character(string, from);
  uint32_t size = (uint32_t)(find_character(string, to) - start);
  Buffer *buffer = string_buffer(string);
  if (size > MAX_SHORT_SIZE && size >= buffer->capacity / SMALLEST_SHARE)
    return window_new(buffer, start, size, to - from);
  return copy_valid(start, size, to - from);
}

// A tiny slice of ASCII is one load and a mask, if the text goes on far enough.
String *string_slice(String *string, uint32_t from, uint32_t to) {
  uint32_t size = to - from;
  if (size >= MAX_TINY_SIZE || from + MAX_TINY_SIZE > MAX(string->size, MAX_TINY_SIZE) ||
      string->length != string->size || !string->bytes)
    return slice_any(string, from, to);
  TinyText text;
  memcpy(&text, string->bytes + from, sizeof text);
  return tiny_string(text & (((TinyText)1 << size * 8) - 1), size, size);
}
