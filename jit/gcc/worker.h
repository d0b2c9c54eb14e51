// The engine's end of the worker process: starting it, talking to it, and getting rid of it.
#pragma once

#include "jit/gcc/protocol.h"

#include <sys/types.h>

// All zero is a worker that is not running.
typedef struct Worker {
  pid_t pid;
  int socket;
  const char *folder; // Its temporary files.
  const char *error;  // Why the last call that returned false did.
} Worker;

bool worker_start(Worker *worker);
// Whether a receive would not have to wait.
bool worker_has_answered(const Worker *worker);
bool worker_send(Worker *worker, const void *bytes, size_t size);
bool worker_receive(Worker *worker, void *bytes, size_t size);
// Kills it, if it runs, and removes its files.
void worker_stop(Worker *worker);
