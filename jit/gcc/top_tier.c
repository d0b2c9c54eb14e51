// Sends graphs to the worker, a batch at a time, and installs the library that comes back.
//
// Nothing depends on it. If the worker fails, the quick code stays.
#include "jit/gcc/top_tier.h"

#include "jit/code.h"
#include "jit/gcc/worker.h"
#include "jit/listing.h"
#include "profile/profile.h"

#include <limits.h>
#include <stdlib.h>

enum {
  REQUESTS_PER_WORKER = 100, // libgccjit leaks, so a worker is replaced after this many.
  MAX_REPLACEMENTS = 3,      // Of workers that have crashed or hung.
};

typedef enum WorkerState {
  WORKER_STOPPED,
  WORKER_STARTING,
  WORKER_IDLE,
  WORKER_BUSY,
  WORKER_TALKING, // Lasts only if the heap runs out in mid-message, and then nothing more is said.
} WorkerState;

struct TopTier {
  Profile *profile;
  const char *keep_code;
  Worker worker;
  WorkerState state;
  int request_count, replacement_count;
  Compilations batch;
  ExitBuffer *exit_buffer;
};

void top_tier_stop(TopTier *gcc) {
  gcc->batch = (Compilations){0};
  worker_stop(&gcc->worker);
  gcc->state = WORKER_STOPPED;
}

static void give_up(TopTier *gcc, const char *reason) {
  top_tier_stop(gcc);
  give_up_gcc(gcc->profile, format_text("%s; going on with quick code", reason));
}

// A crash or a hang costs only the batch that was under way, unless it keeps happening.
static void lose_worker(TopTier *gcc) {
  const Worker *worker = &gcc->worker;
  if (worker->trouble == TROUBLE_INTERRUPTED) return top_tier_stop(gcc);
  if (worker->trouble == TROUBLE_LASTING || !gcc->batch.count ||
      ++gcc->replacement_count > MAX_REPLACEMENTS)
    return give_up(gcc, worker->error);
  FOR_EACH (compilation, gcc->batch)
    fail_promotion(gcc->profile, *compilation, worker->error);
  top_tier_stop(gcc);
}

static void start_worker(TopTier *gcc) {
  if (!gcc->exit_buffer) gcc->exit_buffer = exit_buffer_new(TIER_GCC);
  gcc->state = WORKER_TALKING;
  if (!worker_start(&gcc->worker)) return lose_worker(gcc);
  gcc->state = WORKER_STARTING;
}

static void receive_greeting(TopTier *gcc) {
  int32_t version;
  if (!worker_receive(&gcc->worker, &version, sizeof version)) return lose_worker(gcc);
  if (version != PROTOCOL_VERSION)
    return give_up(gcc, "trifle-worker belongs to another version of Trifle");
  gcc->state = WORKER_IDLE;
}

static bool send_function(TopTier *gcc, const Compilation *compilation) {
  Worker *worker = &gcc->worker;
  Code *code = compilation->code;
  const Graph *graph = code->graph;
  code->graph = NULL;
  const char *name = code_name(compilation);
  FunctionHeader header = {*graph, (int32_t)strlen(name) + 1};
  header.graph.exit_buffer = (uintptr_t)gcc->exit_buffer;
  return worker_send(worker, &header, sizeof header) &&
         worker_send(worker, name, (size_t)header.name_size) &&
         worker_send(worker, graph->instructions.items,
                     (size_t)graph->instructions.count * sizeof(Instruction)) &&
         worker_send(worker, graph->blocks.items, (size_t)graph->blocks.count * sizeof(Block)) &&
         worker_send(worker, graph->lists.items, (size_t)graph->lists.count * sizeof(Ref));
}

// For debuggers, which would look for a relative path in the worker's folder.
static const char *full_path(const Source *source) {
  char *path = allocate_plain(PATH_MAX);
  return realpath(source->path, path) ? path : source->path;
}

