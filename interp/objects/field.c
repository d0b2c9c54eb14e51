// What a field knows, and how that widens; see field.h.
#include "interp/objects/field.h"

#include "interp/tree/dependents.h"
#include "interp/tree/execute.h"

// Rounds up to a set that one or two instructions can test.
static unsigned testable_kinds(unsigned kinds) {
  unsigned alone = KIND_INT | KIND_BOOL | KIND_NULL | KIND_STRING | KIND_FUNCTION | KIND_ARRAY;
  if (__builtin_popcount(kinds) == 1 && kinds & alone) return kinds;
  return kinds & ~(KIND_CELL | KIND_NULL) ? KIND_VALUE : kinds | KIND_CELL;
}

Field *field_new(Value first, Prototype *owner) {
  Field *field = NEW(Field);
  field->owner = owner;
  field->is_unboxed = is_float(first);
  field->kinds = field->is_unboxed ? KIND_ANY_FLOAT : testable_kinds(kind_of(first));
  return field;
}

void widen_field(Field *field, Value value, bool overwrites) {
  Rewrites rewrites = begin_field_rewrites(field, overwrites);
  if (!field->is_unboxed) field->kinds = testable_kinds(field->kinds | kind_of(value));
  field->is_overwritten |= overwrites;
  FOR_EACH (rewrite, rewrites)
    end_rewrite(rewrite);
}
