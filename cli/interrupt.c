// The interpreter looks at a flag now and then. Compiled code does not, since that would slow its
// loops, so the signal's handler goes after it in two ways.
//
// If the signal has come in the middle of compiled code, or of work that the runtime can abandon,
// the handler throws from there; see interp/interrupt.h. Anywhere else, it makes compiled code exit
// when its present call returns, and a timer has it look again.
#include "cli/interrupt.h"

#include "interp/interrupt.h"

#include <errno.h>
#include <sys/time.h>
#include <time.h>

enum { LOOK_MICROSECONDS = 500 };
// Signals this close together are one: `timeout` sends to the process and then to its group.
static const double same_interrupt_seconds = 0.2;
// A write to a full pipe gets this long to finish, since breaking it off cuts a line.
static const double slow_reader_seconds = 0.2;
// A run that has not stopped by then is killed, and its worker tidies up.
static const double patience_seconds = 10;

// A signal handler takes no argument of ours.
static struct {
  Profile *profile;
  volatile sig_atomic_t is_running, signal;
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

static void die_of(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

// Makes the timer's signal end a read or a write that is waiting.
static void stop_restarting_calls(void) {
  struct sigaction action;
  sigaction(SIGALRM, NULL, &action);
  action.sa_flags &= ~SA_RESTART;
  sigaction(SIGALRM, &action, NULL);
}

static void look(const ucontext_t *context) {
  if (!chase.is_running) return;
  Engine *engine = chase.profile->engine;
  Backend *backend = chase.profile->backend;
  if (!engine->interrupted) note_interrupt(engine, chase.signal);
  if (seconds_now() - chase.interrupted_at > patience_seconds) return die_of(engine->interrupted);
  if (seconds_now() - chase.interrupted_at > slow_reader_seconds) stop_restarting_calls();
  look_again_in(LOOK_MICROSECONDS);
  void *address = program_counter(context);
  bool is_compiled = backend && backend->interrupt && backend->interrupt(backend, address);
  abandon_work(engine, is_compiled, &context->uc_sigmask);
}

static void on_signal(int number, siginfo_t *info, void *context) {
  (void)info;
  if (!chase.signal) {
    chase.signal = number;
    chase.interrupted_at = seconds_now();
  } else if (number != STOP_SIGNAL &&
             seconds_now() - chase.interrupted_at > same_interrupt_seconds) {
    return die_of(number);
  }
  int error = errno;
  look(context);
  errno = error;
}

static void catch_signal(int number) {
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
  sigfillset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

static void catch_unless_ignored(int number) {
  struct sigaction inherited;
  sigaction(number, NULL, &inherited);
  if (inherited.sa_handler != SIG_IGN) catch_signal(number);
}

void catch_interrupts(Profile *profile) {
  chase.profile = profile;
  chase.is_running = profile != NULL;
  catch_unless_ignored(SIGINT);
  catch_unless_ignored(SIGTERM);
  catch_unless_ignored(SIGHUP);
  catch_signal(STOP_SIGNAL);
  sigset_t timer; // The parent may have had it blocked.
  sigemptyset(&timer);
  sigaddset(&timer, STOP_SIGNAL);
  sigprocmask(SIG_UNBLOCK, &timer, NULL);
  // A forked run may have had its signal already.
  if (chase.signal && profile) raise(STOP_SIGNAL);
}

void stop_chasing_interrupts(void) {
  chase.is_running = false;
  if (chase.signal) look_again_in(0);
}

void stop_for_closed_pipe(void) {
  if (chase.signal) return;
  chase.interrupted_at = seconds_now();
  chase.signal = SIGPIPE;
  raise(STOP_SIGNAL);
}

int interrupting_signal(void) {
  return chase.signal;
}

void die_if_interrupted(void) {
  if (chase.signal && chase.signal != SIGPIPE) die_of(chase.signal);
}
