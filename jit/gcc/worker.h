// The engine's end of the worker process: starting it, talking to it, and getting rid of it.
#pragma once

#include "jit/gcc/protocol.h"

#include <signal.h>
#include <sys/types.h>

typedef enum Trouble {
  TROUBLE_LASTING,     // Such as a missing assembler, which a new worker would meet too.
  TROUBLE_PASSING,     // A crash or a hang, which may be down to one graph.
  TROUBLE_INTERRUPTED, // The user has stopped the program.
} Trouble;

// Set the first two fields, and leave the rest zero.
typedef struct Worker {
  int timeout; // The seconds for which it may stay silent when it owes an answer.
  const volatile sig_atomic_t *interrupted;

  pid_t pid;
  int socket;
  int messages;       // A file in memory, which is its standard error.
  const char *folder; // Its temporary files.
  int folder_lock;
  int64_t deadline; // In milliseconds.

  // Why the last call that returned false did.
  Trouble trouble;
  const char *error;
} Worker;

// A call that fails has stopped the worker.
bool worker_start(Worker *worker);
bool worker_send(Worker *worker, const void *bytes, size_t size);
bool worker_receive(Worker *worker, void *bytes, size_t size);
// Whether a receive would not have to wait, if only because the time is up.
bool worker_has_answered(const Worker *worker);
// Stops a worker that has answered with an error, and looks for the cause.
void worker_dismiss(Worker *worker, const char *error);
// Kills it, if it runs, and removes its files.
void worker_stop(Worker *worker);
