// Making, hashing and comparing strings.
#include "interp/engine.h"
#include "interp/interrupt.h"
#include "interp/strings/layout.h"

Buffer *buffer_new(uint32_t before, uint32_t size, uint32_t after) {
  Buffer *buffer = allocate_young(HOLDS_VALUES, sizeof(Buffer));
  *buffer = (Buffer){.start = before, .end = before + size, .capacity = before + size + after};
  buffer->bytes =
      allocate_store(HOLDS_BYTES, count_store((size_t)buffer->capacity +
                                              sizeof(uint64_t))); // For reading by words.
  return buffer;
}

String *window_new(Buffer *buffer, const char *bytes, uint32_t size, uint32_t length) {
  LongString *window = length == size ? allocate_young(HOLDS_VALUES, offsetof(LongString, codes))
                                      : allocate_young(HOLDS_VALUES, sizeof(LongString));
  window->string = (String){SHAPE_STRING, length, size, 0, bytes};
  window->buffer = buffer;
  return &window->string;
}

String *string_allocate(uint32_t size, uint32_t length) {
  if (size <= MAX_TINY_SIZE) return tiny_string(0, size, length);
  if (size > MAX_SHORT_SIZE) {
    Buffer *buffer = buffer_new(0, size, 0);
    return window_new(buffer, buffer->bytes, size, length);
  }
  String *string = allocate_young(HOLDS_BYTES, sizeof(String) + size + 1);
  *string = (String){SHAPE_STRING, length, size, 0, (char *)(string + 1)};
  return string;
}

Value fail_string_size(Engine *engine) {
  return fail(engine, "Resource exhausted: A string may have at most %d bytes", MAX_STRING_SIZE);
}

const char *string_text(String *string) {
  ABANDONABLE;
  char *text = allocate_plain((size_t)string->size + 1);
  memcpy(text, string_bytes(string), string->size);
  text[string->size] = '\0';
  return text;
}

uint32_t hash_long_string(String *string) {
  ABANDONABLE;
  const char *bytes = string_bytes(string), *last = bytes + string->size - MAX_TINY_SIZE;
  uint64_t words[2];
  uint32_t hash = string->size;
  for (; bytes < last; bytes += sizeof words) {
    memcpy(words, bytes, sizeof words);
    hash = mix_bits(words[0], words[1] + hash);
  }
  memcpy(words, last, sizeof words);
  return string->hash = mix_bits(words[0], words[1] + hash);
}

bool same_long_text(String *left, String *right) {
  ABANDONABLE;
  return memcmp(string_bytes(left), string_bytes(right), left->size) == 0;
}

Value string_values_equal(Value left, Value right) {
  return from_bool(same_text(as_string(left), as_string(right)));
}
