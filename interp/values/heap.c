// bdwgc marks and sweeps; this file decides when.
//
// Each collection is followed by a budget of bytes to allocate before the next. The budget grows
// with what survived, so the cost of marking stays in proportion to the allocation that caused it.
#include "interp/values/heap.h"

#include "interp/interrupt.h"
#include "interp/values/recycling.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#define MEGABYTE ((size_t)1 << 20)
#define LARGEST_DEFAULT_LIMIT (4096 * MEGABYTE)
#define OUT_OF_MEMORY "Resource exhausted: Out of memory"

enum {
  // A small heap stays in the processor's cache. It may grow to several times what is live, up to
  // a point; past that it only doubles.
  SMALLEST_BUDGET = 2 * MEGABYTE,
  GENEROUS_BUDGET = 24 * MEGABYTE,
  GENEROUS_FACTOR = 8,
  STRESS_DIVISOR = 32,
  // A full heap that frees less than this share of itself would do little but collect.
  USEFUL_SHARE = 16,
  // Room past the limit to report that it was reached, and to run the shutdown hooks.
  GRACE = 8 * MEGABYTE,
  // From this size, clearing or copying a cell is long work.
  LARGE_CELL = MEGABYTE,
};

// The lists are no roots. A collection empties them, and so takes back their cells.
FreeLists free_lists;

static struct {
  bool is_started, is_stressed;
  char *stack_top;
  size_t limit, live;
  ptrdiff_t budget;
  const HeapClient *client;
  char message[128];
  volatile sig_atomic_t has_stopped;
  jmp_buf *volatile way_out; // Of the collector's present work, if that may take long.
} heap;

static void *set_stack_top(void *top) {
  GC_set_stackbottom(NULL, &(struct GC_stack_base){.mem_base = top});
  return NULL;
}

void heap_use_stack(void *top) {
  heap.stack_top = top;
  if (heap.is_started)
    GC_call_with_alloc_lock(set_stack_top, top);
  else
    set_stack_top(top);
}

static size_t default_limit(void) {
  size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  return MIN(LARGEST_DEFAULT_LIMIT, memory / 2);
}

// bdwgc lets dozens of variables override its settings, on which the layout of cells depends.
static void drop_collector_variables(void) {
  char **kept = environ;
  if (!kept) return;
  for (char **variable = environ; *variable; variable++)
    if (strncmp(*variable, "GC_", strlen("GC_")) != 0) *kept++ = *variable;
  *kept = NULL;
}

void heap_start(void) {
  if (heap.is_started) return;
  heap.is_started = true;
  drop_collector_variables();
  GC_set_all_interior_pointers(0);
  GC_set_no_dls(1);
  GC_set_markers_count(1);
  GC_set_dont_precollect(1);
  GC_set_warn_proc(GC_ignore_warn_proc);
  GC_init();
  GC_set_disable_automatic_collection(1);
  GC_register_displacement(TAG_CELL);
  start_recycling();
  heap_set_limit(heap.limit ? heap.limit : default_limit());
  heap.budget = heap.is_stressed ? 0 : SMALLEST_BUDGET;
}

void heap_set_limit(size_t bytes) {
  heap.limit = bytes;
  GC_set_max_heap_size(bytes);
}

void heap_stress(void) {
  heap.is_stressed = true;
  heap.budget = 0;
}

const HeapClient *heap_serve(const HeapClient *client) {
  const HeapClient *previous = heap.client;
  heap.client = client;
  return previous;
}

__attribute__((noinline, no_sanitize_address)) void wipe_stack(size_t size) {
  char area[DEEP_WIPE]; // alloca() would leave a gap of its own.
  explicit_bzero(area + sizeof area - size, size);
}

static size_t bytes_in_use(void) {
  return GC_get_heap_size() - GC_get_free_bytes();
}

static void collect(bool may_recycle) {
  free_lists = (FreeLists){0};
  wipe_stack(DEEP_WIPE);
  size_t kept = collect_and_recycle(may_recycle && heap.live <= GENEROUS_BUDGET / 2);
  size_t stack = heap.stack_top ? (size_t)(heap.stack_top - (char *)__builtin_frame_address(0)) : 0;
  size_t live = heap.live = bytes_in_use() - kept + stack;
  size_t budget = MAX(live, MIN(MAX(live * GENEROUS_FACTOR, SMALLEST_BUDGET), GENEROUS_BUDGET));
  heap.budget = (ptrdiff_t)(heap.is_stressed ? live / STRESS_DIVISOR : budget);
}

