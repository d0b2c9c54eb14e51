// An engine holds everything about one running program. It prints nothing but the program's own
// output and errors, and reaches the profile and the compiler only through its hooks.
#pragma once

#include "interp/error.h"
#include "interp/heap/weak.h"
#include "interp/syntax/parser.h"

#include <signal.h>

// A node's change of state.
typedef struct Rewrite {
  Target *target;
  Node *node;
  const char *before; // As node_describe() gave it, if the engine describes rewrites.
  int shapes_before;
  bool was_uninitialized;
  bool was_polymorphic;
  bool has_new_callee;   // A call node has met a new callee, which is its first operand.
  const Value *operands; // What the node met.
  int operand_count;
  const char *reason; // Such as "Square.area was replaced", if a prototype changed; else NULL.
} Rewrite;

// How the interpreter reports to the profile. Any hook may be NULL. The first two may throw, and so
// may the two executors.
typedef struct Hooks {
  // Runs a call to a target that has reached its `hook_at`, for instance with interpret().
  Value (*call)(Frame *frame);
  // Called before the condition of a loop that has reached its `hook_at`. Returns VALUE_CONTINUE to
  // go on interpreting, VALUE_BREAK if the loop is over, or the function's result.
  Value (*loop)(Frame *frame, Node *loop);
  void (*rewritten)(const Rewrite *rewrite);
  void (*redefined)(Target *replaced);
  // Sees every specializing node act. Set it before loading: it turns the fast executors off.
  void (*performed)(Engine *engine, Node *node);
  // The executor of the probes that link_tree() then puts at the start of each function, branch and
  // loop body. It must end with execute_next(). A probe's parent is the block, whose index it
  // shares. One follows each loop too, with the loop's step as its block. Set it before loading.
  Executor entered;
  // Replaces the executor of `&&` and `||`. It must end with continue_logical(). Set it before
  // loading.
  Executor logical;
  // Stands in for a property that an object lacks. Returns VALUE_UNSET if it cannot; may fail.
  Value (*missing)(Engine *engine, Value object, String *name);
  // Called when main has returned. If it says so, main is called again, on the same input.
  bool (*repeats_main)(Engine *engine);
  // Replaces the clock behind nanoTime().
  int64_t (*clock)(Engine *engine);
} Hooks;

// `hook_at` is never further ahead than this, so that stale.c gets to work now and then.
enum { HOOK_INTERVAL = 2048 };

#ifdef __SANITIZE_ADDRESS__
enum { DEFAULT_MAX_DEPTH = 40000 }; // AddressSanitizer gives up on a stack of over 64 MB.
#else
enum { DEFAULT_MAX_DEPTH = 1 << 20 };
#endif

// Characters of up to two bytes, which covers most alphabets, are kept as strings.
enum { ASCII_COUNT = 128, KEPT_CHARACTERS = 0x800 };

struct Engine {
  int max_depth;
  uintptr_t stack_limit;          // Below this address, a call is a stack overflow.
  uintptr_t compiled_stack_limit; // Below this one, calls stay in the interpreter.
  // The innermost frame and its depth, while a builtin or compiled code runs.
  Frame *top_frame;
  int depth;
  Node *acting_node; // The builtin call or slow operation that began last, for the simulator.
  // Whether the source can reach stacktrace() or helloEqualsWorld(). If so, every variable is
  // kept, and compiled code writes out its frames before a call.
  bool inspects_frames;
  volatile sig_atomic_t interrupted; // The number of the signal, or 0.

  struct Pause *pause; // The innermost; see tree/stale.h.
  // A count of collections, and its value when two chores that follow each one were last done.
  unsigned collections, collections_at_pause, collections_at_definition;

  unsigned invalidations; // Counted by whoever set the hooks.
  Hooks hooks;
  struct Profile *profile; // Belongs to whoever set the hooks.

  struct Symbols *symbols;
  Value *characters; // The one-character symbols, by code. Past ASCII, each is 0 until needed.
  struct Shapes *shapes;
  struct FunctionEntry *function_table;
  LIST(Function *) functions;
  Target *settings; // NULL if the program has none.
  // The Constants by name, and those that hold objects by the address. NULL while there are none.
  struct Dictionary *constants, *constant_objects;
  WeakList allocation_sites; // Each is a target and its node.
  WeakList replaced_targets;
  LIST(Function *) shutdown_hooks;

  FILE *input, *output, *errors;
  const Source *kept_input; // What `input` reads, if that is in the heap.
  bool describes_rewrites;  // That takes time, so whoever reads the text must ask for it.
  // If set, it is told of likely slips in the program, before that runs.
  void (*warn)(Source *source, uint32_t offset, const char *message);
  bool has_read_input, has_read_carriage_return;
  char **words; // For arguments().
  int word_count;

  Error error;
  jmp_buf *catcher;

  // For calls to and from machine code, and from C; see tree/crossing.h.
  Value called_closure;
  Value extra_arguments[MAX_PARAMETERS];
};

// Runs `action` on a stack with room for `max_depth` guest calls, with the heap started. Engines
// are made and used inside it. Returns what `action` returns.
int with_guest_stack(int max_depth, int (*action)(void *context), void *context);

// An engine with the builtins defined, on the standard streams.
Engine *engine_new(int max_depth);
void engine_free(Engine *engine);

// Parses a source and defines its functions. Returns false with the error set if it is rejected.
// Sets `*main`, if given, to the target of the `main` that it defines, or NULL.
bool engine_load(Engine *engine, Source *source, Target **main);
// Runs the settings of the loaded program. May return VALUE_FAILED.
Value engine_run_settings(Engine *engine);
// Calls a function from C. May return VALUE_FAILED.
Value engine_call(Engine *engine, Function *function, const Value *arguments, int count);
// Loads and runs a program and its shutdown hooks, reports any error, and returns the status.
int engine_run(Engine *engine, Source *source);
