// The libgccjit back end: builds graphs, sends them to the worker, and installs what comes back.
//
// Every trip through GCC has a fixed cost, so small compilations that are ready at the same time
// go together, as one batch and one library.
#include "jit/gcc/backend.h"

#include "interp/tree/execute.h"
#include "jit/compile.h"
#include "jit/gcc/library.h"
#include "jit/gcc/worker.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
  REQUESTS_PER_WORKER = 100, // libgccjit leaks, so a worker is replaced after this many.
  MAX_REPLACEMENTS = 3,      // Of workers that have crashed or hung.
  UNLOAD_INTERVAL = 16,      // Libraries loaded between two looks for dead ones.
};

typedef struct Code {
  Compilation *compilation;
  const char *name;
  Graph *graph; // Until it is sent.
  Exits exits;
  Value *alarm; // See Linkage.
  void *entry;
  Library *library;
} Code;

typedef enum Phase {
  PHASE_STOPPED,
  PHASE_STARTING,
  PHASE_IDLE,
  PHASE_BUSY,
  PHASE_TALKING, // Lasts only if the heap runs out in mid-message, and then nothing more is said.
} Phase;

typedef struct GccBackend {
  Backend backend;
  Profile *profile;
  const char *keep_code;
  Worker worker;
  Phase phase;
  int request_count, replacement_count;
  LIST(Code *) batch;
  int batch_size;
  LIST(Library *) libraries;
  atomic_bool is_changing_libraries; // A signal handler reads them.
  ExitBuffer *exit_buffer;
} GccBackend;

static void clear_batch(GccBackend *gcc) {
  gcc->batch.items = NULL;
  gcc->batch.count = gcc->batch.capacity = gcc->batch_size = 0;
}

static void abandon_batch(GccBackend *gcc) {
  FOR_EACH (code, gcc->batch)
    if (!(*code)->library) free((*code)->alarm);
  clear_batch(gcc);
  worker_stop(&gcc->worker);
  gcc->phase = PHASE_STOPPED;
}

static void give_up(GccBackend *gcc, const char *reason) {
  abandon_batch(gcc);
  profile_give_up(gcc->profile, format_text("%s; going on without the compiler", reason));
}

// A crash or a hang costs only the compilations that were under way, unless it keeps happening.
static void lose_worker(GccBackend *gcc) {
  const Worker *worker = &gcc->worker;
  if (worker->trouble == TROUBLE_INTERRUPTED) return abandon_batch(gcc);
  if (worker->trouble == TROUBLE_LASTING || !gcc->batch.count ||
      ++gcc->replacement_count > MAX_REPLACEMENTS)
    return give_up(gcc, worker->error);
  FOR_EACH (code, gcc->batch)
    compilation_failed(gcc->profile, (*code)->compilation, worker->error);
  abandon_batch(gcc);
}

static void receive_greeting(GccBackend *gcc) {
  int32_t version;
  if (!worker_receive(&gcc->worker, &version, sizeof version)) return lose_worker(gcc);
  if (version != PROTOCOL_VERSION)
    return give_up(gcc, "trifle-worker belongs to another version of Trifle");
  gcc->phase = PHASE_IDLE;
}

static bool is_ready(Backend *backend, bool wait) {
  GccBackend *gcc = (GccBackend *)backend;
  if (gcc->profile->engine->interrupted) return false;
  if (gcc->phase == PHASE_STOPPED) {
    gcc->phase = PHASE_STARTING;
    if (!worker_start(&gcc->worker)) lose_worker(gcc);
  }
  if (gcc->phase == PHASE_STARTING && (wait || worker_has_answered(&gcc->worker)))
    receive_greeting(gcc);
  // A dump or a kept library is of one compilation.
  int most = gcc->keep_code || gcc->profile->views & (VIEW_C | VIEW_ASSEMBLY) ? 1 : MAX_BATCH;
  return gcc->phase == PHASE_IDLE && gcc->batch.count < most && gcc->batch_size < FULL_BATCH;
}

// The name that profilers and debuggers show, such as fib_3 or main_loop_4.
static const char *symbol_name(const Compilation *compilation) {
  const Unit *unit = compilation->unit;
  char *name = format_text("%.200s_%s%d", target_name(unit->target), unit->loop ? "loop_" : "",
                           compilation->id);
  for (char *dollar; (dollar = strchr(name, '$'));)
    *dollar = '_';
  return name;
}

static void start(Backend *backend, Compilation *compilation) {
  GccBackend *gcc = (GccBackend *)backend;
  if (!gcc->exit_buffer) gcc->exit_buffer = allocate_root(sizeof(ExitBuffer));
  Code *code = compilation->code = NEW(Code);
  *code = (Code){
      .compilation = compilation, .name = symbol_name(compilation), .alarm = malloc(sizeof(Value))};
  *code->alarm = VALUE_FAILED;
  const char *failure;
  Linkage linkage = {gcc->exit_buffer, code->alarm, gcc->keep_code != NULL, NULL};
  code->graph = compile_to_graph(gcc->profile, compilation, &linkage, &code->exits, &failure);
  if (!code->graph) {
    free(code->alarm);
    return compilation_failed(gcc->profile, compilation, failure);
  }
  LIST_ADD(gcc->batch, code);
  gcc->batch_size += compilation->graph_size;
}

