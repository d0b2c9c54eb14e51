// Characters in UTF-8: checking them, and finding one by its index.
//
// In ASCII an index is an offset. For other long text, the buffer keeps a running count of
// characters at every block of bytes, so that finding one is a binary search and a short walk. Once
// those searches have cost about as much as decoding the whole buffer, it is decoded into an array
// of codes, and a character is one load again. Short text is walked, eight bytes at a time,
// until decoded.c takes it.
#include "interp/engine.h"
#include "interp/heap/collector.h"
#include "interp/interrupt.h"
#include "interp/strings/decoded.h"

#include <sys/param.h>
#include <unistr.h>

enum { BLOCK = 32, LAST_ASCII = 0x7f, LONGEST_CHARACTER = 4 };

// A character's position counts the characters from the block that was first when the index was
// made. Text that is prepended later gets negative positions.
typedef struct CharacterIndex {
  uint32_t first_block, last_block; // Those that `before` covers so far.
  int32_t *before;                  // The position at each block.
  uint32_t searches;
  uint32_t decoded_start, decoded_end; // The bytes that `codes` covers so far.
  int32_t origin;                      // Where position 0 is in `codes`.
  uint32_t *codes;                     // NULL until the buffer is decoded.
} CharacterIndex;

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

// There must be more than `count` characters. It may read up to seven bytes past them.
static const char *skip_characters(const char *bytes, uint32_t count) {
  const uint64_t each_byte = 0x0101010101010101;
  for (uint64_t word;; bytes += sizeof word) {
    memcpy(&word, bytes, sizeof word);
    uint64_t starts = (~word >> 7 | word >> 6) & each_byte; // 1 in each byte that is not 10xxxxxx.
    uint64_t sums = starts * each_byte; // Each byte has the number of starts up to it.
    if (sums >> 56 > count) {
      uint64_t is_past_count = (sums + (0x7f - count) * each_byte) & 0x80 * each_byte;
      return bytes + __builtin_ctzll(is_past_count) / 8;
    }
    count -= (uint32_t)(sums >> 56);
  }
}

static const char *block_start(const Buffer *buffer, uint32_t block) {
  return buffer->bytes + (size_t)block * BLOCK;
}

static int32_t characters_in_block(const Buffer *buffer, uint32_t block) {
  return count_characters(block_start(buffer, block), block_start(buffer, block + 1));
}

// Makes the buffer's index, or extends it to the text that has been added since.
static CharacterIndex *count_blocks(Buffer *buffer) {
  ABANDONABLE;
  uint32_t first = (buffer->start + BLOCK - 1) / BLOCK, last = buffer->end / BLOCK;
  CharacterIndex *index = buffer->index;
  if (!index) {
    index = NEW(CharacterIndex);
    index->before = allocate_plain((buffer->capacity / BLOCK + 1) * sizeof(int32_t));
    index->before[first] = 0;
    index->first_block = index->last_block = first;
  }
  int32_t *before = index->before;
  for (uint32_t block = index->first_block; block > first; block--)
    before[block - 1] = before[block] - characters_in_block(buffer, block - 1);
  for (uint32_t block = index->last_block; block < last; block++)
    before[block + 1] = before[block] + characters_in_block(buffer, block);
  index->first_block = first;
  index->last_block = last;
  return buffer->index = index;
}

// The blocks must have been counted.
static int32_t position_of(const Buffer *buffer, const char *character) {
  const CharacterIndex *index = buffer->index;
  uint32_t block = MAX((uint32_t)(character - buffer->bytes) / BLOCK, index->first_block);
  const char *start = block_start(buffer, block);
  return index->before[block] + count_characters(start, character) -
         count_characters(character, start);
}

static const char *search_blocks(Buffer *buffer, const char *bytes, uint32_t count) {
  const CharacterIndex *index = count_blocks(buffer);
  int32_t wanted = position_of(buffer, bytes) + (int32_t)count;
  uint32_t low = index->first_block, high = index->last_block;
  while (low < high) {
    uint32_t middle = (low + high + 1) / 2;
    if (index->before[middle] <= wanted)
      low = middle;
    else
      high = middle - 1;
  }
  return skip_characters(block_start(buffer, low), (uint32_t)(wanted - index->before[low]));
}

