// The three layouts of a string, for the files that work on its bytes.
//
//   short    | String | bytes |           In one cell. A tiny one is padded with zeros.
//   rope     | String | left | right |    `bytes` is NULL.
//   window   | String | buffer | codes |  `bytes` points into a buffer, which others may share.
//
// A rope is a concatenation that has not been carried out yet. It turns into a window when its
// bytes are first needed. `codes` are the decoded characters, which a window of ASCII does not
// need.
#pragma once

#include "interp/heap/nursery.h"
#include "interp/strings/string.h"

enum { MAX_TINY_SIZE = 16, MAX_SHORT_SIZE = 104 };

// The bytes of a tiny string as one number, to join, compare and hash without a loop.
typedef unsigned __int128 TinyText;

// The bytes from `start` to `end` never change. A window that touches either edge can be extended
// into the spare room there, without disturbing any other.
typedef struct Buffer {
  uint32_t start, end, capacity;
  bool is_outgrown;             // Its text has moved on to a larger buffer.
  struct CharacterIndex *index; // NULL until needed; see characters.c.
  char *bytes;
} Buffer;

typedef struct LongString {
  String string;
  union {
    struct {
      String *left, *right;
    };
    struct {
      Buffer *buffer;
      const uint32_t *codes; // Of its characters; NULL unless the buffer has been decoded.
    };
  };
} LongString;

static inline TinyText tiny_text(const String *string) {
  TinyText text;
  memcpy(&text, string + 1, sizeof text);
  return text;
}

static inline String *tiny_string(TinyText text, uint32_t size, uint32_t length) {
  String *string = allocate_young(HOLDS_BYTES, sizeof(String) + MAX_TINY_SIZE + 1);
  uint64_t *words = (uint64_t *)(string + 1);
  *string = (String){SHAPE_STRING, length, size, 0, (char *)words};
  words[0] = (uint64_t)text;
  words[1] = (uint64_t)(text >> 64);
  return string;
}

// NULL unless the string is a window.
static inline Buffer *string_buffer(const String *string) {
  return string->size > MAX_SHORT_SIZE && string->bytes ? ((LongString *)string)->buffer : NULL;
}

// A string whose bytes the caller fills in. There is room for a NUL after them.
String *string_allocate(uint32_t size, uint32_t length);
String *window_new(Buffer *buffer, const char *bytes, uint32_t size, uint32_t length);
// Room for `size` bytes, with spare room on each side.
Buffer *buffer_new(uint32_t before, uint32_t size, uint32_t after);

static inline uint32_t mix_bits(uint64_t first, uint64_t second) {
  unsigned __int128 product =
      (unsigned __int128)(first ^ 0xa0761d6478bd642f) * (second ^ 0xe7037ed1a0b428db);
  return (uint32_t)((((uint64_t)product ^ (uint64_t)(product >> 64)) * 0x9e3779b97f4a7c15) >> 32);
}

uint32_t hash_long_string(String *string);
// For two strings of one size.
bool same_long_text(String *left, String *right);

static inline uint32_t string_hash(String *string) {
  if (string->size > MAX_TINY_SIZE) return string->hash ? string->hash : hash_long_string(string);
  TinyText text = tiny_text(string);
  return mix_bits((uint64_t)text, (uint64_t)(text >> 64) + string->size);
}

static inline bool same_text(String *left, String *right) {
  if (left->size != right->size) return false;
  if (left->size <= MAX_TINY_SIZE) return tiny_text(left) == tiny_text(right);
  return left == right || same_long_text(left, right);
}