static size_t whole_heap(void) {
  return GC_get_heap_size() + GC_get_unmapped_bytes();
}

static _Noreturn void exhaust(size_t wanted) {
  if (whole_heap() + wanted + MEGABYTE > heap.limit)
    snprintf(heap.message, sizeof heap.message,
             OUT_OF_MEMORY " (the heap's limit is %zu MB; see --max-heap)", heap.limit / MEGABYTE);
  else
    snprintf(heap.message, sizeof heap.message,
             OUT_OF_MEMORY " (the system let the heap grow to only %zu MB)",
             whole_heap() / MEGABYTE);
  GC_set_max_heap_size(heap.limit + GRACE);
  if (heap.client) heap.client->exhausted(heap.message);
  fflush(stdout);
  fprintf(stderr, "%s\n", heap.message);
  exit(1);
}

// Asks the collector for memory, and gives NULL if the heap cannot grow.
typedef void *(*Take)(size_t size, int kind);

// Collecting a large heap takes seconds, and so does clearing a huge cell. Neither changes a live
// cell, so both can be left half done, as long as the collector is never called again.
__attribute__((noinline)) static void *take_slowly(Take take, size_t size, int kind) {
  jmp_buf way_out = {0}; // setjmp() leaves most of it as it finds it.
  if (setjmp(way_out)) return NULL;
  heap.way_out = &way_out;
  if (heap.budget <= 0) collect(true);
  void *memory = take(size, kind);
  if (!memory) {
    collect(false);
    size_t whole = whole_heap();
    if (whole - bytes_in_use() >= whole / USEFUL_SHARE) memory = take(size, kind);
  }
  heap.way_out = NULL;
  return memory;
}

static void *take_uncollected(size_t size) {
  ABANDONABLE_IF(false);
  return calloc(1, size);
}

// The client may allocate, so it gets a budget meanwhile.
static void announce_collection(void) {
  heap.budget = PTRDIFF_MAX;
  if (heap.client && !heap.has_stopped) heap.client->will_collect();
  heap.budget = 0;
}

static void *obtain(Take take, size_t size, int kind, size_t cost) {
  if (heap.budget <= 0) announce_collection();
  bool is_quick = heap.budget > 0 && size < LARGE_CELL && !heap.has_stopped;
  void *memory = is_quick ? take(size, kind) : NULL;
  if (!memory && !heap.has_stopped) memory = take_slowly(take, size, kind);
  if (!memory && heap.has_stopped) memory = take_uncollected(size);
  if (!memory) exhaust(size);
  heap.budget -= (ptrdiff_t)cost;
  return memory;
}

void heap_stop_collecting(void) {
  heap.has_stopped = true;
}

bool heap_is_busy(void) {
  return heap.way_out != NULL;
}

_Noreturn void heap_abandon_work(void) {
  jmp_buf *way_out = heap.way_out;
  heap.way_out = NULL;
  longjmp(*way_out, 1);
}

static void *take_chain(size_t size, int kind) {
  return take_cells(size / GRANULE, kind == GC_I_NORMAL);
}

void *refill_scanned(size_t granules) {
  return obtain(take_chain, granules * GRANULE, GC_I_NORMAL, BLOCK_SIZE);
}

void *refill_plain(size_t granules) {
  return obtain(take_chain, granules * GRANULE, GC_I_PTRFREE, BLOCK_SIZE);
}

void *allocate(size_t size) {
  if (size > MAX_SMALL_CELL) return obtain(GC_generic_malloc, size, GC_I_NORMAL, size);
  void **cell = allocate_small(size ? size : 1);
  *cell = NULL;
  return cell;
}

void *allocate_plain(size_t size) {
  if (size > MAX_SMALL_CELL) return obtain(GC_generic_malloc, size, GC_I_PTRFREE, size);
  return allocate_small_plain(size ? size : 1);
}

void *allocate_root(size_t size) {
  char *root =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
  if (root == MAP_FAILED) exhaust(size);
  GC_add_roots(root, root + size);
  return root;
}

void release_root(void *root, size_t size) {
  GC_remove_roots(root, (char *)root + size);
  munmap(root, size);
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
  if (*capacity > INT32_MAX / 2) exhaust((size_t)*capacity * 2 * item_size);
  int larger = *capacity ? *capacity * 2 : 4;
  void *grown = allocate((size_t)larger * item_size);
  if (*capacity) {
    ABANDONABLE_IF((size_t)*capacity * item_size >= LARGE_CELL);
    memcpy(grown, items, (size_t)*capacity * item_size);
  }
  *capacity = larger;
  return grown;
}
