// A compilation's machine code in both tiers, from its making until no call runs it any more.
#pragma once

#include "jit/compile.h"
#include "jit/gcc/library.h"
#include "jit/quick/quick.h"

// The words that the code reads and writes. They come from malloc(), for a low address.
typedef struct CodeWords {
  Heat heat;
  Value validity; // See Linkage.
  struct Code *code;
} CodeWords;

typedef struct Code {
  struct Code *_Atomic next; // A signal handler walks the list.
  Compilation *compilation;
  CodeWords *words;
  Exits exits;
  Graph *graph; // For as long as GCC may want it.
  QuickCode quick;
  int64_t counting_from; // Where its countdown was last set.
  Library *library;      // With GCC's code, once that has taken over.
  bool is_running;       // When the stack was last searched.
} Code;

// All the code that has not been freed.
typedef struct CodeList {
  Code *_Atomic first;
  int dead_count; // Discarded since the last search for code to free.
} CodeList;

// Also becomes the compilation's `code`. NULL, with errno set, if there is no memory.
Code *code_new(CodeList *list, Compilation *compilation);
// The name that profilers and debuggers show, such as fib_3 or main_loop_4.
const char *code_name(const Compilation *compilation);
// Invalidates the code: each activation of it will deoptimize when its present call returns.
void code_discard(CodeList *list, Code *code);
// Once enough has been discarded, frees what no call is running.
void free_dead_code(CodeList *list);
// Roughly how many calls of compiled code have yet to return; never too few.
size_t count_activations(const CodeList *list);
// As Backend.interrupt.
bool interrupt_code(const CodeList *list, const void *address);
