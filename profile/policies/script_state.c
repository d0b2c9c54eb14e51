// A deep copy, which keeps cycles and sharing as they are.
#include "profile/policies/script_state.h"

#include "interp/builtins/builtins.h"
#include "interp/objects/prototype.h"
#include "interp/values/array.h"

#include <uthash.h>

typedef struct Copy {
  Value original, copy;
  UT_hash_handle hh;
} Copy;

// The copy starts empty, and is filled in its turn.
static Value copy_of(Engine *engine, Copy **copies, Value value) {
  if (!is_object(value) && !is_array(value)) return value;
  Copy *entry;
  HASH_FIND(hh, *copies, &value, sizeof value, entry);
  if (entry) return entry->copy;
  Object *parent = is_object(value) ? object_parent(engine, as_object(value)) : NULL;
  Value empty = is_array(value)
                    ? from_cell(array_new(0))
                    : builtin_new(engine, &(Value){parent ? from_cell(parent) : VALUE_NULL});
  entry = NEW(Copy);
  *entry = (Copy){.original = keep_value(value), .copy = keep_value(empty)};
  HASH_ADD(hh, *copies, original, sizeof value, entry);
  return empty;
}

static void fill(Engine *engine, Copy **copies, Value copy, Value original) {
  const Array *list = as_array(is_array(original) ? original : builtin_keys(engine, &original));
  for (int64_t i = 0; i < as_int(array_length(list)); i++) {
    Value item = array_get(list, i);
    if (is_array(original))
      array_push(engine, copy, copy_of(engine, copies, item));
    else
      write_index(engine, copy, item, copy_of(engine, copies, read_index(engine, original, item)));
  }
}

Value copy_state(Engine *engine, Value state) {
  Copy *copies = NULL;
  Value copy = copy_of(engine, &copies, state);
  for (const Copy *entry = copies; entry; entry = entry->hh.next)
    fill(engine, &copies, entry->copy, entry->original);
  return copy;
}
