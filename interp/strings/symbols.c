// The table of symbols. It holds them weakly, since a program may evaluate new text for ever.
#include "interp/engine.h"
#include "interp/strings/layout.h"

#include <sys/param.h>

// A table is rebuilt when half full, and then starts at most a quarter full.
enum { FIRST_CAPACITY = 1024, ROOM_PER_SYMBOL = 4 };

// Open addressing. A cleared reference keeps its place until the table is rebuilt.
typedef struct Symbols {
  size_t count, capacity;
  Weak **places;
} Symbols;

// Where the text's symbol is, or else the empty place for it.
static Weak **place_of(const Symbols *symbols, String *text) {
  uint32_t hash = string_hash(text);
  for (size_t at = hash;; at++) {
    Weak **place = &symbols->places[at & (symbols->capacity - 1)];
    if (!*place || ((*place)->cell && same_text((*place)->cell, text))) return place;
  }
}

static void add(Symbols *symbols, Weak *symbol) {
  *place_of(symbols, symbol->cell) = symbol;
  symbols->count++;
}

static bool is_in_use(const Weak *place) {
  return place && place->cell;
}

static Symbols *rebuilt(const Symbols *old) {
  size_t live = 0, capacity = FIRST_CAPACITY;
  for (size_t i = 0; old && i < old->capacity; i++)
    live += is_in_use(old->places[i]);
  while (capacity < live * ROOM_PER_SYMBOL)
    capacity *= 2;
  Symbols *symbols = NEW(Symbols);
  *symbols = (Symbols){0, capacity, NEW_ARRAY(Weak *, capacity)};
  for (size_t i = 0; old && i < old->capacity; i++)
    if (is_in_use(old->places[i])) add(symbols, old->places[i]);
  return symbols;
}

String *find_symbol(Engine *engine, String *string) {
  if (string->shape == SHAPE_SYMBOL) return string;
  const Weak *symbol = *place_of(engine->symbols, string);
  return symbol ? symbol->cell : NULL;
}

// A symbol lives long. If it stayed among the parser's dead strings, it would keep their page in
// use.
static String *old_copy(const String *string) {
  size_t size = sizeof(String) + MAX(string->size, MAX_TINY_SIZE);
  String *copy = memcpy(allocate_plain(size + 1), string, size);
  copy->bytes = (char *)(copy + 1);
  return copy;
}

String *intern(Engine *engine, const char *bytes, size_t size) {
  if (!engine->symbols || engine->symbols->count >= engine->symbols->capacity / 2)
    engine->symbols = rebuilt(engine->symbols);
  String *string = string_new(bytes, size), *symbol = find_symbol(engine, string);
  if (symbol) return symbol;
  if (string->size <= MAX_SHORT_SIZE) string = old_copy(string);
  string->shape = SHAPE_SYMBOL;
  ((char *)string->bytes)[string->size] = '\0';
  add(engine->symbols, weak_new(string, NULL));
  return string;
}
