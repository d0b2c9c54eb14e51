// Strings of every layout, against plain arrays of characters.
#include "interp/heap/collector.h"
#include "interp/strings/layout.h"
#include "tests/unit/runtime_support.h"

#include <unistr.h>

enum { POOL_SIZE = 12, LONGEST = 3000 };

typedef struct Pair {
  String *string;
  uint32_t codes[LONGEST];
  uint32_t length;
} Pair;

static String *encode(const uint32_t *codes, uint32_t length) {
  uint8_t bytes[4 * LONGEST];
  size_t size = 0;
  for (uint32_t i = 0; i < length; i++)
    size += (size_t)u8_uctomb(bytes + size, codes[i], 4);
  return string_new((char *)bytes, size);
}

static void make_random(Pair *pair, bool is_ascii) {
  static const uint32_t codes[] = {0, 'a', 'b', 0x7f, 0xe9, 0x20ac, 0x1f600};
  pair->length = random_below(random_below(6) ? 20 : 400);
  for (uint32_t i = 0; i < pair->length; i++)
    pair->codes[i] = codes[random_below(is_ascii ? 4 : 7)];
  pair->string = encode(pair->codes, pair->length);
}

static void join(Pair *result, const Pair *left, const Pair *right) {
  if (left->length + right->length > LONGEST) return;
  Pair joined = *left;
  memcpy(joined.codes + left->length, right->codes, right->length * sizeof(uint32_t));
  joined.length += right->length;
  joined.string =
      as_string(string_concat(engine, from_cell(left->string), from_cell(right->string)));
  *result = joined;
}

static void cut(Pair *result, const Pair *whole) {
  uint32_t from = random_below(2) ? 0 : random_below(whole->length + 1);
  uint32_t to = whole->length - (random_below(2) ? 0 : random_below(whole->length - from + 1));
  result->string = string_slice(whole->string, from, to);
  memmove(result->codes, whole->codes + from, (to - from) * sizeof(uint32_t));
  result->length = to - from;
}

static void check(const Pair *pair) {
  assert_int_equal(pair->string->length, pair->length);
  for (int i = 0; pair->length && i < 4; i++) {
    uint32_t index = i ? random_below(pair->length) : pair->length - 1;
    assert_int_equal(string_code_at(pair->string, index), pair->codes[index]);
  }
  String *flat = encode(pair->codes, pair->length);
  assert_true(same_text(pair->string, flat));
  assert_int_equal(string_hash(pair->string), string_hash(flat));
}

TEST(joins_and_slices_never_disturb_each_other) {
  heap_stress();
  Pair pool[POOL_SIZE], piece;
  for (int i = 0; i < POOL_SIZE; i++)
    make_random(&pool[i], true);
  for (int round = 0; round < 40000; round++) {
    Pair *one = &pool[random_below(POOL_SIZE)], *other = &pool[random_below(POOL_SIZE)];
    Pair *result = random_below(4) ? one : &pool[random_below(POOL_SIZE)];
    make_random(&piece, round < 10000);
    switch (random_below(12)) {
    case 0: *result = piece; break;
    case 1: join(result, one, other); break;
    case 2: cut(result, one); break;
    case 3 ... 5: join(result, one, &piece); break;
    case 6 ... 8: join(result, &piece, one); break;
    default: check(one);
    }
  }
}

TEST(growing_at_both_ends_seldom_moves_the_text) {
  Value text = string_value(""), piece = string_value("é");
  int moves = 0;
  const Buffer *buffer = NULL;
  for (uint32_t i = 0; i < 20000; i++) {
    text = i % 3 ? string_concat(engine, text, piece) : string_concat(engine, piece, text);
    assert_int_equal(string_code_at(as_string(text), i / 2), 0xe9);
    moves += string_buffer(as_string(text)) != buffer;
    buffer = string_buffer(as_string(text));
  }
  assert_in_range(moves, 1, 20);
}

static const uint32_t *codes_after_reading(String *string) {
  for (uint32_t i = 0; i < string->length; i++)
    assert_int_equal(string_code_at(string, i), i % 2 ? 'a' : 0x20ac);
  return ((LongString *)string)->codes;
}

TEST(long_text_is_decoded_once_it_is_busy_if_there_is_room) {
  Value text = string_value("€a");
  while (as_string(text)->length < 1 << 16)
    text = string_concat(engine, text, text);
  string_code_at(as_string(text), 1000);
  assert_null(((LongString *)as_string(text))->codes);
  heap_set_limit(1 << 19);
  assert_null(codes_after_reading(as_string(text)));
  heap_set_limit((size_t)1 << 32);
  assert_non_null(codes_after_reading(as_string(text)));
}

TEST(invalid_utf8_is_replaced) {
  String *string = as_string(string_value("a\x80z\xe2\x82"));
  assert_string_equal(string_text(string), "a\uFFFDz\uFFFD");
  assert_int_equal(string->length, 4);
}

TEST(symbols_are_unique_and_end_in_nul) {
  char text[300] = {0};
  for (size_t size = 0; size + 1 < sizeof text; text[size++] = 'q') {
    String *symbol = intern(engine, text, size);
    assert_ptr_equal(intern(engine, text, size), symbol);
    assert_ptr_equal(find_symbol(engine, string_new(text, size)), symbol);
    string_concat(engine, from_cell(symbol), engine->characters['!']);
    assert_string_equal(symbol->bytes, text);
  }
  assert_null(find_symbol(engine, as_string(string_value("no such symbol"))));
}

TEST(strings_stop_at_their_limit) {
  Value text = engine->characters['x'];
  while (as_string(text)->size < MAX_STRING_SIZE)
    text = string_concat(engine, text, text);
  assert_int_equal(string_concat(engine, text, text), VALUE_FAILED);
  assert_int_equal(concatenate(engine, from_int(1), text), VALUE_FAILED);
}

RUN_TESTS(WITH_ENGINE(growing_at_both_ends_seldom_moves_the_text),
          WITH_ENGINE(long_text_is_decoded_once_it_is_busy_if_there_is_room),
          WITH_ENGINE(invalid_utf8_is_replaced), WITH_ENGINE(symbols_are_unique_and_end_in_nul),
          WITH_ENGINE(strings_stop_at_their_limit),
          WITH_ENGINE(joins_and_slices_never_disturb_each_other))
