// Stopping a program from a signal's handler; see interrupt.h.
#include "interp/interrupt.h"

#include "interp/engine.h"
#include "interp/heap/collector.h"

volatile sig_atomic_t is_work_abandonable;

void note_interrupt(Engine *engine, int signal) {
  engine->interrupted = signal;
  // Each call tests this limit anyway, so the interrupt needs no test of its own there.
  engine->stack_limit = UINTPTR_MAX;
  heap_stop_collecting();
}

void abandon_work(Engine *engine, bool is_in_compiled_code, const sigset_t *mask) {
  bool can_throw = engine->catcher && (is_in_compiled_code || is_work_abandonable);
  if (!can_throw && !heap_is_busy()) return;
  sigprocmask(SIG_SETMASK, mask, NULL);
  if (heap_is_busy()) heap_abandon_work();
  throw_interrupt(engine);
}

_Noreturn void throw_interrupt(Engine *engine) {
  fail_interrupted(engine);
  throw_failure(engine, NULL, NULL);
}
