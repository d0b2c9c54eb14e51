// The header of a loop, where its entry and its end meet.
//
// The state there depends on the loop's end, which is not translated yet. So the builder guesses,
// hopefully: that variables keep their types, that memory does not change, and that virtual
// objects stay virtual, with phis for the fields that change. Where the end shows a guess to be
// wrong, the guess is widened and the whole graph is built again.
#include "interp/tree/cases.h"
#include "jit/translate/translate.h"

// About one place on the stack.
typedef struct PlaceGuess {
  Type type;         // What an iteration leaves there.
  bool escapes;      // Whether a virtual object there has to be allocated.
  Type *field_types; // Else the same for its fields; no kinds for one that does not change.
} PlaceGuess;

typedef struct LoopGuess {
  const Call *call;
  const Node *node;
  uint64_t changed_aliases;
  PlaceGuess places[];
} LoopGuess;

typedef struct Header {
  LoopGuess *guess;
  int block, entry;
  uint64_t changed_before;
  Ref *phis;               // By place; NONE for one that has none.
  const Virtual **objects; // By place; NULL for one that holds none.
} Header;

static LoopGuess *guess_for(Builder *b, const Node *node) {
  const Call *call = b->scope->call;
  FOR_EACH (guess, b->guesses->loops)
    if ((*guess)->call == call && (*guess)->node == node) return *guess;
  LoopGuess *guess =
      allocate(sizeof(LoopGuess) + (size_t)b->state.stack.count * sizeof(PlaceGuess));
  *guess = (LoopGuess){call, node, 0};
  LIST_ADD(b->guesses->loops, guess);
  return guess;
}

// Ranges grow in a few big steps, so that guessing ends soon.
static Type widen(Type type) {
  int64_t narrow_high = (int64_t)from_int(NARROW_MAX);
  return (Type){type.kinds, type.low >= 0 ? 0 : INT64_MIN,
                type.high <= narrow_high ? narrow_high : INT64_MAX};
}

static Ref start_phi(Builder *b, const Header *header, Ref value, Type guessed) {
  Type type = widen(join_types(known_type(b, value), guessed));
  b->state.block = header->block;
  Ref phi = new_phi(b, b->guesses->assume_nothing ? type_of_kinds(KIND_ANY) : type);
  b->state.block = header->entry;
  move_to_phi(b, phi, value);
  return phi;
}

static void close_phi(Builder *b, Ref phi, Ref value, Type *guessed) {
  Type type = known_type(b, value);
  *guessed = join_types(*guessed, type);
  if (is_subtype(type, info_of(b, phi)->type))
    move_to_phi(b, phi, value);
  else
    b->guesses->were_wrong = true;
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
  if (!guess->field_types) guess->field_types = NEW_ARRAY(Type, MAX_OBJECT_CAPACITY);
  Virtual *object = change_virtual(b, object_at(b, place));
  for (int i = 0; i < object->count; i++) {
    object->fields[i] = resolve_in(b, &b->state, object->fields[i]);
    if (guess->field_types[i].kinds)
      object->fields[i] = start_phi(b, header, object->fields[i], guess->field_types[i]);
  }
  return object;
}

Header *enter_header(Builder *b, const Node *loop) {
  int height = b->state.stack.count, hello = hello_slot(b);
  Header *header = NEW(Header);
  *header =
      (Header){guess_for(b, loop), new_block(b),           b->state.block,
               b->changed_aliases, NEW_ARRAY(Ref, height), NEW_ARRAY(const Virtual *, height)};
  bool *is_written = NEW_ARRAY(bool, height + 1), assumes_nothing = b->guesses->assume_nothing;
  find_variables(loop, is_written + b->scope->base, false);
  if (hello >= 0) is_written[b->scope->base + hello] = true;

  Ref *stack = b->state.stack.items;
  for (int place = 0; place < height; place++) {
    if (header->guess->places[place].escapes || assumes_nothing) materialize(b, stack[place]);
    allocate_fields(b, place);
  }
  for (int place = 0; place < height; place++) {
    stack[place] = resolve_in(b, &b->state, stack[place]);
    if (object_at(b, place))
      header->objects[place] = start_object(b, header, place);
    else if (is_written[place] && stack[place] != NONE)
      stack[place] = header->phis[place] =
          start_phi(b, header, stack[place], header->guess->places[place].type);
  }
  end_with_jump(b, header->block);
  b->state.block = header->block;
  b->changed_aliases = 0;
  forget_memory(b, assumes_nothing ? ALL_MUTABLE : header->guess->changed_aliases);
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

static void close_object(Builder *b, const Header *header, int place) {
  PlaceGuess *guess = &header->guess->places[place];
  if (!is_like_header(b, header, place)) {
    guess->escapes = b->guesses->were_wrong = true;
    return;
  }
  const Virtual *before = header->objects[place], *now = object_at(b, place);
  for (int i = 0; first_place_of(b, place) == place && i < now->count; i++) {
    Ref value = resolve_in(b, &b->state, now->fields[i]);
    if (guess->field_types[i].kinds) {
      close_phi(b, before->fields[i], value, &guess->field_types[i]);
    } else if (value != before->fields[i]) {
      guess->field_types[i] = known_type(b, value);
      b->guesses->were_wrong = true;
    }
  }
}

void return_to_header(Builder *b, Header *header) {
  LoopGuess *guess = header->guess;
  int height = is_reachable(b) ? b->state.stack.count : 0;
  // This may allocate, so it comes before looking at which objects are still virtual.
  for (int place = 0; place < height; place++) {
    if (header->phis[place] != NONE)
      close_phi(b, header->phis[place], b->state.stack.items[place], &guess->places[place].type);
    if (header->objects[place]) allocate_fields(b, place);
  }
  for (int place = 0; place < height; place++)
    if (header->objects[place]) close_object(b, header, place);
  if (is_reachable(b) && b->changed_aliases & ~guess->changed_aliases) {
    guess->changed_aliases |= b->changed_aliases;
    b->guesses->were_wrong |= !b->guesses->assume_nothing;
  }
  b->changed_aliases |= header->changed_before;
  end_with_jump(b, header->block);
}