static void send_batch(TopTier *gcc) {
  unsigned views = gcc->profile->instruments.views;
  // A dump or a kept library is of one compilation.
  int most = gcc->keep_code || views & (VIEW_C | VIEW_ASSEMBLY) ? 1 : MAX_BATCH;
  gcc->batch = take_batch(gcc->profile, most);
  if (!gcc->batch.count) return;
  gcc->state = WORKER_TALKING;
  const char *path = gcc->keep_code         ? full_path(gcc->batch.items[0]->unit->target->source)
                     : views & VIEW_LISTING ? GRAPH_AS_FILE
                                            : "";
  Request request = {gcc->batch.count, *path ? (int32_t)strlen(path) + 1 : 0, views & VIEW_C,
                     views & VIEW_ASSEMBLY, *path && !gcc->keep_code};
  bool is_sent = worker_send(&gcc->worker, &request, sizeof request) &&
                 worker_send(&gcc->worker, path, (size_t)request.path_size);
  FOR_EACH (compilation, gcc->batch)
    is_sent = is_sent && send_function(gcc, *compilation);
  if (!is_sent) return lose_worker(gcc);
  gcc->request_count++;
  gcc->state = WORKER_BUSY;
}

// New calls go straight to GCC's code. Those that are running move over at their next report.
static bool take_over(TopTier *gcc, Compilation *compilation, Library *library, char **parts) {
  MachineCode *made = &compilation->details.made_by[TIER_GCC];
  void *entry = library_function(library, code_name(compilation), &made->size);
  if (!entry) return false;
  made->c_text = parts[PART_C];
  made->assembly_text = parts[PART_ASSEMBLY];
  Code *code = compilation->code;
  code->library = library;
  library->users++;
  code->words->heat.successor = entry;
  code->words->heat.countdown = -1;
  finish_promotion(gcc->profile, compilation, entry);
  return true;
}

static const char *load_batch(TopTier *gcc, char **parts, int library_size) {
  const char *error = NULL;
  const char *stem =
      gcc->keep_code ? format_text("%s/%s", gcc->keep_code, code_name(gcc->batch.items[0])) : NULL;
  Library *library =
      library_load(parts[PART_LIBRARY], (size_t)library_size, gcc->request_count, stem, &error);
  if (!library) return error;
  Bytes listed = {0};
  if (gcc->profile->instruments.views & VIEW_LISTING)
    listed = keep_bytes(parts[PART_LIBRARY], (size_t)library_size);
  FOR_EACH (compilation, gcc->batch) {
    bool is_wanted = (*compilation)->promotion.stage == PROMOTION_SENT;
    if (is_wanted && !take_over(gcc, *compilation, library, parts))
      error = "the library lacks a function";
    if (is_wanted && (*compilation)->details.listing)
      (*compilation)->details.listing->library = listed;
  }
  library_release(library);
  return error;
}

static void receive_batch(TopTier *gcc) {
  gcc->state = WORKER_TALKING;
  Reply reply;
  char *parts[PART_COUNT] = {0};
  bool is_received = worker_receive(&gcc->worker, &reply, sizeof reply);
  for (Part part = 0; is_received && part < PART_COUNT; part++) {
    size_t size = (size_t)reply.sizes[part];
    if (!size) continue;
    parts[part] = allocate_plain(size + 1);
    parts[part][size] = '\0';
    is_received = worker_receive(&gcc->worker, parts[part], size);
  }
  if (is_received && parts[PART_ERROR]) worker_dismiss(&gcc->worker, parts[PART_ERROR]);
  if (!is_received || parts[PART_ERROR]) return lose_worker(gcc);
  const char *error = load_batch(gcc, parts, reply.sizes[PART_LIBRARY]);
  if (error) return give_up(gcc, error);
  gcc->batch = (Compilations){0};
  gcc->state = WORKER_IDLE;
  if (gcc->request_count % REQUESTS_PER_WORKER == 0) top_tier_stop(gcc);
}

static bool has_answer_in(const TopTier *gcc, WorkerState state) {
  return gcc->state == state && (gcc->profile->tiering.sync || worker_has_answered(&gcc->worker));
}

void top_tier_advance(TopTier *gcc) {
  if (gcc->profile->engine->interrupted) return;
  if (gcc->state == WORKER_STOPPED && is_gcc_needed(gcc->profile)) start_worker(gcc);
  if (has_answer_in(gcc, WORKER_STARTING)) receive_greeting(gcc);
  if (has_answer_in(gcc, WORKER_BUSY)) receive_batch(gcc);
  if (gcc->state != WORKER_IDLE) return;
  send_batch(gcc);
  if (has_answer_in(gcc, WORKER_BUSY)) receive_batch(gcc);
}

TopTier *top_tier_new(Profile *profile, const char *keep_code, int timeout) {
  TopTier *gcc = NEW(TopTier);
  *gcc = (TopTier){.profile = profile,
                   .keep_code = keep_code,
                   .worker = {.timeout = timeout, .interrupted = &profile->engine->interrupted}};
  return gcc;
}
