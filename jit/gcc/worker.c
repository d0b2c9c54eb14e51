// Runs trifle-worker in a process group and a temporary folder of its own, so that killing the
// group and removing the folder leaves nothing behind, whatever GCC was doing.
#include "jit/gcc/worker.h"

#include "jit/gcc/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_MESSAGE_SIZE = 300, GCC_INTERNAL_ERROR = 4 };

static bool fail_with(Worker *worker, Trouble trouble, const char *error) {
  worker_stop(worker);
  worker->trouble = trouble;
  worker->error = error;
  return false;
}

static bool fail_to(Worker *worker, const char *action, int error) {
  return fail_with(worker, TROUBLE_LASTING, format_text("cannot %s: %s", action, strerror(error)));
}

static int64_t milliseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void renew_deadline(Worker *worker) {
  worker->deadline = milliseconds_now() + (int64_t)worker->timeout * 1000;
}

// Beside the executable, as it is built, or else where it is installed.
static char *worker_path(void) {
  char self[PATH_MAX] = {0};
  const char *folder = readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? dirname(self) : "";
  char *built = format_text("%s/trifle-worker", folder);
  char *installed = format_text("%s/../libexec/trifle/trifle-worker", folder);
  return access(built, F_OK) != 0 && access(installed, F_OK) == 0 ? installed : built;
}

static bool make_folder(Worker *worker) {
  const char *base = getenv("TMPDIR");
  if (!base || !*base) base = "/tmp";
  char *path = allocate_plain(PATH_MAX);
  worker->folder_lock = folder_make(base, path);
  if (worker->folder_lock < 0) {
    int error = errno;
    return fail_to(worker, format_text("make a temporary folder in %s", base), error);
  }
  worker->folder = path;
  return true;
}

// The worker runs in another folder, so relative entries are made absolute. The loader expands
// those that start with '$'.
static const char *absolute_entries(const char *search_path) {
  char here[PATH_MAX];
  if (!getcwd(here, sizeof here)) return search_path;
  const char *entries = "";
  for (char *rest = format_text("%s", search_path), *entry; (entry = strsep(&rest, ":"));) {
    if (*entry != '/' && *entry != '$') entry = format_text("%s/%s", here, entry);
    entries = format_text("%s%s%s", entries, entry, rest ? ":" : "");
  }
  return entries;
}

// Only what tells where libgccjit and its tools are. Other variables would change GCC's messages,
// or have it write files of its own.
static const char *const search_paths[] = {"PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH",
                                           "COMPILER_PATH", "GCC_EXEC_PREFIX"};
enum { SEARCH_PATH_COUNT = sizeof search_paths / sizeof *search_paths };

static void fill_environment(char **environment) {
  *environment++ = format_text("TMPDIR=.");
  for (int i = 0; i < SEARCH_PATH_COUNT; i++) {
    const char *name = search_paths[i], *value = getenv(name);
    if (!value && strcmp(name, "PATH") == 0) value = "/usr/bin:/bin";
    if (value && *value) *environment++ = format_text("%s=%s", name, absolute_entries(value));
  }
}

// Returns an errno, or 0.
static int spawn(Worker *worker, char *path, int socket) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addfchdir_np(&actions, worker->folder_lock);
  posix_spawn_file_actions_adddup2(&actions, worker->messages, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, socket, WORKER_SOCKET);
  posix_spawn_file_actions_addclosefrom_np(&actions, WORKER_SOCKET + 1);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  char *environment[SEARCH_PATH_COUNT + 2] = {0};
  fill_environment(environment);
  char *arguments[] = {path, NULL};
  pid_t pid;
  int error = posix_spawn(&pid, path, &actions, &attributes, arguments, environment);
  if (!error) worker->pid = pid;
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error;
}

static int connect_and_spawn(Worker *worker, char *path) {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) return errno;
  worker->socket = sockets[0];
  int error = spawn(worker, path, sockets[1]);
  close(sockets[1]);
  return error;
}

