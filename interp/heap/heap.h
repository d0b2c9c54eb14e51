// The heap. bdwgc collects it, behind a nursery for the program's values; see nursery.h. What is
// allocated here is old from the start, as suits the engine's own data.
//
// The collector belongs to the process, so all engines share it. It scans the stack, cells from
// allocate() and explicit roots, and never static data or malloc memory. Outside the stack, only
// a pointer to the start of a cell, or a Value, keeps the cell alive.
//
// Allocation never returns NULL: when memory runs out, it tells its client.
#pragma once

#include "interp/values/value.h"

#include <stdarg.h>

enum { GRANULE = 16, MAX_SMALL_CELL = 256 };

// Names the high end of the stack that the caller now runs on.
void heap_use_stack(void *top);
// Starts the collector, once; later calls do nothing.
void heap_start(void);
void heap_set_limit(size_t bytes);
// Lets the heap grow this much further past its limit, for data that is not the program's.
void heap_lend(size_t bytes);
// Collects far more often than needed and checks the write barrier, to expose a reference that the
// collector cannot see.
void heap_stress(void);

typedef struct Collection {
  bool is_full;
  int64_t started_at, finished_at; // In nanoseconds, by CLOCK_MONOTONIC.
  size_t survived; // In bytes: the young cells or, if it is full, all pages that have a live cell.
  size_t scanned;  // The bytes that a young one has looked at, apart from the stack.
} Collection;

// Is told of each collection, whichever engine caused it. That is in the middle of some allocation
// or store, so it must not allocate from the heap.
typedef void HeapObserver(void *context, const Collection *collection);
// Replaces the one observer, perhaps with NULL.
void heap_observe(HeapObserver *observer, void *context);
// Whether a cache of this size would leave at least half of the heap's limit free.
bool heap_can_spare(size_t size);

// Whoever is running a program.
typedef struct HeapClient {
  void (*will_collect)(void);             // A chance to let go of what it no longer needs.
  void (*exhausted)(const char *message); // Gets a lasting message, and must not return.
} HeapClient;

// Gives back the previous client.
const HeapClient *heap_serve(const HeapClient *client);

// Zeroes the free stack, whose old words the next frames would show to the collector.
enum { SHALLOW_WIPE = 1 << 10, DEEP_WIPE = 16 << 10 };
void wipe_stack(size_t size);

// Zeroes an even number of words, even if nothing will read them.
ALWAYS_INLINE void wipe_words(void *words, size_t count) {
  typedef Value Pair __attribute__((vector_size(2 * sizeof(Value)), aligned(8), may_alias));
#pragma GCC unroll 16
  for (size_t i = 0; i < count / 2; i++)
    ((volatile Pair *)words)[i] = (Pair){0};
}

// Reads a value and leaves no copy behind for the collector to find.
static inline Value take_value(Value *place) {
  Value value = *place;
  *(volatile Value *)place = VALUE_UNSET;
  return value;
}

// These three are for a signal's handler. After the first, memory comes from malloc() for good.
void heap_stop_collecting(void);
// Whether the collector is in the middle of what may take long.
bool heap_is_busy(void);
// Once collecting has stopped, jumps out of that work, to the allocation that began it.
_Noreturn void heap_abandon_work(void);

// Zeroed memory that may hold references.
void *allocate(size_t size);
// Uninitialized memory that holds none.
void *allocate_plain(size_t size);
// Lets allocate() use one of its cells again at once, while that is still in the processor's cache.
void deallocate(void *cell, size_t size);
// Zeroed memory that is scanned, and stays until release_root().
void *allocate_root(size_t size);
void release_root(void *words);

#define NEW(type) ((type *)allocate(sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)allocate(sizeof(type) * (size_t)(count)))

// printf into collected memory.
char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);
char *format_text_list(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

// A growable list in collected memory; all zero is the empty list.
#define LIST(type) \
  struct {         \
    type *items;   \
    int count;     \
    int capacity;  \
  }

void *grow_list(void *items, int *capacity, size_t item_size);

#define LIST_ADD(list, ...)                                                        \
  do {                                                                             \
    __typeof__(*(list).items) added_item = __VA_ARGS__;                            \
    if ((list).count == (list).capacity)                                           \
      (list).items = grow_list((list).items, &(list).capacity, sizeof added_item); \
    (list).items[(list).count++] = added_item;                                     \
  } while (0)

// Takes the pointer `item` out of a list, if it is there, and keeps the order.
#define LIST_REMOVE(list, item)                                 \
  do {                                                          \
    int kept = 0;                                               \
    while (kept < (list).count && (list).items[kept] != (item)) \
      kept++;                                                   \
    if (kept == (list).count) break;                            \
    (list).count--;                                             \
    memmove((list).items + kept, (list).items + kept + 1,       \
            (size_t)((list).count - kept) * sizeof(void *));    \
    (list).items[(list).count] = NULL;                          \
  } while (0)

// `item` points at each element in turn. The list must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name to declare
#define FOR_EACH(item, list)                                                                       \
  for (__typeof__(&*(list).items) item = (list).items; item && item < (list).items + (list).count; \
       item++)
// NOLINTEND(bugprone-macro-parentheses)

// uthash keeps its tables in collected memory too. Include it after this file.
#define uthash_malloc(size) allocate(size)
#define uthash_free(pointer, size) ((void)0)
