// An arena is one of the C library's obstacks.
#include "jit/graph/arena.h"

#include <stdlib.h>
#include <sys/param.h>

enum { CHUNK_SIZE = 64 << 10, SHORTEST_LIST = 8 };

void arena_open(Arena *arena) {
  obstack_specify_allocation(arena, CHUNK_SIZE, sizeof(void *), malloc, free);
}

void arena_close(Arena *arena) {
  obstack_free(arena, NULL);
}

void *arena_grow_list(Arena *arena, const void *items, int *capacity, int wanted,
                      size_t item_size) {
  int larger = MAX(MAX(wanted, SHORTEST_LIST), *capacity * 2);
  void *grown = arena_take(arena, (size_t)larger * item_size);
  if (*capacity) memcpy(grown, items, (size_t)*capacity * item_size);
  *capacity = larger;
  return grown;
}
