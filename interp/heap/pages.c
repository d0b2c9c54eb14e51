// Where young cells come from.
//
// The nursery borrows cells from bdwgc, a page or so at a time, and notes them in a bitmap for each
// page. A cell that survives is an ordinary cell of bdwgc's from then on. The others form runs
// between the survivors, and each size has a pointer that goes through its runs in turn:
//
//   | old | free free free | old old | free free ... free |
//           ^next          ^limit
#include "interp/heap/internals.h"
#include "interp/interrupt.h"

#include <stdlib.h>
#include <sys/param.h>

// A fragmented page, whose runs are down to this many bytes, on average, is not worth going through
// again.
enum { SHORTEST_RUN = 512 };
enum { MAX_GRANULES = MAX_SHARING_CELL / GRANULE };

typedef struct SizeClass {
  Page *pages;
  Page **current; // The link to the page being used, or NULL before the first.
  unsigned index; // The first cell there that has not been handed out.
} SizeClass;

FreeRun young_runs[CONTENTS_COUNT][SIZE_CLASS_COUNT];
StoreTotals store_totals;
Page *page_table[PAGE_TABLE_SIZE];

static struct {
  SizeClass classes[CONTENTS_COUNT][SIZE_CLASS_COUNT];
  uint16_t rounded_sizes[MAX_GRANULES + 1];
  ptrdiff_t budget;
  bool is_stressed;
} nursery;

static size_t class_size(size_t number) {
  return number <= MAX_GRANULES ? number * GRANULE : (number - MAX_GRANULES) * PAGE_SIZE;
}

static Page **bucket_of(const Page *page) {
  return &page_table[(uintptr_t)page->start / PAGE_SIZE % PAGE_TABLE_SIZE];
}

static Page *add_page(uintptr_t address, size_t cell_size, Contents contents) {
  size_t count = howmany(cell_size, PAGE_SIZE);
  Page *pages = resize_private(NULL, count * sizeof(Page));
  for (size_t i = 0; i < count; i++) {
    pages[i] = (Page){.start = (char *)(address - address % PAGE_SIZE + i * PAGE_SIZE),
                      .reciprocal = cell_size < PAGE_SIZE ? UINT32_MAX / cell_size + 1 : 0,
                      .cell_size = (uint32_t)cell_size,
                      .pages_before = (uint8_t)i,
                      .contents = (uint8_t)contents};
    pages[i].next_in_table = *bucket_of(&pages[i]);
    *bucket_of(&pages[i]) = &pages[i];
  }
  return pages;
}

static void remove_page(Page *first) {
  for (Page *page = first; page < first + howmany(first->cell_size, PAGE_SIZE); page++) {
    Page **link = bucket_of(page);
    while (*link != page)
      link = &(*link)->next_in_table;
    *link = page->next_in_table;
  }
  free(first);
}

// A small `int` that is written over half of a stale pointer makes an address close to a multiple
// of 4 GB. A cell there would be held for as long as that word lasts, with all that it leads to.
static bool attracts_stale_words(const void *cell) {
  enum { MARGIN = 16 * PAGE_SIZE };
  return (uint32_t)((uintptr_t)cell + MARGIN) < 2 * MARGIN;
}

// Puts the pages of some more cells where the class has got to, which is the end of its list.
static void borrow_cells(SizeClass *class, size_t cell_size, Contents contents) {
  void **cell = take_cells(cell_size, contents);
  if (!class->current) class->current = &class->pages;
  for (Page *page = NULL; cell; cell = *cell) {
    if (attracts_stale_words(cell)) continue;
    if (!page || (uintptr_t)cell - (uintptr_t)page->start >= PAGE_SIZE) {
      page = page_at((uintptr_t)cell);
      if (!page) page = add_page((uintptr_t)cell, cell_size, contents);
      if (!page->is_listed) {
        page->is_listed = true;
        page->next = *class->current;
        *class->current = page;
      }
    }
    flip_bit(page->young, cell_index(page, (uintptr_t)cell));
  }
}

// The first cell from `index` on whose bit is `wanted`, or else one past all that a page can have.
static unsigned find_bit(const uint64_t *bitmap, unsigned index, bool wanted) {
  for (; index < CELL_WORDS * 64; index += 64 - index % 64) {
    uint64_t rest = (wanted ? bitmap[index / 64] : ~bitmap[index / 64]) >> index % 64;
    if (rest) return index + (unsigned)__builtin_ctzll(rest);
  }
  return index;
}

static bool is_fragmented(const Page *page) {
  int cells = 0, runs = 0;
  for (int i = 0; i < CELL_WORDS; i++) {
    cells += __builtin_popcountll(page->young[i]);
    runs += __builtin_popcountll(page->young[i] & ~(page->young[i] << 1));
  }
  return cells * (int)page->cell_size <= SHORTEST_RUN * runs;
}

