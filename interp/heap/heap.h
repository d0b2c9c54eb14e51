// Garbage-collected memory for the engine's own data: nodes, shapes, lists and messages. A
// program's values start in nursery.h instead, and collector.h says how both are collected.
//
// The collector scans the stack, cells from allocate() and explicit roots, and never static data or
// malloc memory. Outside the stack, only a pointer to the start of a cell, or a Value, keeps the
// cell alive.
//
// Allocation never returns NULL: when memory runs out, it throws through the HeapClient.
#pragma once

#include "interp/values/value.h"

#include <stdarg.h>

// A cell's size is a multiple of the granule.
enum { GRANULE = 16, MAX_SMALL_CELL = 256 };

// Zeroed memory that may hold references.
void *allocate(size_t size);
// Uninitialized memory that holds none.
void *allocate_plain(size_t size);
// Never needed, but lets allocate() reuse a cell while that is still in the processor's cache.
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

// The collector takes any word on the stack for a reference, so a leftover one would keep a dead
// value alive; see tree/stale.h. This zeroes the unused stack, where the next frames will be.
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

// uthash keeps its tables in collected memory too. Include it after this file.
#define uthash_malloc(size) allocate(size)
#define uthash_free(pointer, size) ((void)0)
