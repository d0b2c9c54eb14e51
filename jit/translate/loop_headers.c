// The header of a loop, where its entry and its back edge meet. A first reading can skip this file.
//
// What holds at the header depends on the loop's end, which is not translated yet. So the builder
// guesses optimistically, translates the loop, and checks the guess at the back edge. If it was
// wrong, the try is taken back and the guess is widened, until it is a fixed point.
//
//   sum = 0;
//   for (i = 0; i < 100; i = i + 1) { sum = sum + i; }
//
//           guess at the header             found at the back edge
//   try 1   i: integer, 0 to 2^31 - 1       1 to 100              holds
//           sum: the same                   0 to 2^31 + 98        wrong
//   try 2   i: as before                    1 to 100              holds
//           sum: integer, not negative      the same              holds
//
// So neither variable needs a tag test, and `i + 1` needs no overflow check. Two more things are
// guessed in the same way:
//
// - Memory does not change, so what was loaded before the loop is still known. A store in the loop
//   proves that wrong for its alias class.
// - A virtual object stays virtual, and its fields do not change. In `p = [p[0] + 1, p[1]]`, the
//   first try finds another value in field 0, so the second gives that field a phi. Had p ended as
//   anything but a virtual array of two, the second try would allocate it before the loop.
//
// enter_header() sets up the guesses with start_place(), and return_to_header() checks them with
// close_place(). A guess is only widened from one try to the next, so the tries come to an end.
#include "interp/tree/cases.h"
#include "jit/operations/operations.h"
#include "jit/translate/loops.h"

// After this many wrong guesses, a loop assumes nothing.
enum { MAX_WRONG_GUESSES = 16 };

// Objects that lie deeper than this below the stack are allocated.
enum { MAX_VIRTUAL_DEPTH = 8 };

// The guess about one place. A place is a slot of the stack, or a field of a virtual object that is
// in a place. So a closure can stay virtual together with its boxes and its captured closures.
typedef struct PlaceGuess {
  Type type;    // What an iteration leaves there. A field that does not change has no kinds.
  bool escapes; // Whether a virtual object there has to be allocated.
  struct PlaceGuess *fields; // Else the guesses about that object.
} PlaceGuess;

// A place on the stack that is live at the header. The others cost a loop nothing.
typedef struct LivePlace {
  int index;
  bool is_written, may_rise;
  Ref start; // What it holds at the header, in the present try.
  PlaceGuess guess;
} LivePlace;

// All the guesses about a loop. They last for the whole compilation, or else an inner loop would
// repeat its wrong guesses in each try of the outer one.
typedef struct LoopGuess {
  struct LoopGuess *next; // In its bucket.
  const Call *call;
  const Node *node;
  int wrong_count;
  uint64_t changed_aliases;
  LIST(LivePlace) places;
} LoopGuess;

// An object that is carried round the loop as a virtual one.
typedef struct Carried {
  const Virtual *start;
  Ref end; // The object that has its places after an iteration, once that is found.
  PlaceGuess *guess;
} Carried;

// One try.
typedef struct LoopHeader {
  LoopGuess *guess;
  bool is_wrong;
  int block, entry;
  uint64_t changed_before;
  uint64_t trusted_aliases; // Those of the memory that is still known at the header.
  Ref first_phi;            // No older instruction is one of its phis.
  LIST(Carried) objects;
  LIST(Ref) checked; // While it is entered, the objects that have been looked at.
} LoopHeader;

// Lists the scope's live variables and its pending operands, after those of its callers.
static void list_places(Builder *b, LoopGuess *guess, const Scope *scope, const Node *after,
                        int end) {
  if (scope->caller) list_places(b, guess, scope->caller, scope->call->site, scope->base);
  Target *target = scope->call->target;
  const Variables *live = read_after(target, after);
  for (int i = 0; i < live->count; i++)
    ARENA_ADD(b->arena, guess->places, (LivePlace){.index = scope->base + live->slots[i]});
  for (int index = scope->base + target->slot_count; index < end; index++)
    ARENA_ADD(b->arena, guess->places, (LivePlace){.index = index});
}

static void find_written_places(const Builder *b, LoopGuess *guess) {
  int base = b->scope->base, hello = hello_slot(b);
  bool is_written[b->state.stack.count - base + 1], may_rise[sizeof is_written];
  memset(is_written, 0, sizeof is_written);
  memset(may_rise, 0, sizeof may_rise);
  find_variables(guess->node, is_written, false);
  find_rising_variables(guess->node, may_rise);
  if (hello >= 0) is_written[hello] = may_rise[hello] = true;
  FOR_EACH (place, guess->places) {
    place->is_written = place->index >= base && is_written[place->index - base];
    place->may_rise = place->is_written && may_rise[place->index - base];
  }
}

