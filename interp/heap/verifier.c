// Checks the write barrier, under --stress=gc.
//
// A store that skips the barrier lets a young collection free a cell that is still in use. That
// leaves a reference from an old cell to a free one, which a full marking brings to light.
#include "interp/heap/internals.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <stdio.h>
#include <stdlib.h>

static bool refers_to_free_cell(uintptr_t word) {
  if (!is_young(word)) return false;
  uintptr_t offset = (word - (uintptr_t)page_at(word)->start) % page_at(word)->cell_size;
  return offset == 0 || offset == TAG_CELL;
}

static void check_cell(void *cell, size_t size, void *unused) {
  (void)unused;
  // A stale word on the stack may have marked a free cell.
  if (is_young((uintptr_t)cell) || !holds_references(GC_get_kind_and_size(cell, NULL))) return;
  for (const uintptr_t *word = cell; (const char *)word < (char *)cell + size; word++) {
    if (!refers_to_free_cell(*word)) continue;
    fprintf(stderr,
            "Internal error: word %td of an old cell of %zu bytes missed the write barrier\n",
            word - (const uintptr_t *)cell, size);
    abort();
  }
}

void verify_barrier(void) {
  GC_enumerate_reachable_objects_inner(check_cell, NULL);
}