// Goes on to the next run of the class, if it has one.
static bool find_run(SizeClass *class, FreeRun *run) {
  if (!class->current) class->current = &class->pages;
  for (Page *page; (page = *class->current); class->index = 0) {
    unsigned first = find_bit(page->young, class->index, true);
    if (first == CELL_WORDS * 64) {
      class->current = &page->next;
      continue;
    }
    class->index = nursery.is_stressed ? first + 1 : find_bit(page->young, first, false);
    *run = (FreeRun){page->start + first * page->cell_size,
                     page->start + class->index * page->cell_size};
    return true;
  }
  return false;
}

__attribute__((noinline)) static char *start_next_run(FreeRun *run) {
  ABANDONABLE_IF(false);
  size_t number = (size_t)(run - young_runs[0]), size = class_size(number % SIZE_CLASS_COUNT);
  Contents contents = (Contents)(number / SIZE_CLASS_COUNT);
  SizeClass *class = &nursery.classes[contents][number % SIZE_CLASS_COUNT];
  if (nursery.budget <= 0) collect_nursery();
  while (!has_heap_stopped() && !find_run(class, run))
    borrow_cells(class, size, contents);
  if (has_heap_stopped()) {
    run->next = allocate(size);
    run->limit = run->next + size;
  }
  nursery.budget -= run->limit - run->next;
  if (contents != HOLDS_BYTES) memset(run->next, 0, (size_t)(run->limit - run->next));
  return run->next;
}

// A collection scans the frames from here to the collector, which have words that they never write.
// A pointer that an earlier call left in one would be found each time, so those words are wiped.
char *refill_run(FreeRun *run) {
  {
    Value next_frames[SHALLOW_WIPE / 2 / sizeof(Value)];
    wipe_words(next_frames, sizeof next_frames / sizeof(Value));
  }
  return start_next_run(run);
}

// bdwgc rounds larger sizes up, to keep them few. The nursery must cut a page as bdwgc does.
static size_t rounded_size(size_t size) {
  uint16_t *rounded = &nursery.rounded_sizes[(size + GRANULE - 1) / GRANULE];
  if (!*rounded) *rounded = (uint16_t)size_given_for(roundup(size, GRANULE));
  return *rounded;
}

void *allocate_store(Contents contents, size_t size) {
  if (size > MAX_YOUNG_CELL) return contents == HOLDS_BYTES ? allocate_plain(size) : allocate(size);
  if (size <= MAX_SHARING_CELL)
    return allocate_young(contents, size > MAX_SMALL_CELL ? rounded_size(size) : MAX(size, 1));
  FreeRun *run = &young_runs[contents][MAX_GRANULES + howmany(size, PAGE_SIZE)];
  char *cell = refill_run(run);
  run->next = run->limit;
  return cell;
}

void grow_store(void *place, size_t used, size_t size) {
  void *store = allocate_store(HOLDS_VALUES, size), **pointer = place;
  if (used) memcpy(store, *pointer, used);
  // A store that was too large to be young has had its own young values remembered.
  if (size > MAX_YOUNG_CELL && used <= MAX_YOUNG_CELL) remember_words(store, used / sizeof(Value));
  *pointer = store;
  remember_slot(pointer);
}

static bool has_held_cells(const Page *page) {
  return memcmp(page->held, (uint64_t[2][CELL_WORDS]){0}, sizeof page->held) != 0;
}

// Leaves the page's free cells to bdwgc's next sweep. The page leaves the table too, if it can, or
// the table's chains would grow with the old heap.
static void give_up(Page *page) {
  // What is left in a free cell would look to the verifier like a fault.
  for (unsigned index = 0; nursery.is_stressed && index < CELL_WORDS * 64; index++)
    if (has_bit(page->young, index))
      memset(page->start + index * page->cell_size, 0, page->cell_size);
  page->is_listed = false;
  memset(page->young, 0, sizeof page->young);
  if (!has_held_cells(page)) remove_page(page);
}

// Only the pages that were used since the last collection can have changed.
static void drop_fragmented_pages(SizeClass *class) {
  const Page *end = *class->current ? (*class->current)->next : NULL;
  for (Page **link = &class->pages, *page; (page = *link) != end;) {
    if (is_fragmented(page)) {
      *link = page->next;
      give_up(page);
    } else {
      link = &page->next;
    }
  }
}

void rewind_nursery(void) {
  for (Contents contents = 0; contents < CONTENTS_COUNT; contents++) {
    for (int number = 1; number < SIZE_CLASS_COUNT; number++) {
      SizeClass *class = &nursery.classes[contents][number];
      if (!class->current) continue;
      drop_fragmented_pages(class);
      *class = (SizeClass){.pages = class->pages};
      young_runs[contents][number] = (FreeRun){0};
    }
  }
}

void set_nursery_budget(size_t budget, bool is_stressed) {
  nursery.budget = (ptrdiff_t)budget;
  nursery.is_stressed = is_stressed;
}

void release_pages(void) {
  memset(nursery.classes, 0, sizeof nursery.classes);
  memset(young_runs, 0, sizeof young_runs);
  for (Page **bucket = page_table; bucket < page_table + PAGE_TABLE_SIZE; bucket++) {
    for (Page *page = *bucket, *next; page; page = next) {
      next = page->next_in_table;
      if (!page->pages_before) give_up(page);
    }
  }
}
