// Joining strings, so that building one from many pieces takes linear time.
//
// A short result is copied. A long one starts as a rope. Joining a rope reuses the buffer of its
// main piece if there is room around that piece, and otherwise makes a buffer with room to spare.
// So after `t = s + "de"`, only the new bytes have been copied, and `s` has not changed:
//
//   buffer   | . . a b c d e . . . |      s is the window "abc", and t the window "abcde".
//
// A later `s + "x"` finds the room after `s` taken, and needs another buffer.
#include "interp/engine.h"
#include "interp/interrupt.h"
#include "interp/strings/layout.h"
#include "interp/values/operations.h"

#include <sys/param.h>

// Copying this much costs no more than keeping a rope's node.
enum { MAX_EAGER_COPY = 256 };
enum { OTHER_END_DIVISOR = 4 };

// Recurs only into the shorter side, which bounds the depth by the logarithm of the size.
static void copy_text(char *to, const String *string) {
  while (!string->bytes) {
    const LongString *rope = (const LongString *)string;
    if (rope->left->size < rope->right->size) {
      copy_text(to, rope->left);
      to += rope->left->size;
      string = rope->right;
    } else {
      copy_text(to + rope->left->size, rope->right);
      string = rope->left;
    }
  }
  if (to != string->bytes) memcpy(to, string->bytes, string->size);
}

// The piece that following the longer sides leads to, and the bytes on each side of it.
typedef struct MainPiece {
  const String *string;
  uint32_t before, after;
} MainPiece;

static MainPiece main_piece(const String *string) {
  MainPiece piece = {string, 0, 0};
  while (!piece.string->bytes) {
    const LongString *rope = (const LongString *)piece.string;
    if (rope->left->size < rope->right->size)
      piece = (MainPiece){rope->right, piece.before + rope->left->size, piece.after};
    else
      piece = (MainPiece){rope->left, piece.before, piece.after + rope->right->size};
  }
  return piece;
}

// The piece's buffer, if nothing else has claimed the bytes that the piece would grow into.
static inline Buffer *growable_buffer(MainPiece piece) {
  Buffer *buffer = string_buffer(piece.string);
  if (!buffer || buffer->is_outgrown) return NULL;
  size_t start = (size_t)(piece.string->bytes - buffer->bytes);
  if (piece.before && start != buffer->start) return NULL;
  return piece.after && start + piece.string->size != buffer->end ? NULL : buffer;
}

static void join(LongString *rope) {
  ABANDONABLE;
  uint32_t size = rope->string.size;
  MainPiece piece = main_piece(&rope->string);
  Buffer *buffer = growable_buffer(piece);
  char *bytes;
  if (buffer && piece.before <= buffer->start && piece.after <= buffer->capacity - buffer->end) {
    buffer->start -= piece.before;
    buffer->end += piece.after;
    bytes = (char *)piece.string->bytes - piece.before;
  } else {
    if (buffer) buffer->is_outgrown = true;
    // Text that is mostly one piece is likely to grow on, and mostly at the same end.
    uint32_t spare = piece.string->size >= size / 2 ? MIN(size, MAX_STRING_SIZE - size) : 0;
    buffer = buffer_new(piece.before ? spare : spare / OTHER_END_DIVISOR, size,
                        piece.after ? spare : spare / OTHER_END_DIVISOR);
    bytes = buffer->bytes + buffer->start;
  }
  copy_text(bytes, &rope->string);
  rope->string.bytes = bytes;
  rope->buffer = buffer;
  remember_slot(&rope->buffer);
  rope->codes = NULL;
}

const char *string_bytes(String *string) {
  if (UNLIKELY(!string->bytes)) join((LongString *)string);
  return string->bytes;
}

// Whether joining now is cheap, at least when averaged over the pieces to come.
static bool is_cheap_to_join(const LongString *rope) {
  if (!rope->left->bytes || !rope->right->bytes) return false;
  MainPiece piece = main_piece(&rope->string);
  return piece.before + piece.after <= MAX_EAGER_COPY &&
         (piece.string->size <= MAX_EAGER_COPY || growable_buffer(piece));
}

__attribute__((noinline)) static Value concat_larger(Engine *engine, String *left, String *right) {
  if (!left->size || !right->size) return from_cell(left->size ? left : right);
  if ((size_t)left->size + right->size > MAX_STRING_SIZE) return fail_string_size(engine);
  uint32_t size = left->size + right->size, length = left->length + right->length;
  if (size <= MAX_SHORT_SIZE) {
    String *string = string_allocate(size, length);
    memcpy(mempcpy(string + 1, left->bytes, left->size), right->bytes, right->size);
    return from_cell(string);
  }
  Buffer *buffer = growable_buffer((MainPiece){left, 0, right->size});
  if (buffer && right->size <= MIN(MAX_SHORT_SIZE, buffer->capacity - buffer->end)) {
    // The common `s = s + piece`, without the detour through a rope.
    memcpy(buffer->bytes + buffer->end, right->bytes, right->size);
    buffer->end += right->size;
    return from_cell(window_new(buffer, left->bytes, size, length));
  }
  LongString *rope = allocate_young(HOLDS_VALUES, sizeof(LongString));
  *rope = (LongString){{SHAPE_STRING, length, size, 0, NULL}, {{left, right}}};
  if (is_cheap_to_join(rope)) join(rope);
  return from_cell(rope);
}

Value string_concat(Engine *engine, Value left, Value right) {
  String *first = as_string(left), *second = as_string(right);
  uint32_t size = first->size + second->size;
  if (size > MAX_TINY_SIZE) return concat_larger(engine, first, second);
  // After a first part of the full size, the second is all zeros.
  TinyText text = tiny_text(first) | tiny_text(second) << (first->size % MAX_TINY_SIZE * 8);
  return from_cell(tiny_string(text, size, first->length + second->length));
}

Value concatenate(Engine *engine, Value left, Value right) {
  if (!is_string(left) && (left = display(engine, left)) == VALUE_FAILED) return left;
  if (!is_string(right) && (right = display(engine, right)) == VALUE_FAILED) return right;
  return string_concat(engine, left, right);
}
