// Executable memory. No page of it is ever writable and executable at once.
//
// Code is packed into chunks, since most functions are far smaller than a page. A chunk goes back
// to the system once all the code in it has been freed.
#include "jit/quick/passes.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

enum { CHUNK_SIZE = 64 << 10, CODE_ALIGNMENT = 64 };

typedef struct Chunk {
  struct Chunk *_Atomic next; // A signal handler walks the list.
  char *start;
  size_t size, used;
  int code_count;
} Chunk;

// Like the heap, it belongs to the process. The first is the one being filled.
static Chunk *_Atomic chunks;

static Chunk *add_chunk(size_t size) {
  Chunk *chunk = malloc(sizeof *chunk);
  if (!chunk) return NULL;
  size = roundup(size, CHUNK_SIZE);
  *chunk =
      (Chunk){chunks, mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), size, 0, 0};
  if (chunk->start != MAP_FAILED) {
    chunks = chunk;
    return chunk;
  }
  free(chunk);
  return NULL;
}

void *place_code(const void *bytes, size_t size) {
  Chunk *chunk = chunks;
  if (!chunk || chunk->used + size > chunk->size) chunk = add_chunk(size);
  if (!chunk || mprotect(chunk->start, chunk->size, PROT_READ | PROT_WRITE) != 0) return NULL;
  char *code = memcpy(chunk->start + chunk->used, bytes, size);
  if (mprotect(chunk->start, chunk->size, PROT_READ | PROT_EXEC) != 0) return NULL;
  __builtin___clear_cache(code, code + size); // On AArch64, stores bypass the instruction cache.
  chunk->used += roundup(size, CODE_ALIGNMENT);
  chunk->code_count++;
  return code;
}

static Chunk *_Atomic *link_to_chunk_of(const void *address) {
  Chunk *_Atomic *link = &chunks;
  while (*link && (uintptr_t)address - (uintptr_t)(*link)->start >= (*link)->size)
    link = &(*link)->next;
  return link;
}

bool quick_contains(const void *address) {
  return *link_to_chunk_of(address) != NULL;
}

void quick_free(QuickCode code) {
  Chunk *_Atomic *link = link_to_chunk_of(code.entry);
  Chunk *chunk = *link;
  if (--chunk->code_count > 0) return;
  *link = chunk->next;
  munmap(chunk->start, chunk->size);
  free(chunk);
}
