// The interpreter looks at a flag now and then. Compiled code does not, since that would slow its
// loops, so the signal's handler goes after it in two ways.
//
// If the signal has come in the middle of compiled code, or of a long computation in GMP, the
// handler throws from there: neither holds a lock or leaves the heap half changed. Anywhere else,
// it makes compiled code exit when its present call returns, and a timer has it look again.
#include "cli/interrupt.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <sys/time.h>
#include <time.h>

enum { LOOK_MICROSECONDS = 500 };
// Signals this close together are one: `timeout` sends to the process and then to its group.
static const double same_interrupt_seconds = 0.2;
// A run that has not stopped by then is killed, and its worker tidies up.
static const double patience_seconds = 10;

// A signal handler takes no argument of ours.
static struct {
  Profile *profile;
  volatile sig_atomic_t is_running;
  double interrupted_at;
} chase;

static double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void look_again_in(int microseconds) {
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = microseconds}, NULL);
}

static void *program_counter(const ucontext_t *context) {
#ifdef __aarch64__
  return (void *)context->uc_mcontext.pc;
#else
  return (void *)context->uc_mcontext.gregs[REG_RIP];
#endif
}

static bool is_in_gmp(void *address) {
  struct dl_find_object found;
  return _dl_find_object(address, &found) == 0 && strstr(found.dlfo_link_map->l_name, "/libgmp.");
}

static void die_of(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

static void look(const ucontext_t *context) {
  Engine *engine = chase.profile->engine;
  Backend *backend = chase.profile->backend;
  if (!chase.is_running) return;
  if (seconds_now() - chase.interrupted_at > patience_seconds) return die_of(engine->interrupted);
  look_again_in(LOOK_MICROSECONDS);
  void *address = program_counter(context);
  bool is_compiled = backend && backend->interrupt && backend->interrupt(backend, address);
  if (!engine->catcher || !(is_compiled || is_in_gmp(address))) return;
  sigprocmask(SIG_SETMASK, &context->uc_sigmask, NULL);
  fail_interrupted(engine);
  throw_failure(engine, NULL, NULL);
}

static void on_signal(int number, siginfo_t *info, void *context) {
  (void)info;
  Engine *engine = chase.profile->engine;
  if (!engine->interrupted) {
    engine->interrupted = number;
    chase.interrupted_at = seconds_now();
  } else if (number != SIGALRM && seconds_now() - chase.interrupted_at > same_interrupt_seconds) {
    return die_of(number);
  }
  int error = errno;
  look(context);
  errno = error;
}

void catch_interrupts(Profile *profile) {
  chase.profile = profile;
  chase.is_running = true;
  // Without SA_RESTART, so that a program that waits to read or write stops too.
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO}, hangup;
  sigfillset(&action.sa_mask);
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  sigaction(SIGALRM, &action, NULL);
  sigaction(SIGHUP, NULL, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, NULL); // As nohup has it.
}

void stop_chasing_interrupts(void) {
  chase.is_running = false;
  if (chase.profile->engine->interrupted) look_again_in(0);
}