static const char *find_character(String *string, uint32_t index) {
  const char *bytes = string_bytes(string);
  if (string->length == string->size) return bytes + index;
  if (index == string->length) return bytes + string->size;
  Buffer *buffer = string_buffer(string);
  return !buffer || index < BLOCK ? skip_characters(bytes, index)
                                  : search_blocks(buffer, bytes, index);
}

static uint32_t *code_of(const Buffer *buffer, const char *character) {
  return buffer->index->codes + (buffer->index->origin + position_of(buffer, character));
}

static void decode_bytes(const Buffer *buffer, uint32_t from, uint32_t to) {
  if (from == to) return;
  ABANDONABLE;
  uint32_t *code = code_of(buffer, buffer->bytes + from);
  while (from < to)
    from += (uint32_t)u8_mbtouc(code++, (const uint8_t *)buffer->bytes + from, to - from);
}

// The codes have as much spare room at each end as the bytes. They are only a cache, so a heap that
// is short of memory does without.
static void make_room_for_codes(const Buffer *buffer) {
  CharacterIndex *index = buffer->index;
  int32_t first = position_of(buffer, buffer->bytes + buffer->start);
  size_t length = (size_t)(position_of(buffer, buffer->bytes + buffer->end) - first);
  size_t size = (buffer->start + length + buffer->capacity - buffer->end) * sizeof(uint32_t);
  index->searches = 0;
  if (!heap_can_spare(size)) return;
  index->decoded_start = index->decoded_end = buffer->start;
  index->origin = (int32_t)buffer->start - first;
  index->codes = allocate_plain(size);
}

// Gives a window that is not ASCII its codes, if they are worth having by now.
static const uint32_t *decode_if_busy(LongString *window) {
  Buffer *buffer = window->buffer;
  CharacterIndex *index = count_blocks(buffer);
  if (!index->codes && ++index->searches > (buffer->end - buffer->start) / BLOCK)
    make_room_for_codes(buffer);
  if (!index->codes) return NULL;
  decode_bytes(buffer, buffer->start, index->decoded_start);
  decode_bytes(buffer, index->decoded_end, buffer->end);
  index->decoded_start = buffer->start;
  index->decoded_end = buffer->end;
  return window->codes = code_of(buffer, window->string.bytes);
}

static uint32_t read_code(const String *string, const char *character) {
  ucs4_t code;
  u8_mbtouc(&code, (const uint8_t *)character, (size_t)(string->bytes + string->size - character));
  return code;
}

__attribute__((noinline)) static uint32_t find_code(String *string, uint32_t index) {
  string_bytes(string);
  // Many programs look only at the first character, so that does not count as a search.
  const uint32_t *codes =
      index && string->length != string->size ? decode_if_busy((LongString *)string) : NULL;
  return codes ? codes[index] : read_code(string, find_character(string, index));
}

uint32_t string_code_at(String *string, uint32_t index) {
  if (UNLIKELY(!string->bytes)) return find_code(string, index);
  if (string->length == string->size) return (uint8_t)string->bytes[index];
  bool is_short = string->size <= MAX_SHORT_SIZE;
  const uint32_t *codes = is_short ? decode_short_string(string) : ((LongString *)string)->codes;
  if (codes) return codes[index];
  return is_short ? read_code(string, skip_characters(string->bytes, index))
                  : find_code(string, index);
}

Value string_value_code_at(Value string, Value index) {
  return from_int(string_code_at(as_string(string), (uint32_t)as_int(index)));
}

__attribute__((noinline)) static Value make_character(Engine *engine, uint32_t code) {
  uint8_t bytes[sizeof(TinyText)] = {0};
  uint32_t size = (uint32_t)u8_uctomb(bytes, code, LONGEST_CHARACTER);
  if (code < KEPT_CHARACTERS)
    return engine->characters[code] = from_cell(intern(engine, (char *)bytes, size));
  TinyText text;
  memcpy(&text, bytes, sizeof text);
  return from_cell(tiny_string(text, size, 1));
}

Value character_string(Engine *engine, Value code) {
  Value kept = as_int(code) < KEPT_CHARACTERS ? engine->characters[as_int(code)] : 0;
  return kept ? kept : make_character(engine, (uint32_t)as_int(code));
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
