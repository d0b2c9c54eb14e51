// Partial escape analysis, an optimization that a first reading can skip.
//
// A new object starts out virtual: the builder just keeps its fields. It is allocated only on a
// path where it escapes, which is to say that something needs its address.
//
//   p = new();                    no instruction; p is virtual, with no fields
//   p.x = a;                      no instruction; a newer record of p has the field a
//   if (a < 0) {
//     log(p);                     materialize() allocates p and stores a, on this path only
//     return 0;
//   }
//   return p.x + 1;               add a 1
//
// If a guard fails while p is virtual, its exit lists the fields, and deopt.c builds the object.
#include "interp/values/array.h"
#include "interp/values/integer.h"
#include "jit/optimize/builder.h"

// The last search for an object's record, so that the next need only look at newer records.
typedef struct Memo {
  const Virtual *start, *found;
} Memo;

Virtual *change_virtual(Builder *b, const Virtual *old) {
  Virtual *virtual = ARENA_TAKE(b->arena, Virtual, 1);
  *virtual = *old;
  virtual->older = b->state.virtuals;
  b->state.virtuals = virtual;
  return virtual;
}

Virtual *new_virtual(Builder *b, ShapeId shape) {
  Type type = type_of_kinds(shape == SHAPE_ARRAY      ? KIND_ARRAY
                            : shape == SHAPE_FUNCTION ? KIND_FUNCTION
                            : shape == SHAPE_BIG_INT  ? KIND_INT | KIND_BIG_INT
                                                      : KIND_OBJECT);
  Ref ref = new_instruction(b, (Instruction){.op = OP_VIRTUAL}, type);
  info_of(b, ref)->memo = ARENA_ZEROED(b->arena, Memo, 1);
  return change_virtual(b, &(Virtual){.ref = ref, .shape = shape});
}

bool have_same_layout(const Virtual *left, const Virtual *right) {
  if (!left || !right) return false;
  // It is a closure's target that says what its other fields are.
  if (left->shape == SHAPE_FUNCTION && left->fields[0] != right->fields[0]) return false;
  return left->shape == right->shape && left->count == right->count &&
         left->capacity == right->capacity && left->unboxed == right->unboxed;
}

static const Virtual *latest_record(const Builder *b, const State *state, Ref ref) {
  if (instruction_at(b, ref)->op != OP_VIRTUAL) return NULL;
  Memo *memo = info_of(b, ref)->memo;
  const Virtual *virtual = state->virtuals;
  while (virtual && virtual != memo->start && virtual->ref != ref)
    virtual = virtual->older;
  *memo = (Memo){state->virtuals, virtual == memo->start ? memo->found : virtual};
  return memo->found;
}

const Virtual *virtual_in(const Builder *b, const State *state, Ref ref) {
  const Virtual *virtual = latest_record(b, state, ref);
  return virtual && virtual->real == NONE ? virtual : NULL;
}

Ref resolved_in(const Builder *b, const State *state, Ref ref) {
  const Virtual *virtual = latest_record(b, state, ref);
  return virtual && virtual->real != NONE ? virtual->real : ref;
}

const Virtual *virtual_of(const Builder *b, Ref ref) {
  return is_reachable(b) ? virtual_in(b, &b->state, ref) : NULL;
}

Ref resolved(const Builder *b, Ref ref) {
  return resolved_in(b, &b->state, ref);
}

static Ref allocate_cell(Builder *b, const Virtual *virtual, size_t size, uint32_t upper_half) {
  size_t granules = (size + GRANULE - 1) / GRANULE;
  Ref cell = append(b,
                    (Instruction){.op = OP_ALLOCATE,
                                  .a = constant_address(b, &young_runs[HOLDS_HEADER][granules]),
                                  .b = constant_address(b, refill_run),
                                  .number = (int64_t)granules * GRANULE},
                    info_of(b, virtual->ref)->type);
  // Fields may lead back to this object, so it counts as real from here on.
  change_virtual(b, virtual)->real = cell;
  Ref header = constant_raw(b, (int64_t)((uint64_t)upper_half << 32 | virtual->shape));
  initialize(b, OP_STORE, FIELD(ALIAS_UNTRACKED, cell, Object, shape), header);
  record_contents(b, FIELD(ALIAS_SHAPE, cell, Object, shape), constant_raw(b, virtual->shape));
  return cell;
}

static Ref allocate_object(Builder *b, const Virtual *virtual) {
  size_t size = sizeof(Object) + virtual->capacity * sizeof(Value);
  Ref object = allocate_cell(b, virtual, size, (uint32_t) virtual->site << 16 | virtual->capacity);
  for (int i = 0; i < virtual->count; i++)
    initialize(b, virtual->unboxed >> i & 1 ? OP_STORE_FLOAT : OP_STORE,
               FIELD(virtual->aliases[i], object, Object, slots[i]), virtual->fields[i]);
  return object;
}

static Ref allocate_array(Builder *b, const Virtual *virtual) {
  size_t capacity = inline_capacity((size_t) virtual->count);
  Ref array =
      allocate_cell(b, virtual, sizeof(Array) + capacity * sizeof(Value), (uint32_t)capacity);
  Ref elements = emit_with(b, OP_ADD, array, sizeof(Array) - TAG_CELL);
  Address size = FIELD(ALIAS_ARRAY_HEADER, array, Array, size),
          float_size = FIELD(ALIAS_ARRAY_HEADER, array, Array, float_size);
  initialize(b, virtual->unboxed ? OP_STORE_32 : OP_STORE, virtual->unboxed ? float_size : size,
             constant_int(b, virtual->count));
  bool is_mixed = false;
  for (int i = 0; i < virtual->count; i++)
    is_mixed |= !is_only(b, virtual->fields[i], KIND_INT);
  if (is_mixed) initialize_is_mixed(b, array, constant_raw(b, true));
  record_contents(b, virtual->unboxed ? size : float_size, constant_int(b, 0));
  initialize(b, OP_STORE, FIELD(ALIAS_ARRAY_HEADER, array, Array, elements), elements);
  for (int i = 0; i < virtual->count; i++)
    initialize(b, virtual->unboxed ? OP_STORE_FLOAT : OP_STORE,
               (Address){ALIAS_ELEMENT, elements, constant_int(b, i), 0}, virtual->fields[i]);
  return array;
}

// The product in a hash step is virtual too; see operations/hash_step.c.
static Ref compute_integer(Builder *b, const Virtual *terms) {
  Ref integer = emit_call(b, constant_address(b, multiply_add), terms->fields, terms->count,
                          info_of(b, terms->ref)->type);
  return change_virtual(b, terms)->real = integer;
}

Ref materialize(Builder *b, Ref ref) {
  const Virtual *virtual = virtual_of(b, ref);
  if (!virtual) return resolved(b, ref);
  if (virtual->shape == SHAPE_BIG_INT) return compute_integer(b, virtual);
  return virtual->shape == SHAPE_ARRAY ? allocate_array(b, virtual) : allocate_object(b, virtual);
}
