// The memory of one compilation: taken by bumping a pointer, and freed whole.
//
// The collector does not look into it. So whatever it points to in the heap, such as a node or a
// call of the plan, must be kept alive from elsewhere.
#pragma once

#include <obstack.h>
#include <string.h>

typedef struct obstack Arena;

void arena_open(Arena *arena);
void arena_close(Arena *arena);

// Uninitialized memory. Where there is none left, the C library ends the process.
static inline void *arena_take(Arena *arena, size_t size) {
  void *memory = obstack_alloc(arena, size);
  if (!memory) __builtin_unreachable();
  return memory;
}

#define ARENA_TAKE(arena, type, count) ((type *)arena_take(arena, sizeof(type) * (size_t)(count)))
#define ARENA_ZEROED(arena, type, count) \
  ((type *)memset(ARENA_TAKE(arena, type, count), 0, sizeof(type) * (size_t)(count)))

void *arena_grow_list(Arena *arena, const void *items, int *capacity, int wanted, size_t item_size);

// Makes room for this many items in a LIST that lives in the arena.
#define ARENA_RESERVE(arena, list, wanted)                                                      \
  do {                                                                                          \
    if ((wanted) > (list).capacity)                                                             \
      (list).items =                                                                            \
          arena_grow_list(arena, (list).items, &(list).capacity, wanted, sizeof *(list).items); \
  } while (0)

// Like LIST_ADD. The item must not depend on the list's count.
#define ARENA_ADD(arena, list, ...)               \
  do {                                            \
    ARENA_RESERVE(arena, list, (list).count + 1); \
    (list).items[(list).count] = __VA_ARGS__;     \
    (list).count++;                               \
  } while (0)
