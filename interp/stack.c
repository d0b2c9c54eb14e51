// Guest calls nest on the C stack, so programs run on a large one of their own. Only the pages
// that are used take memory.
//
//   top | compiled and interpreted calls | interpreted calls only | reserve |
//                           compiled_stack_limit             stack_limit
//
// Compiled code does not count its depth. Past its limit it hands each call to the interpreter,
// which does. So a stack overflow is always the interpreter's to report, and never comes early.
#include "interp/stack.h"

#include "interp/heap/collector.h"

#include <sanitizer/common_interface_defs.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <ucontext.h>

enum {
#ifdef __SANITIZE_ADDRESS__
  // Its frames are large, each longjmp() costs it a pass over the stack, and it gives up on 64 MB.
  COMPILED_BYTES_PER_CALL = 16,
  INTERPRETED_BYTES_PER_CALL = 32768,
#else
  COMPILED_BYTES_PER_CALL = 64,
  INTERPRETED_BYTES_PER_CALL = 8192,
#endif
  // For one call's own tree, the parser, the compiler and the collector.
  RESERVE = 48 << 20,
  SMALLEST_STACK = RESERVE + (16 << 20),
  SHALLOW_PART = 8 << 20,
  // A gap above the stack, so that the collector cannot take a pointer to the stack's top for one
  // to a cell that was mapped right after it.
  UNUSED_END = 1 << 16,
  ADDRESS_SPACE_SHARE = 4,
};

// makecontext() passes only integers, and a process has one such stack at a time.
static struct {
  char *base;
  size_t size;
  int (*action)(void *context);
  void *context;
  int result;
} stack;

#ifndef __SANITIZE_ADDRESS__
#define __sanitizer_start_switch_fiber(...) ((void)0)  // NOLINT: the sanitizer's own names
#define __sanitizer_finish_switch_fiber(...) ((void)0) // NOLINT
#endif

const void *guest_stack_top(void) {
  return stack.base + stack.size;
}

static void run_action(void) {
  const void *outer_base __attribute__((unused));
  size_t outer_size __attribute__((unused));
  __sanitizer_finish_switch_fiber(NULL, &outer_base, &outer_size);
  heap_use_stack(stack.base + stack.size);
  heap_start();
  wipe_stack(DEEP_WIPE); // Starting the heap has left stale pointers into it.
  stack.result = stack.action(stack.context);
  __sanitizer_start_switch_fiber(NULL, outer_base, outer_size);
}

// Where address space is capped, a smaller stack still serves all but the deepest programs, and
// leaves most of the space to the heap.
static bool map_stack(size_t size) {
  struct rlimit space;
  if (getrlimit(RLIMIT_AS, &space) == 0)
    size = MIN(size, MAX(space.rlim_cur / ADDRESS_SPACE_SHARE, SMALLEST_STACK));
  for (; size >= SMALLEST_STACK; size -= size / 4) {
    stack.size = size & ~(size_t)0xffff;
    stack.base = mmap(NULL, stack.size + UNUSED_END, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack.base != MAP_FAILED) return true;
  }
  stack.base = NULL;
  return false;
}

// Endless recursion touches every page that it is given, so by default there is a ceiling.
static size_t room_for_calls(int max_depth) {
  const size_t default_ceiling = (size_t)2 << 30;
  size_t room = (size_t)max_depth * INTERPRETED_BYTES_PER_CALL;
  return max_depth == DEFAULT_MAX_DEPTH ? MIN(room, default_ceiling) : room;
}

int with_guest_stack(int max_depth, int (*action)(void *context), void *context) {
  if (stack.base) return action(context);
  if (!map_stack(SMALLEST_STACK + room_for_calls(max_depth))) {
    fputs("Resource exhausted: No memory for the stack\n", stderr);
    return 1;
  }
  // Past its first pages, a deep recursion would spend most of its time in page faults.
  madvise(stack.base, stack.size - SHALLOW_PART, MADV_HUGEPAGE);
  stack.action = action;
  stack.context = context;
  ucontext_t outer, inner;
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = stack.base, .ss_size = stack.size};
  inner.uc_link = &outer;
  makecontext(&inner, run_action, 0);
  // swapcontext() would be shorter, but AddressSanitizer warns about it on every run.
  volatile bool has_run = false;
  getcontext(&outer);
  if (!has_run) {
    has_run = true;
    __sanitizer_start_switch_fiber(NULL, stack.base, stack.size);
    setcontext(&inner);
  }
  __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
  munmap(stack.base, stack.size + UNUSED_END);
  stack.base = NULL;
  return stack.result;
}

static void give_compiled_code(Engine *engine, size_t size) {
  engine->compiled_stack_limit =
      (uintptr_t)guest_stack_top() - MIN(size, (stack.size - RESERVE) / 4);
}

void set_stack_limits(Engine *engine) {
  engine->stack_limit = (uintptr_t)stack.base + RESERVE;
  give_compiled_code(engine, (1 << 20) + (size_t)engine->max_depth * COMPILED_BYTES_PER_CALL);
}

bool widen_compiled_stack(Engine *engine) {
  uintptr_t before = engine->compiled_stack_limit;
  give_compiled_code(engine, ((uintptr_t)guest_stack_top() - before) / 2 * 3);
  return engine->compiled_stack_limit < before;
}
