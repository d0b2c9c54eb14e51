// Decides when to collect the nursery, and when bdwgc marks and sweeps the whole heap.
//
// Each full collection is followed by a budget of bytes to take from bdwgc before the next. The
// budget grows with what survived, so the cost of marking stays in proportion to what caused it.
#include "interp/heap/internals.h"
#include "interp/heap/weak.h"
#include "interp/interrupt.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <errno.h>
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <time.h>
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
  NURSERY_SHARE = 8, // Of the heap's limit, at most.
  STRESS_DIVISOR = 32,
  // Under stress the nursery grows by a byte after this many collections, so that a long run ends.
  STRESS_SLOWDOWN = 16,
  STRESS_STACK_DIVISOR = 256,
  // A full heap that frees less than this share of itself would do little but collect.
  USEFUL_SHARE = 16,
  // Room past the limit to report that it was reached, and to run the shutdown hooks.
  GRACE = 8 * MEGABYTE,
  HUGE_PAGE = 2 * MEGABYTE,
};

static struct {
  bool is_started, is_stressed, is_announcing;
  char *stack_top;
  size_t limit, lent, lent_for_gaps, collections;
  int kinds[CONTENTS_COUNT]; // bdwgc's, for the nursery's pages.
  ptrdiff_t budget;
  const HeapClient *client;
  HeapObserver *observer;
  void *observer_context;
  char message[128];
  volatile sig_atomic_t has_stopped;
  jmp_buf *volatile way_out; // Set during work_interruptibly().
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

static void on_collection_event(GC_EventType event) {
  if (event != GC_EVENT_RECLAIM_START) return;
  clear_weak_references();
  if (heap.is_stressed) verify_barrier();
  // An interrupt must not jump out of free().
  ABANDONABLE_IF(false);
  jmp_buf *way_out = heap.way_out;
  heap.way_out = NULL;
  release_pages();
  heap.way_out = way_out;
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
  GC_set_on_collection_event(on_collection_event);
  for (Contents contents = 0; contents < CONTENTS_COUNT; contents++) {
    bool is_scanned = contents != HOLDS_BYTES;
    heap.kinds[contents] =
        (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, is_scanned, is_scanned);
  }
  heap_set_limit(heap.limit ? heap.limit : default_limit());
  heap.budget = heap.is_stressed ? 0 : SMALLEST_BUDGET + NURSERY_SIZE;
}

bool holds_references(int kind) {
  return kind != GC_I_PTRFREE && kind != heap.kinds[HOLDS_BYTES];
}

static size_t nursery_size(void) {
  return MIN(NURSERY_SIZE, heap.limit / NURSERY_SHARE);
}

void heap_set_limit(size_t bytes) {
  heap.limit = bytes;
  GC_set_max_heap_size(bytes + heap.lent);
  set_nursery_budget(heap.is_stressed ? 0 : nursery_size(), heap.is_stressed);
}

void heap_lend(size_t bytes) {
  heap.lent += bytes;
  GC_set_max_heap_size(heap.limit + heap.lent);
}

void heap_stress(void) {
  heap.is_stressed = true;
  heap.budget = 0;
  set_nursery_budget(0, true);
}

const HeapClient *heap_serve(const HeapClient *client) {
  const HeapClient *previous = heap.client;
  heap.client = client;
  return previous;
}

void heap_observe(HeapObserver *observer, void *context) {
  heap.observer = observer;
  heap.observer_context = context;
}

static size_t bytes_in_use(void) {
  return GC_get_heap_size() - GC_get_free_bytes();
}

bool heap_can_spare(size_t size) {
  return bytes_in_use() + size <= heap.limit / 2;
}

static size_t stack_in_use(void) {
  return (size_t)(heap.stack_top - (char *)__builtin_frame_address(0));
}

static int64_t nanoseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void report(Collection collection) {
  if (!heap.observer) return;
  ABANDONABLE_IF(false);
  int error = errno; // Whoever is allocating may be about to describe it.
  collection.finished_at = nanoseconds_now();
  heap.observer(heap.observer_context, &collection);
  errno = error;
}

// The client may allocate, so the budget is lifted meanwhile, lest that start a full collection.
// Reaching the heap's limit still does.
static void announce_collection(void) {
  if (!heap.client || heap.is_announcing) return;
  ptrdiff_t budget = heap.budget;
  heap.budget = PTRDIFF_MAX;
  heap.is_announcing = true;
  heap.client->will_collect();
  heap.is_announcing = false;
  heap.budget = budget;
}

// Each young collection scans the whole stack, so the deeper that is, the longer the next one
// waits.
void collect_nursery(void) {
  ABANDONABLE_IF(false);
  if (heap.has_stopped) return;
  Collection collection = {.started_at = nanoseconds_now()};
  announce_collection();
  wipe_stack(SHALLOW_WIPE);
  tenure_survivors(heap.stack_top, heap_roots(), &collection);
  rewind_nursery();
  set_nursery_budget(heap.is_stressed ? stack_in_use() / STRESS_STACK_DIVISOR +
                                            heap.collections++ / STRESS_SLOWDOWN
                                      : MAX(nursery_size(), stack_in_use()),
                     heap.is_stressed);
  report(collection);
}

// The nursery has just been collected, so every live cell is bdwgc's.
static void collect_all(void) {
  drop_free_lists();
  void *held, *held_end;
  list_held_cells(&held, &held_end);
  GC_add_roots(held, held_end);
  wipe_stack(DEEP_WIPE);
  GC_gcollect();
  GC_remove_roots(held, held_end);
  size_t live = bytes_in_use() + stack_in_use();
  size_t budget = MAX(live, MIN(MAX(live * GENEROUS_FACTOR, SMALLEST_BUDGET), GENEROUS_BUDGET));
  heap.budget = (ptrdiff_t)(heap.is_stressed ? live / STRESS_DIVISOR + heap.collections * GRANULE
                                             : budget + nursery_size());
}

static size_t whole_heap(void) {
  return GC_get_heap_size() + GC_get_unmapped_bytes();
}

_Noreturn void run_out_of_memory(size_t wanted) {
  if (whole_heap() + wanted + MEGABYTE > heap.limit)
    snprintf(heap.message, sizeof heap.message,
             OUT_OF_MEMORY " (the heap's limit is %zu MB; see --max-heap)", heap.limit / MEGABYTE);
  else
    snprintf(heap.message, sizeof heap.message,
             OUT_OF_MEMORY " (the system let the heap grow to only %zu MB)",
             whole_heap() / MEGABYTE);
  GC_set_max_heap_size(heap.limit + heap.lent + GRACE);
  heap.is_announcing = false;
  if (heap.client) heap.client->exhausted(heap.message);
  fflush(stdout);
  fprintf(stderr, "%s\n", heap.message);
  exit(1);
}

// Asks the collector for memory, and gives NULL if the heap cannot grow.
typedef void *(*Take)(size_t size, int kind);

// Takes memory or, without `take`, collects everything, in a way that an interrupt can jump out of.
// Collecting a large heap takes seconds, and so does clearing a huge cell. Neither changes a live
// cell, so both can be left half done, as long as the collector is never called again.
__attribute__((noinline)) static void *work_interruptibly(Take take, size_t size, int kind) {
  jmp_buf way_out = {0}; // setjmp() leaves most of it as it finds it.
  if (heap.has_stopped || setjmp(way_out)) return NULL;
  heap.way_out = &way_out;
  void *memory = take ? take(size, kind) : (collect_all(), NULL);
  heap.way_out = NULL;
  return memory;
}

// Returns whether that has freed enough to be of use.
static bool collect_fully(void) {
  collect_nursery();
  int64_t started_at = nanoseconds_now();
  work_interruptibly(NULL, 0, 0);
  if (heap.has_stopped) return false;
  report((Collection){.is_full = true, .started_at = started_at, .survived = bytes_in_use()});
  return whole_heap() - bytes_in_use() >= whole_heap() / USEFUL_SHARE;
}

static void *try_to_take(Take take, size_t size, int kind) {
  return size < LARGE_CELL && !heap.has_stopped ? take(size, kind)
                                                : work_interruptibly(take, size, kind);
}

// Touching fresh memory page by page takes a tenth of a short run. So a heap that is past its first
// steps grows by 2 MB pages, and asks the kernel for them. The range may have holes, which do no
// harm.
static void grow_by_huge_pages(void) {
  if (heap.has_stopped || whole_heap() < HUGE_PAGE / 4 || GC_get_free_bytes() >= HUGE_PAGE / 8 ||
      GC_get_unmapped_bytes() || !GC_expand_hp(roundup(whole_heap() / 8, 2 * HUGE_PAGE)))
    return;
  uintptr_t low = (uintptr_t)GC_least_plausible_heap_addr & -(uintptr_t)getpagesize();
  madvise((void *)low, (uintptr_t)GC_greatest_plausible_heap_addr - low, MADV_HUGEPAGE);
}

// Cells never move, so a few scattered survivors can leave a heap that is mostly empty with no gap
// for a large cell. It may then outgrow its limit, by half at most.
static bool lend_for_lack_of_gap(size_t size) {
  size_t step = size + MEGABYTE;
  if (!heap_can_spare(size) || heap.lent_for_gaps + step > heap.limit / 2) return false;
  heap.lent_for_gaps += step;
  heap_lend(step);
  return true;
}

// Collects first if the budget is spent, and charges it `cost`. NULL once collecting has stopped.
static void *obtain(Take take, size_t size, int kind, size_t cost) {
  if (heap.budget <= 0) collect_fully();
  grow_by_huge_pages();
  void *memory = try_to_take(take, size, kind);
  if (!memory && collect_fully()) memory = try_to_take(take, size, kind);
  if (!memory && !heap.has_stopped && lend_for_lack_of_gap(size))
    memory = try_to_take(take, size, kind);
  if (!memory && !heap.has_stopped) run_out_of_memory(size);
  heap.budget -= (ptrdiff_t)cost;
  return memory;
}

void *resize_private(void *memory, size_t size) {
  ABANDONABLE_IF(false);
  memory = realloc(memory, size);
  if (memory) return memory;
  heap.has_stopped = true; // A young collection may be half done.
  run_out_of_memory(size);
}

bool has_heap_stopped(void) {
  return heap.has_stopped;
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
  void *chain;
  GC_generic_malloc_many(size, kind, &chain);
  return chain;
}

void *take_cells(size_t size, Contents contents) {
  return obtain(take_chain, size, heap.kinds[contents], PAGE_SIZE);
}

size_t size_given_for(size_t size) {
  const void *cell = obtain(GC_generic_malloc, size, GC_I_PTRFREE, size);
  return cell ? GC_size(cell) : size;
}

void *take_old_cells(size_t size, bool is_scanned) {
  int kind = is_scanned ? GC_I_NORMAL : GC_I_PTRFREE;
  return size > MAX_SMALL_CELL ? obtain(GC_generic_malloc, size, kind, size)
                               : obtain(take_chain, size, kind, PAGE_SIZE);
}
