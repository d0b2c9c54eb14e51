// Runs trifle-worker in a process group and a temporary folder of its own, so that killing the
// group and removing the folder leaves nothing behind, whatever GCC was doing.
#include "jit/gcc/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool fail_with_errno(Worker *worker, const char *what) {
  worker->error = format_text("%s: %s", what, strerror(errno));
  return false;
}

static const char *worker_path(void) {
  char self[PATH_MAX] = {0};
  if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) return "trifle-worker";
  return format_text("%s/trifle-worker", dirname(self));
}

static bool make_folder(Worker *worker) {
  const char *base = getenv("TMPDIR");
  if (!base || !*base) base = "/tmp";
  worker->folder = mkdtemp(format_text("%s/trifle-XXXXXX", base));
  return worker->folder || fail_with_errno(worker, format_text("cannot make a folder in %s", base));
}

static int spawn(Worker *worker, const char *path, int socket) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, WORKER_SOCKET);
  for (int stream = 0; stream < WORKER_SOCKET; stream++)
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addchdir_np(&actions, worker->folder);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const char *search_path = getenv("PATH");
  char *arguments[] = {format_text("%s", path), NULL};
  char *environment[] = {format_text("PATH=%s", search_path ? search_path : "/usr/bin:/bin"),
                         format_text("TMPDIR=."),
                         getenv("GO") ? format_text("GO=%s", getenv("GO")) : format_text("A=1"),
                         getenv("OL") ? format_text("OL=%s", getenv("OL")) : NULL, NULL};
  int error = posix_spawn(&worker->pid, path, &actions, &attributes, arguments, environment);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error;
}

bool worker_start(Worker *worker) {
  int sockets[2];
  if (!make_folder(worker)) return false;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    return fail_with_errno(worker, "cannot make a socket");
  const char *path = worker_path();
  int error = spawn(worker, path, sockets[1]);
  close(sockets[1]);
  worker->socket = sockets[0];
  if (!error) return true;
  close(sockets[0]);
  worker->pid = 0;
  errno = error;
  return fail_with_errno(worker, format_text("cannot start %s", path));
}

bool worker_has_answered(const Worker *worker) {
  return poll(&(struct pollfd){.fd = worker->socket, .events = POLLIN}, 1, 0) > 0;
}

static bool fail_as_gone(Worker *worker) {
  worker->error = "the worker process has died";
  return false;
}

bool worker_send(Worker *worker, const void *bytes, size_t size) {
  return !size || send(worker->socket, bytes, size, MSG_NOSIGNAL) == (ssize_t)size ||
         fail_as_gone(worker);
}

bool worker_receive(Worker *worker, void *bytes, size_t size) {
  return !size || recv(worker->socket, bytes, size, MSG_WAITALL) == (ssize_t)size ||
         fail_as_gone(worker);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

void worker_stop(Worker *worker) {
  if (worker->pid) {
    kill(-worker->pid, SIGKILL);
    waitpid(worker->pid, NULL, 0);
    close(worker->socket);
  }
  if (worker->folder) nftw(worker->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
  *worker = (Worker){.error = worker->error};
}
