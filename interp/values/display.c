// The display text of values.
//
// Arrays nest to any depth, so they are walked with a list of levels instead of recursion. An
// array that is met again reuses its text, which keeps the work linear however much is shared.
// Only one that leads to a cycle is walked again, because its text depends on the way in.
#include "interp/engine.h"
#include "interp/interrupt.h"
#include "interp/objects/dictionary.h"
#include "interp/values/array.h"
#include "interp/values/number.h"
#include "interp/values/operations.h"

#include <sys/param.h>

enum { MAX_REVISITED_ELEMENTS = 1 << 22, BRIEF_LENGTH = 500, BRIEF_INTEGER_BITS = 1 << 16 };

// The note on an array that has been met is its text, or else one of these.
#define BEING_WALKED VALUE_TRUE
#define LEADS_TO_CYCLE VALUE_FALSE

static Value display_single(Value value) {
#define X(name) #name,
  static const char *const type_names[] = {TYPES(X)};
#undef X
  if (is_integer(value)) return from_cell(integer_text(value));
  if (is_string(value)) return value;
  if (is_float(value)) return from_cell(float_text(as_float(value)));
  if (is_function(value)) return from_cell(function_of(value)->name);
  if (is_object(value)) return string_value("Object");
  if (is_bool(value)) return string_value(value == VALUE_TRUE ? "true" : "false");
  if (value == VALUE_NULL) return string_value("NULL");
  return string_value(type_names[(value - VALUE_FIRST_TYPE) / TYPE_STEP]);
}

// Keeps one character too many, so that the caller sees the need to cut.
static Value shorten(Value text) {
  String *string = as_string(text);
  return from_cell(string_slice(string, 0, MIN(string->length, BRIEF_LENGTH + 1)));
}

static Value display_single_briefly(Value value) {
  if (is_integer(value) && integer_bits(value) > BRIEF_INTEGER_BITS)
    return string_value(format_text("(an integer of %zu bits)", integer_bits(value)));
  return shorten(display_single(value));
}

typedef struct Level {
  Array *array;
  int64_t next;
  Value text; // So far.
  bool leads_to_cycle;
} Level;

typedef struct Walk {
  Engine *engine;
  bool is_brief;
  size_t length; // Of all the levels' texts together.
  int64_t revisited;
  Dictionary *met; // By address.
  LIST(Level) levels;
} Walk;

static Level *innermost(Walk *walk) {
  return &walk->levels.items[walk->levels.count - 1];
}

static Value *note_on(Walk *walk, const Array *array) {
  Value address = from_int((int64_t)array), *note = dictionary_find(walk->met, address);
  return note ? note : dictionary_add(walk->met, address, VALUE_NULL);
}

// These return false on failure.

static bool append(Walk *walk, Value text) {
  Level *level = innermost(walk);
  walk->length += as_string(text)->length;
  return store_value(&level->text, string_concat(walk->engine, level->text, text)) != VALUE_FAILED;
}

static bool visit(Walk *walk, Value value) {
  if (!is_array(value))
    return append(walk, walk->is_brief ? display_single_briefly(value) : display_single(value));
  Value *note = note_on(walk, as_array(value));
  if (is_string(*note)) return append(walk, *note);
  if (*note == BEING_WALKED) {
    innermost(walk)->leads_to_cycle = true;
    return append(walk, string_value("[...]"));
  }
  if (*note == LEADS_TO_CYCLE) walk->revisited += as_int(array_length(as_array(value)));
  if (walk->revisited > MAX_REVISITED_ELEMENTS && !walk->is_brief) {
    fail(walk->engine, "Resource exhausted: Showing cyclic arrays may repeat at most %d elements",
         MAX_REVISITED_ELEMENTS);
    return false;
  }
  *note = BEING_WALKED;
  LIST_ADD(walk->levels, (Level){as_array(value), 0, walk->engine->characters['['], false});
  walk->length++;
  return true;
}

static bool leave(Walk *walk) {
  if (!append(walk, walk->engine->characters[']'])) return false;
  Level left = *innermost(walk);
  walk->levels.count--;
  walk->length -= as_string(left.text)->length;
  store_value(note_on(walk, left.array), left.leads_to_cycle ? LEADS_TO_CYCLE : left.text);
  innermost(walk)->leads_to_cycle |= left.leads_to_cycle;
  return append(walk, left.text);
}

static Value display_array(Engine *engine, Value array, bool is_brief) {
  ABANDONABLE;
  Walk walk = {.engine = engine, .is_brief = is_brief, .met = dictionary_new()};
  Value comma = string_value(", ");
  LIST_ADD(walk.levels, (Level){.text = keep_value(string_value(""))});
  bool is_going = visit(&walk, keep_value(array));
  while (is_going && walk.levels.count > 1) {
    Level *level = innermost(&walk);
    if (level->next == as_int(array_length(level->array)) ||
        (is_brief && walk.length > BRIEF_LENGTH))
      is_going = leave(&walk);
    else
      is_going = (!level->next || append(&walk, comma)) &&
                 visit(&walk, array_get(level->array, level->next++));
  }
  return is_going ? walk.levels.items[0].text : VALUE_FAILED;
}

Value display(Engine *engine, Value value) {
  return is_array(value) ? display_array(engine, value, false) : display_single(value);
}

const char *display_briefly(Engine *engine, Value value) {
  String *text = as_string(is_array(value) ? display_array(engine, value, true)
                                           : display_single_briefly(value));
  if (text->length <= BRIEF_LENGTH) return string_text(text);
  return format_text("%s...", string_text(string_slice(text, 0, BRIEF_LENGTH)));
}

const char *describe_value(Engine *engine, Value value) {
  const char *text = display_briefly(engine, value);
  Value type = type_of(value);
  if (value == VALUE_NULL || type == VALUE_NULL) return text;
  const char *quote = is_string(value) ? "\"" : "";
  return format_text("%s %s%s%s", display_briefly(engine, type), quote, text, quote);
}