// A call that is not inlined may change anything. Seeing that in the plan saves a wrong guess.
static bool makes_real_call(const Call *call, const Node *node) {
  CallList callees = node->kind == NODE_CALL ? plan_calls_at(call, node) : (CallList){0};
  FOR_EACH (callee, callees)
    if ((*callee)->fate != FATE_INLINED || makes_real_call(*callee, (*callee)->target->body))
      return true;
  for (uint32_t i = 0; i < node->child_count; i++)
    if (node_child_has_run(node, i) && makes_real_call(call, node->children[i])) return true;
  return false;
}

static LoopGuess *guess_for(Builder *b, const Node *loop) {
  const Call *call = b->scope->call;
  LoopGuess **bucket = &b->caches.guesses[bucket_of(b, (uintptr_t)call, (uintptr_t)loop)];
  for (LoopGuess *guess = *bucket; guess; guess = guess->next)
    if (guess->call == call && guess->node == loop) return guess;
  LoopGuess *guess = ARENA_TAKE(b->arena, LoopGuess, 1);
  *guess = (LoopGuess){.next = *bucket, .call = call, .node = loop};
  if (makes_real_call(call, loop)) guess->changed_aliases = ALL_MUTABLE;
  list_places(b, guess, b->scope, loop->children[STEP], b->state.stack.count);
  find_written_places(b, guess);
  return *bucket = guess;
}

void trust_again(Builder *b, const Node *loop, uint64_t aliases) {
  guess_for(b, loop)->changed_aliases &= ~aliases;
}

static bool assumes_nothing(const LoopHeader *header) {
  return header->guess->wrong_count >= MAX_WRONG_GUESSES;
}

// Ranges grow in a few big steps, so that guessing ends soon.
static Type widen(Type type) {
  int64_t narrow_high = (int64_t)from_int(NARROW_MAX);
  return ranged_type(type.kinds, type.low >= 0 ? 0 : INT64_MIN,
                     type.high <= narrow_high ? narrow_high : INT64_MAX);
}

static Ref start_phi(Builder *b, const LoopHeader *header, Ref value, Type guessed) {
  Type type = widen(join_types(known_type(b, value), guessed));
  b->state.block = header->block;
  Ref phi = new_phi(b, assumes_nothing(header) ? type_of_kinds(KIND_ANY) : type);
  b->state.block = header->entry;
  move_to_phi(b, phi, value);
  return phi;
}

static void close_phi(Builder *b, LoopHeader *header, Ref phi, Ref value, Type *guessed) {
  Type type = known_type(b, value);
  *guessed = join_types(*guessed, type);
  if (instruction_at(b, phi)->representation == FLOAT) type = unboxed_type(type);
  if (is_subtype(type, info_of(b, phi)->type))
    move_to_phi(b, phi, value);
  else
    header->is_wrong = true;
}

static PlaceGuess *field_guesses(Builder *b, PlaceGuess *guess) {
  if (!guess->fields) guess->fields = ARENA_ZEROED(b->arena, PlaceGuess, MAX_OBJECT_CAPACITY);
  return guess->fields;
}

static void allocate_escaping(Builder *b, LoopHeader *header, Ref ref, PlaceGuess *guess,
                              int depth) {
  if (guess->escapes || assumes_nothing(header) || depth > MAX_VIRTUAL_DEPTH) materialize(b, ref);
  const Virtual *object = virtual_of(b, ref);
  if (!object) return;
  FOR_EACH (checked, header->checked)
    if (*checked == ref) return;
  ARENA_ADD(b->arena, header->checked, ref);
  for (int i = 0; i < object->count; i++)
    allocate_escaping(b, header, object->fields[i], &field_guesses(b, guess)[i], depth + 1);
}

static Carried *find_carried(const LoopHeader *header, Ref ref) {
  FOR_EACH (carried, header->objects)
    if (carried->start->ref == ref) return carried;
  return NULL;
}

