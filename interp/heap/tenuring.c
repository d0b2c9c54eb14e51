// A young collection, and the write barrier that feeds it.
//
// To tenure a cell, or make it old, is to clear its bit in its page. Marking never leaves the young
// cells, so it costs what survives, whatever the size of the old heap. It takes any word that
// points into a cell for a reference, and so needs to know nothing of shapes.
//
// One list, `pending`, is both the remembered set and the mark stack: the barrier adds to it
// between collections, and marking empties it. Each collection starts by adding the held cells,
// which nursery.h explains.
#include "interp/heap/internals.h"
#include "interp/interrupt.h"

#include <gc/gc.h>
#include <gc/gc_mark.h>

// A remembered set of this size starts a collection. A loop that stores young values but allocates
// nothing would otherwise grow it without end.
enum { MAX_REMEMBERED = 1 << 15 };
enum { FIRST_CAPACITY = 256, LOOK_AHEAD = 12 };

// A large store fills whole pages. It is remembered in pieces of this size, known as cards.
enum { CARD_SIZE = 64, KNOWN_CARDS = 4096 };

// Words to scan.
typedef struct Span {
  uintptr_t *start; // If the count is 0, this is itself a reference to keep alive.
  uint32_t count;
  bool has_header;
} Span;

typedef struct Spans {
  Span *items;
  size_t count, capacity;
} Spans;

static struct {
  Spans pending;
  Spans held;
  int turn; // Which of a page's two bitmaps lists the held cells.
  size_t tenured_bytes;
  size_t stack_size; // At the last collection.
  bool has_dirty_cards;
  uintptr_t dirty_cards[KNOWN_CARDS]; // By hash: some of those that are pending already.
} young;

static void grow(Spans *spans) {
  ABANDONABLE_IF(false); // The list would be left pointing at freed memory.
  size_t capacity = spans->capacity ? spans->capacity * 2 : FIRST_CAPACITY;
  spans->items = resize_private(spans->items, capacity * sizeof(Span));
  spans->capacity = capacity;
}

ALWAYS_INLINE void add(Spans *spans, Span span) {
  if (UNLIKELY(spans->count == spans->capacity)) grow(spans);
  spans->items[spans->count++] = span;
}

static void remember(Span span) {
  add(&young.pending, span);
  // Each collection goes through the whole stack, so the list may grow as large as that too.
  if (LIKELY(young.pending.count < MAX_REMEMBERED + young.stack_size / sizeof(Span))) return;
  collect_nursery();
  young.pending.count = 0; // In case collecting has stopped.
}

void remember_slot(const void *slot) {
  if (is_young(*(const uintptr_t *)slot) && !is_young((uintptr_t)slot))
    remember((Span){(uintptr_t *)slot, 1, false});
}

void remember_in_large_store(const Value *slot) {
  uintptr_t card = (uintptr_t)slot / CARD_SIZE * CARD_SIZE;
  uintptr_t *known = &young.dirty_cards[card / CARD_SIZE % KNOWN_CARDS];
  if (*known == card || !is_young(*slot)) return;
  *known = card;
  young.has_dirty_cards = true;
  remember((Span){(uintptr_t *)card, CARD_SIZE / sizeof(uintptr_t), false});
}

void remember_words(const void *start, size_t count) {
  if (count && !is_young((uintptr_t)start))
    remember((Span){(uintptr_t *)start, (uint32_t)count, false});
}

void remember_cell(void *cell, size_t count, const Value *extra, size_t extra_count) {
  *(uint64_t *)cell &= ~NEEDS_BARRIER;
  if (extra_count) add(&young.pending, (Span){(uintptr_t *)extra, (uint32_t)extra_count, false});
  remember((Span){cell, (uint32_t)count, true});
}

void *keep_cell(void *cell) {
  if (is_young((uintptr_t)cell)) remember((Span){cell, 0, false});
  return cell;
}