static bool send_function(Worker *worker, Code *code) {
  const Graph *graph = code->graph;
  code->graph = NULL;
  FunctionHeader header = {*graph, (int32_t)strlen(code->name) + 1};
  return worker_send(worker, &header, sizeof header) &&
         worker_send(worker, code->name, (size_t)header.name_size) &&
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

static void send_batch(GccBackend *gcc) {
  const Source *source = gcc->batch.items[0]->compilation->unit->target->source;
  const char *path = gcc->keep_code ? full_path(source) : "";
  Request request = {gcc->batch.count, gcc->keep_code ? (int32_t)strlen(path) + 1 : 0,
                     gcc->profile->views & VIEW_C, gcc->profile->views & VIEW_ASSEMBLY};
  FOR_EACH (code, gcc->batch)
    compilation_sent(gcc->profile, (*code)->compilation, gcc->batch_size);
  bool is_sent = worker_send(&gcc->worker, &request, sizeof request) &&
                 worker_send(&gcc->worker, path, (size_t)request.path_size);
  FOR_EACH (code, gcc->batch)
    is_sent = is_sent && send_function(&gcc->worker, *code);
  if (!is_sent) return lose_worker(gcc);
  gcc->request_count++;
  gcc->phase = PHASE_BUSY;
}

static void unload_dead_code(GccBackend *gcc) {
  for (int i = gcc->libraries.count - 1; i >= 0; i--) {
    Library *library = gcc->libraries.items[i];
    if (library->users || library_is_running(library)) continue;
    FOR_EACH (code, library->codes) {
      free((*code)->alarm);
      (*code)->compilation->code = NULL;
    }
    library_unload(library);
    LIST_REMOVE(gcc->libraries, library);
  }
}

static const char *load_batch(GccBackend *gcc, char **parts, int library_size) {
  const char *error = NULL;
  const char *stem =
      gcc->keep_code ? format_text("%s/%s", gcc->keep_code, gcc->batch.items[0]->name) : NULL;
  if (gcc->request_count % UNLOAD_INTERVAL == 0 && !gcc->keep_code) unload_dead_code(gcc);
  Library *library =
      library_load(parts[PART_LIBRARY], (size_t)library_size, gcc->request_count, stem, &error);
  if (!library) return error;
  LIST_ADD(gcc->libraries, library);
  FOR_EACH (code, gcc->batch) {
    Compilation *compilation = (*code)->compilation;
    LIST_ADD(library->codes, *code);
    (*code)->library = library;
    (*code)->entry = library_function(library, (*code)->name, &compilation->code_size);
    if (!(*code)->entry) return "the library lacks a function";
    compilation->c_text = parts[PART_C];
    compilation->assembly_text = parts[PART_ASSEMBLY];
    compilation_finished(gcc->profile, compilation);
  }
  return NULL;
}

static void receive_batch(GccBackend *gcc) {
  gcc->phase = PHASE_TALKING;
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
  gcc->is_changing_libraries = true;
  const char *error = load_batch(gcc, parts, reply.sizes[PART_LIBRARY]);
  gcc->is_changing_libraries = false;
  if (error) return give_up(gcc, error);
  clear_batch(gcc);
  gcc->phase = PHASE_IDLE;
  if (gcc->request_count % REQUESTS_PER_WORKER) return;
  worker_stop(&gcc->worker);
  gcc->phase = PHASE_STOPPED;
}

static void poll_worker(Backend *backend, bool wait) {
  GccBackend *gcc = (GccBackend *)backend;
  if (gcc->phase == PHASE_IDLE && gcc->batch.count) send_batch(gcc);
  if (gcc->phase == PHASE_BUSY && (wait || worker_has_answered(&gcc->worker))) receive_batch(gcc);
}

static Value run(Backend *backend, Compilation *compilation, Frame *frame) {
  (void)backend;
  const Code *code = compilation->code;
  Engine *engine = frame->target->engine;
  bool is_loop = compilation->unit->loop != NULL;
  engine->top_frame = frame->caller;
  engine->depth = frame->depth;
  Value result =
      is_loop ? ((Value(*)(Frame *))code->entry)(frame) : enter_code((Entry)code->entry, frame);
  if (LIKELY(result != VALUE_FAILED)) return result;
  // A loop's exit has put its own frame, and so the callers too, in the trace.
  throw_failure(engine, frame->site && !is_loop ? frame->caller : NULL, frame->site);
}

static void install(Backend *backend, Compilation *compilation) {
  (void)backend;
  const Code *code = compilation->code;
  code->library->users++;
  if (!compilation->unit->loop) set_entry(compilation->unit->target, (Entry)code->entry);
}

static void discard(Backend *backend, Compilation *compilation) {
  (void)backend;
  if (compilation->outcome != COMPILATION_INVALIDATED) return;
  const Code *code = compilation->code;
  *code->alarm = 0;
  code->library->users--;
  if (!compilation->unit->loop) set_entry(compilation->unit->target, NULL);
}

static void stop(Backend *backend) {
  worker_stop(&((GccBackend *)backend)->worker);
}

static bool interrupt(Backend *backend, const void *address) {
  GccBackend *gcc = (GccBackend *)backend;
  if (gcc->is_changing_libraries) return false;
  bool is_compiled = false;
  FOR_EACH (library, gcc->libraries) {
    is_compiled |= library_contains(*library, (uintptr_t)address);
    FOR_EACH (code, (*library)->codes)
      *(*code)->alarm = 0;
  }
  return is_compiled;
}

Backend *gcc_backend_new(Profile *profile, const char *keep_code, int timeout) {
  GccBackend *gcc = NEW(GccBackend);
  *gcc = (GccBackend){
      .backend = {is_ready, start, poll_worker, run, install, discard, stop, interrupt, false},
      .profile = profile,
      .keep_code = keep_code,
      .worker = {.timeout = timeout, .interrupted = &profile->engine->interrupted}};
  return &gcc->backend;
}
