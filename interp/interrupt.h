// How Ctrl-C stops a program, whatever it is doing.
//
// The interpreter looks at a flag in each call and each iteration. A single operation on a huge
// value can take seconds too, and a test in each of its inner loops would slow it. But no guest
// code runs after an interrupt, so nobody would see such work half done. It is therefore marked as
// abandonable, and the signal's handler throws from the middle of it.
#pragma once

#include "interp/values/value.h"

#include <signal.h>
#include <stdatomic.h>

// Belongs to the process, as signals do.
extern volatile sig_atomic_t is_work_abandonable;

// Returns the setting that it replaces.
static inline sig_atomic_t set_abandonable(sig_atomic_t is_abandonable) {
  sig_atomic_t before = is_work_abandonable;
  atomic_signal_fence(memory_order_seq_cst);
  is_work_abandonable = is_abandonable;
  atomic_signal_fence(memory_order_seq_cst);
  return before;
}

static inline void restore_abandonable(const sig_atomic_t *before) {
  set_abandonable(*before);
}

// Marks the rest of the enclosing block. That may allocate, but it must not call malloc(), use a
// stream, or change what the listeners read afterwards: trees, shapes, symbols and functions.
#define ABANDONABLE_IF(condition)                                                      \
  __attribute__((cleanup(restore_abandonable), unused)) sig_atomic_t was_abandonable = \
      set_abandonable(condition)
#define ABANDONABLE ABANDONABLE_IF(true)

// For a signal's handler. Makes the interpreter stop at its next call or iteration.
void note_interrupt(Engine *engine, int signal);
// For a handler that has noted one, with the signal mask that the code under it had. Jumps out of
// that code if it is compiled, abandonable or the collector's; otherwise it must be tried again.
void abandon_work(Engine *engine, bool is_in_compiled_code, const sigset_t *mask);

_Noreturn void throw_interrupt(Engine *engine);
