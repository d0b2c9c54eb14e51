// The header of a loop, where its entry and its end meet.
//
// The state there depends on the loop's end, which is not translated yet. So the builder guesses,
// hopefully: that variables keep their types, that memory does not change, and that virtual
// objects stay virtual, with phis for the fields that change. Where the end shows a guess to be
// wrong, the guess is widened and the loop is translated again.
//
// In `for (i = 0; i < n; i = i + 1) { a[i] = i; }`, the first try gives `i` a phi of up to 31 bits
// and keeps all that is known about memory. Its end brings a wider `i`, and changed elements. The
// second try starts from both, and ends as it assumed.
#include "interp/tree/cases.h"
#include "jit/translate/translate.h"

// After this many wrong guesses, a loop assumes nothing.
enum { MAX_WRONG_GUESSES = 16 };

// About one place on the stack.
typedef struct PlaceGuess {
  Type type;         // What an iteration leaves there.
  bool escapes;      // Whether a virtual object there has to be allocated.
  Type *field_types; // Else the same for its fields; no kinds for one that does not change.
} PlaceGuess;

// It lasts for the whole compilation, so an inner loop learns nothing twice.
typedef struct LoopGuess {
  struct LoopGuess *next; // In its bucket.
  const Call *call;
  const Node *node;
  int wrong_count;
  uint64_t changed_aliases;
  bool *is_written; // By place.
  PlaceGuess *places;
} LoopGuess;

typedef struct Header {
  LoopGuess *guess;
  bool is_wrong;
  int block, entry;
  uint64_t changed_before;
  Ref *phis;               // By place; NONE for one that has none.
  const Virtual **objects; // By place; NULL for one that holds none.
} Header;

static LoopGuess *guess_for(Builder *b, const Node *loop) {
  const Call *call = b->scope->call;
  LoopGuess **bucket = &b->guesses[bucket_of(b, (uintptr_t)call, (uintptr_t)loop)];
  for (LoopGuess *guess = *bucket; guess; guess = guess->next)
    if (guess->call == call && guess->node == loop) return guess;
  int height = b->state.stack.count, hello = hello_slot(b);
  LoopGuess *guess = ARENA_TAKE(b->arena, LoopGuess, 1);
  *guess = (LoopGuess){.next = *bucket,
                       .call = call,
                       .node = loop,
                       .is_written = ARENA_ZEROED(b->arena, bool, height),
                       .places = ARENA_ZEROED(b->arena, PlaceGuess, height)};
  find_variables(loop, guess->is_written + b->scope->base, false);
  if (hello >= 0) guess->is_written[b->scope->base + hello] = true;
  return *bucket = guess;
}

static bool assumes_nothing(const Header *header) {
  return header->guess->wrong_count >= MAX_WRONG_GUESSES;
}

// Ranges grow in a few big steps, so that guessing ends soon.
static Type widen(Type type) {
  int64_t narrow_high = (int64_t)from_int(NARROW_MAX);
  return ranged_type(type.kinds, type.low >= 0 ? 0 : INT64_MIN,
                     type.high <= narrow_high ? narrow_high : INT64_MAX);
}

static Ref start_phi(Builder *b, const Header *header, Ref value, Type guessed) {
  Type type = widen(join_types(known_type(b, value), guessed));
  b->state.block = header->block;
  Ref phi = new_phi(b, assumes_nothing(header) ? type_of_kinds(KIND_ANY) : type);
  b->state.block = header->entry;
  move_to_phi(b, phi, value);
  return phi;
}

static void close_phi(Builder *b, Header *header, Ref phi, Ref value, Type *guessed) {
  Type type = known_type(b, value);
  *guessed = join_types(*guessed, type);
  if (is_subtype(type, info_of(b, phi)->type))
    move_to_phi(b, phi, value);
  else
    header->is_wrong = true;
}

static const Virtual *object_at(const Builder *b, int place) {
  return virtual_in(b, &b->state, b->state.stack.items[place]);
}

// Only objects that the stack refers to directly stay virtual.
static void allocate_fields(Builder *b, int place) {
  for (int i = 0; object_at(b, place) && i < object_at(b, place)->count; i++)
    materialize(b, object_at(b, place)->fields[i]);
}