bool worker_start(Worker *worker) {
  char *path = worker_path();
  if (!make_folder(worker)) return false;
  worker->socket = -1;
  worker->messages = memfd_create("trifle-worker-messages", MFD_CLOEXEC);
  int error = worker->messages < 0 ? errno : connect_and_spawn(worker, path);
  renew_deadline(worker);
  return !error || fail_to(worker, format_text("start %s", path), error);
}

// Returns how it ended, as waitpid() does.
static int kill_group(Worker *worker) {
  int status = 0;
  kill(worker->pid, SIGKILL); // Under an emulator, a new worker may not be in its group yet.
  kill(-worker->pid, SIGKILL);
  while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR) {
  }
  worker->pid = 0;
  return status;
}

void worker_stop(Worker *worker) {
  if (!worker->folder) return;
  if (worker->pid) kill_group(worker);
  close(worker->folder_lock);
  close(worker->socket);
  close(worker->messages);
  folder_remove(worker->folder);
  worker->folder = NULL;
}

// The first complaint of GCC, its assembler or its linker, which is the one that names the cause.
static const char *first_message(const Worker *worker) {
  char text[MAX_MESSAGE_SIZE * 4] = {0}, *rest = text;
  if (pread(worker->messages, text, sizeof text - 1, 0) <= 0) return NULL;
  for (const char *line; (line = strsep(&rest, "\n"));)
    if (*line && line[strlen(line) - 1] != ':') return format_text("%.*s", MAX_MESSAGE_SIZE, line);
  return NULL;
}

static bool fail_as_gone(Worker *worker) {
  int status = kill_group(worker);
  const char *message = first_message(worker);
  if (WIFSIGNALED(status))
    return fail_with(worker, TROUBLE_PASSING,
                     format_text("the worker died: %s", strsignal(WTERMSIG(status))));
  if (!message) message = format_text("the worker ended with status %d", WEXITSTATUS(status));
  return fail_with(worker,
                   WEXITSTATUS(status) == GCC_INTERNAL_ERROR ? TROUBLE_PASSING : TROUBLE_LASTING,
                   message);
}

void worker_dismiss(Worker *worker, const char *error) {
  const char *message = first_message(worker);
  bool is_about_graph = message && strstr(message, error) && strstr(error, "gcc_jit_");
  fail_with(worker, is_about_graph ? TROUBLE_PASSING : TROUBLE_LASTING, message ? message : error);
}

bool worker_has_answered(const Worker *worker) {
  return poll(&(struct pollfd){.fd = worker->socket, .events = POLLIN}, 1, 0) > 0 ||
         milliseconds_now() >= worker->deadline;
}

// Until the socket may be ready, or a signal has come.
static bool wait_for(Worker *worker, short event) {
  int64_t left = worker->deadline - milliseconds_now();
  if (*worker->interrupted) return fail_with(worker, TROUBLE_INTERRUPTED, "interrupted");
  if (left <= 0)
    return fail_with(
        worker, TROUBLE_PASSING,
        format_text("the worker gave no answer in %d s; see --compile-timeout", worker->timeout));
  poll(&(struct pollfd){.fd = worker->socket, .events = event}, 1, (int)left);
  return true;
}

static bool transfer(Worker *worker, char *bytes, size_t size, short event) {
  while (size) {
    ssize_t count = event == POLLIN
                        ? recv(worker->socket, bytes, size, MSG_DONTWAIT)
                        : send(worker->socket, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count > 0) {
      bytes += count;
      size -= (size_t)count;
      renew_deadline(worker);
    } else if (count == 0 || errno != EAGAIN) {
      return fail_as_gone(worker);
    } else if (!wait_for(worker, event)) {
      return false;
    }
  }
  return true;
}

bool worker_send(Worker *worker, const void *bytes, size_t size) {
  renew_deadline(worker);
  return transfer(worker, (char *)bytes, size, POLLOUT);
}

bool worker_receive(Worker *worker, void *bytes, size_t size) {
  return transfer(worker, bytes, size, POLLIN);
}
