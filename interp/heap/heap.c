// Allocating the engine's own data; see heap.h.
#include "interp/heap/internals.h"
#include "interp/interrupt.h"

#include <gc/gc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

// Free cells by whether they are scanned and by size, chained through their first words.
static void *free_lists[2][MAX_SMALL_CELL / GRANULE + 1];
static Root *roots;

void drop_free_lists(void) {
  memset(free_lists, 0, sizeof free_lists);
}

const Root *heap_roots(void) {
  return roots;
}

static void *allocate_old(size_t size, bool is_scanned) {
  size_t granules = MAX((size + GRANULE - 1) / GRANULE, 1);
  void **cell;
  if (size > MAX_SMALL_CELL) {
    cell = take_old_cells(size, is_scanned);
  } else {
    void **list = &free_lists[is_scanned][granules];
    cell = LIKELY(*list) ? *list : take_old_cells(granules * GRANULE, is_scanned);
    if (LIKELY(cell)) {
      *list = *cell;
      *cell = NULL;
    }
  }
  if (LIKELY(cell)) return cell;
  // An interrupt has stopped the collector.
  ABANDONABLE_IF(false);
  cell = calloc(granules, GRANULE);
  if (!cell) run_out_of_memory(size);
  return cell;
}

void *allocate(size_t size) {
  return allocate_old(size, true);
}

void *allocate_plain(size_t size) {
  return allocate_old(size, false);
}

void deallocate(void *cell, size_t size) {
  if (size > MAX_SMALL_CELL) return;
  void **list = &free_lists[true][howmany(size, GRANULE)];
  memset(cell, 0, size);
  *(void **)cell = *list;
  *list = cell;
}

// Compiled code reaches a low address with shorter instructions. It is right at any address, so
// this is only a hint to the system.
static void *address_for_root(void) {
  enum { FIRST_ROOT = 0x60000000 };
  if (!roots) return (void *)FIRST_ROOT;
  return (void *)roundup((uintptr_t)roots->words + roots->size, (size_t)getpagesize());
}

void *allocate_root(size_t size) {
  Root *root = mmap(address_for_root(), sizeof(Root) + size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (root == MAP_FAILED) run_out_of_memory(size);
  *root = (Root){roots, size};
  roots = root;
  GC_add_roots(root->words, (char *)root->words + size);
  return root->words;
}

void release_root(void *words) {
  Root **link = &roots;
  while ((*link)->words != words)
    link = &(*link)->next;
  Root *root = *link;
  *link = root->next;
  GC_remove_roots(words, (char *)words + root->size);
  munmap(root, sizeof(Root) + root->size);
}

char *format_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments);
  va_end(arguments);
  return text;
}

char *format_text_list(const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
  va_end(measured);
  char *text = allocate_plain(size);
  vsnprintf(text, size, format, arguments);
  return text;
}

void *grow_list(void *items, int *capacity, size_t item_size) {
  if (*capacity > INT32_MAX / 2) run_out_of_memory((size_t)*capacity * 2 * item_size);
  int larger = *capacity ? *capacity * 2 : 4;
  void *grown = allocate((size_t)larger * item_size);
  if (*capacity) {
    ABANDONABLE_IF((size_t)*capacity * item_size >= LARGE_CELL);
    memcpy(grown, items, (size_t)*capacity * item_size);
  }
  *capacity = larger;
  return grown;
}

__attribute__((noinline, no_sanitize_address)) void wipe_stack(size_t size) {
  char area[DEEP_WIPE]; // alloca() would leave a gap of its own.
  explicit_bzero(area + sizeof area - size, size);
}
