// Invalidating code, and freeing it once nothing runs it.
//
// Compiled code keeps no record of its activations. They are found as the collector finds pointers:
// any word on the stack that could be a return address is one. So it does not matter how a call
// ends, whether by a return, an exit, or a throw from a signal's handler.
#include "jit/code.h"

#include "interp/stack.h"

#include <stdlib.h>

enum { DEAD_CODES_PER_SEARCH = 32 };

Code *code_new(CodeList *list, Compilation *compilation) {
  Code *code = NEW(Code);
  CodeWords *words = malloc(sizeof *words);
  if (!words) return NULL;
  *words = (CodeWords){.validity = VALUE_FAILED, .code = code};
  *code = (Code){.next = list->first, .compilation = compilation, .words = words};
  list->first = code;
  compilation->code = code;
  return code;
}

const char *code_name(const Compilation *compilation) {
  const Unit *unit = compilation->unit;
  char *name = format_text("%.200s_%s%d", target_name(unit->target), unit->loop ? "loop_" : "",
                           compilation->id);
  for (char *dollar; (dollar = strchr(name, '$'));)
    *dollar = '_';
  return name;
}

void code_discard(CodeList *list, Code *code) {
  code->words->validity = 0;
  code->graph = NULL;
  list->dead_count++;
}

typedef struct Extent {
  uintptr_t start, end;
  Code *code;
} Extent;

static int by_start(const void *left, const void *right) {
  const Extent *a = left, *b = right;
  return (a->start > b->start) - (a->start < b->start);
}

// A return address lies just past its call, which may be the code's last instruction.
static int locate_return(const void *key, const void *element) {
  const Extent *extent = element;
  uintptr_t address = *(const uintptr_t *)key;
  return address <= extent->start ? -1 : address > extent->end;
}

// On AArch64 a function may sign the return address that it saves, in the upper bits.
static uintptr_t without_signature(void *word) {
#ifdef __aarch64__
  word = __builtin_aarch64_xpaclri(word); // Does nothing on a processor that cannot sign.
#endif
  return (uintptr_t)word;
}

// Also sets each code's `is_running`.
__attribute__((no_sanitize_address)) size_t count_activations(const CodeList *list) {
  LIST(Extent) extents = {0};
  for (Code *code = list->first; code; code = code->next) {
    code->is_running = false;
    uintptr_t quick = (uintptr_t)code->quick.entry, gcc = (uintptr_t)code->compilation->entry;
    if (quick) LIST_ADD(extents, (Extent){quick, quick + code->quick.size, code});
    if (code->library)
      LIST_ADD(
          extents,
          (Extent){gcc, gcc + (size_t)code->compilation->details.made_by[TIER_GCC].size, code});
  }
  if (!extents.count) return 0;
  qsort(extents.items, (size_t)extents.count, sizeof(Extent), by_start);
  size_t count = 0;
  void *const *top = guest_stack_top();
  for (void *const *word = __builtin_frame_address(0); word < top; word++) {
    const Extent *extent = bsearch(&(uintptr_t){without_signature(*word)}, extents.items,
                                   (size_t)extents.count, sizeof(Extent), locate_return);
    if (extent) extent->code->is_running = true;
    count += extent != NULL;
  }
  return count;
}

static void code_free(Code *code) {
  if (code->quick.entry) quick_free(code->quick);
  if (code->library) library_release(code->library);
  free(code->words);
  code->compilation->code = NULL;
}

void free_dead_code(CodeList *list) {
  if (list->dead_count < DEAD_CODES_PER_SEARCH) return;
  list->dead_count = 0;
  count_activations(list);
  for (Code *_Atomic *link = &list->first; *link;) {
    Code *code = *link;
    if (code->is_running || code->compilation->outcome == COMPILATION_INSTALLED) {
      link = &code->next;
    } else {
      *link = code->next;
      code_free(code);
    }
  }
}

bool interrupt_code(const CodeList *list, const void *address) {
  bool is_compiled = quick_contains(address);
  for (const Code *code = list->first; code; code = code->next) {
    code->words->validity = 0;
    is_compiled |= code->library && library_contains(code->library, (uintptr_t)address);
  }
  return is_compiled;
}