static int first_place_of(const Builder *b, int place) {
  int first = 0;
  while (b->state.stack.items[first] != b->state.stack.items[place])
    first++;
  return first;
}

static const Virtual *start_object(Builder *b, const Header *header, int place) {
  if (first_place_of(b, place) < place) return object_at(b, place);
  PlaceGuess *guess = &header->guess->places[place];
  if (!guess->field_types) guess->field_types = ARENA_ZEROED(b->arena, Type, MAX_OBJECT_CAPACITY);
  Virtual *object = change_virtual(b, object_at(b, place));
  for (int i = 0; i < object->count; i++) {
    object->fields[i] = resolve_in(b, &b->state, object->fields[i]);
    if (guess->field_types[i].kinds)
      object->fields[i] = start_phi(b, header, object->fields[i], guess->field_types[i]);
  }
  return object;
}

Header *enter_header(Builder *b, const Node *loop) {
  int height = b->state.stack.count;
  Header *header = ARENA_TAKE(b->arena, Header, 1);
  *header = (Header){.guess = guess_for(b, loop),
                     .block = new_block(b),
                     .entry = b->state.block,
                     .changed_before = b->changed_aliases,
                     .phis = ARENA_ZEROED(b->arena, Ref, height),
                     .objects = ARENA_ZEROED(b->arena, const Virtual *, height)};
  Ref *stack = b->state.stack.items;
  for (int place = 0; place < height; place++) {
    if (header->guess->places[place].escapes || assumes_nothing(header))
      materialize(b, stack[place]);
    allocate_fields(b, place);
  }
  for (int place = 0; place < height; place++) {
    stack[place] = resolve_in(b, &b->state, stack[place]);
    if (object_at(b, place))
      header->objects[place] = start_object(b, header, place);
    else if (header->guess->is_written[place] && stack[place] != NONE)
      stack[place] = header->phis[place] =
          start_phi(b, header, stack[place], header->guess->places[place].type);
  }
  end_with_jump(b, header->block);
  b->state.block = header->block;
  b->changed_aliases = 0;
  forget_memory(b, assumes_nothing(header) ? ALL_MUTABLE : header->guess->changed_aliases);
  return header;
}

// Whether the place holds an object like the header's, and shares it with the same other places.
static bool is_like_header(const Builder *b, const Header *header, int place) {
  const Virtual *before = header->objects[place], *now = object_at(b, place);
  if (!have_same_layout(before, now)) return false;
  for (int other = 0; other < b->state.stack.count; other++)
    if ((header->objects[other] == before) != (b->state.stack.items[other] == now->ref))
      return false;
  return true;
}

static void close_object(Builder *b, Header *header, int place) {
  PlaceGuess *guess = &header->guess->places[place];
  if (!is_like_header(b, header, place)) {
    guess->escapes = header->is_wrong = true;
    return;
  }
  const Virtual *before = header->objects[place], *now = object_at(b, place);
  if (first_place_of(b, place) < place) return;
  for (int i = 0; i < now->count; i++) {
    Ref value = resolve_in(b, &b->state, now->fields[i]);
    if (guess->field_types[i].kinds) {
      close_phi(b, header, before->fields[i], value, &guess->field_types[i]);
    } else if (value != before->fields[i]) {
      guess->field_types[i] = known_type(b, value);
      header->is_wrong = true;
    }
  }
}

bool return_to_header(Builder *b, Header *header) {
  LoopGuess *guess = header->guess;
  int height = is_reachable(b) ? b->state.stack.count : 0;
  // This may allocate, so it comes before looking at which objects are still virtual.
  for (int place = 0; place < height; place++) {
    if (header->phis[place] != NONE)
      close_phi(b, header, header->phis[place], b->state.stack.items[place],
                &guess->places[place].type);
    if (header->objects[place]) allocate_fields(b, place);
  }
  for (int place = 0; place < height; place++)
    if (header->objects[place]) close_object(b, header, place);
  if (is_reachable(b) && b->changed_aliases & ~guess->changed_aliases) {
    guess->changed_aliases |= b->changed_aliases;
    header->is_wrong |= !assumes_nothing(header);
  }
  b->changed_aliases |= header->changed_before;
  end_with_jump(b, header->block);
  guess->wrong_count += header->is_wrong;
  return !header->is_wrong;
}