static Span span_of_cell(const Page *page, unsigned index) {
  return (Span){(uintptr_t *)(page->start + index * page->cell_size),
                page->cell_size / sizeof(uintptr_t), page->contents == HOLDS_HEADER};
}

ALWAYS_INLINE void tenure(uintptr_t word) {
  Page *page = page_at(word);
  if (!page) return;
  unsigned index = cell_index(page, word);
  if (!has_bit(page->young, index)) return;
  flip_bit(page->young, index);
  young.tenured_bytes += page->cell_size;
  if (page->contents != HOLDS_BYTES) add(&young.pending, span_of_cell(page, index));
}

// Returns how many words it has looked at.
static size_t tenure_pending(void) {
  size_t scanned = 0;
  // The heap's bounds rule out most words that are not addresses, with no look at the page table.
  uintptr_t low = (uintptr_t)GC_least_plausible_heap_addr;
  uintptr_t width = (uintptr_t)GC_greatest_plausible_heap_addr - low;
  while (young.pending.count) {
    Span span = young.pending.items[--young.pending.count];
    // What the barrier has remembered lies all over the old heap.
    if (young.pending.count >= LOOK_AHEAD)
      __builtin_prefetch(young.pending.items[young.pending.count - LOOK_AHEAD].start, 1);
    scanned += span.count;
    if (!span.count) tenure((uintptr_t)span.start);
    if (span.has_header) span.start[0] |= NEEDS_BARRIER;
    for (uint32_t i = span.has_header; i < span.count; i++)
      if (span.start[i] - low < width) tenure(span.start[i]);
  }
  return scanned;
}

static void hold(uintptr_t word) {
  Page *page = page_at(word);
  if (!page) return;
  unsigned index = cell_index(page, word);
  bool may_be_unfinished = has_bit(page->young, index) || has_bit(page->held[!young.turn], index);
  if (may_be_unfinished && page->contents != HOLDS_BYTES && page->cell_size <= MAX_SHARING_CELL &&
      !has_bit(page->held[young.turn], index)) {
    flip_bit(page->held[young.turn], index);
    add(&young.held, span_of_cell(page, index));
  }
  tenure(word);
}

__attribute__((noinline, no_sanitize_address)) static void scan_stack(const void *top) {
  for (const uintptr_t *word = __builtin_frame_address(0); (const void *)word < top; word++)
    hold(*word);
}

// The cells that were held until now are looked at once more, and stay held only if they are still
// on the stack.
__attribute__((noinline)) static void renew_held_cells(const void *stack_top) {
  __builtin_unwind_init(); // Puts the registers that calls preserve on the stack.
  size_t first = young.pending.count, count = young.held.count;
  for (size_t i = 0; i < count; i++)
    add(&young.pending, young.held.items[i]);
  young.held.count = 0;
  young.turn = !young.turn;
  scan_stack(stack_top);
  for (size_t i = first; i < first + count; i++) {
    uintptr_t cell = (uintptr_t)young.pending.items[i].start;
    Page *page = page_at(cell);
    flip_bit(page->held[!young.turn], cell_index(page, cell));
  }
}

void tenure_survivors(const void *stack_top, const Root *roots, Collection *collection) {
  young.stack_size = (size_t)((const char *)stack_top - (char *)__builtin_frame_address(0));
  young.tenured_bytes = 0;
  if (young.has_dirty_cards) memset(young.dirty_cards, 0, sizeof young.dirty_cards);
  young.has_dirty_cards = false;
  renew_held_cells(stack_top);
  for (const Root *root = roots; root; root = root->next)
    add(&young.pending,
        (Span){(uintptr_t *)root->words, (uint32_t)(root->size / sizeof(uintptr_t)), false});
  collection->scanned = tenure_pending() * sizeof(uintptr_t);
  collection->survived = young.tenured_bytes;
}

void list_held_cells(void **start, void **end) {
  *start = young.held.items;
  *end = young.held.items + young.held.count;
}