// Returns what the place holds in the loop. An object's first place has the guesses about it.
static Ref start_place(Builder *b, LoopHeader *header, Ref ref, PlaceGuess *guess, bool changes) {
  ref = resolved(b, ref);
  const Virtual *before = virtual_of(b, ref);
  if (!before) return changes && ref != DEAD_SLOT ? start_phi(b, header, ref, guess->type) : ref;
  if (find_carried(header, ref)) return ref;
  Virtual *object = change_virtual(b, before);
  ARENA_ADD(b->arena, header->objects, ((Carried){object, NONE, guess}));
  for (int i = 0; i < object->count; i++) {
    PlaceGuess *field = &field_guesses(b, guess)[i];
    // A variable has a box only because it is assigned, so an integer there is likely to change.
    if (object->shape == SHAPE_BOX && !field->type.kinds && is_only(b, object->fields[i], KIND_INT))
      field->type = type_of_kinds(KIND_INT);
    object->fields[i] = start_place(b, header, object->fields[i], field, field->type.kinds);
  }
  return ref;
}

LoopHeader *enter_header(Builder *b, const Node *loop) {
  LoopGuess *guess = guess_for(b, loop);
  LoopHeader *header = ARENA_TAKE(b->arena, LoopHeader, 1);
  *header = (LoopHeader){.guess = guess,
                         .block = new_block(b),
                         .entry = b->state.block,
                         .changed_before = b->loops.changed_aliases};
  Ref *stack = b->state.stack.items;
  FOR_EACH (place, guess->places)
    allocate_escaping(b, header, stack[place->index], &place->guess, 0);
  header->first_phi = b->graph->instructions.count;
  FOR_EACH (place, guess->places) {
    Ref first = stack[place->index];
    stack[place->index] = place->start =
        start_place(b, header, first, &place->guess, place->is_written);
    if (place->start >= header->first_phi && !place->may_rise && is_only(b, first, KIND_INT))
      info_of(b, place->start)->ceiling = first;
  }
  end_with_jump(b, header->block);
  b->state.block = header->block;
  b->loops.changed_aliases = 0;
  forget_memory(b, guess->changed_aliases | (assumes_nothing(header) ? ALL_MUTABLE : 0));
  for (int i = 0; i < b->state.known_count; i++)
    header->trusted_aliases |= (uint64_t)1 << b->state.known[i].address.alias;
  return header;
}

// Whether the object can stand for the header's: it has its layout, and shares the same places.
static bool is_like(const LoopHeader *header, const Carried *carried, const Virtual *now) {
  if (!have_same_layout(carried->start, now)) return false;
  FOR_EACH (other, header->objects)
    if (other->end != NONE && (other == carried) != (other->end == now->ref)) return false;
  return true;
}

// Compares what a place held at the header with what it holds now.
static void close_place(Builder *b, LoopHeader *header, Ref start, Ref end, PlaceGuess *guess) {
  Carried *carried = find_carried(header, start);
  const Virtual *now = virtual_of(b, end);
  if (start >= header->first_phi) { // It has a phi.
    close_phi(b, header, start, resolved(b, end), &guess->type);
  } else if (!carried) { // A field that was guessed not to change.
    if (start == DEAD_SLOT || resolved(b, end) == start) return;
    guess->type = known_type(b, resolved(b, end));
    header->is_wrong = true;
  } else if (!is_like(header, carried, now)) {
    carried->guess->escapes = header->is_wrong = true;
  } else if (carried->end == NONE) { // The first of the places that hold this object.
    carried->end = now->ref;
    for (int i = 0; i < now->count; i++)
      close_place(b, header, carried->start->fields[i], now->fields[i], &carried->guess->fields[i]);
  }
}

bool return_to_header(Builder *b, LoopHeader *header) {
  LoopGuess *guess = header->guess;
  FOR_EACH (place, guess->places)
    if (is_reachable(b) &&
        (place->start >= header->first_phi || find_carried(header, place->start)))
      close_place(b, header, place->start, b->state.stack.items[place->index], &place->guess);
  // Feeding a phi may have allocated an object that had already been compared.
  FOR_EACH (carried, header->objects)
    if (carried->end != NONE && !virtual_of(b, carried->end))
      carried->guess->escapes = header->is_wrong = true;
  if (is_reachable(b)) {
    guess->changed_aliases |= b->loops.changed_aliases;
    header->is_wrong |= (b->loops.changed_aliases & header->trusted_aliases) != 0;
  }
  b->loops.changed_aliases |= header->changed_before;
  end_with_jump(b, header->block);
  guess->wrong_count += header->is_wrong;
  return !header->is_wrong;
}
