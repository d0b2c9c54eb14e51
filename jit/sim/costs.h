// The simulator's cost model: what each broad class of work takes, and the file that holds it.
//
//   trifle costs 2
//   guard 0.12  # nanoseconds
//
// Costs are kept as whole picoseconds, so that virtual time adds up alike on every machine.
#pragma once

#include "interp/syntax/source.h"

#include <stdio.h>

// The name in code, the name in the file, and what it is paid for.
#define COSTS(X)                                                                                   \
  X(NODE, "node", "an interpreted node, other than a constant or a variable")                      \
  X(POLYMORPHIC_NODE, "polymorphic-node", "added to that if it has met several shapes or callees") \
  X(INTERPRETED_CALL, "interpreted-call", "a call that the interpreter makes")                     \
  X(SIMPLE, "simple", "a compiled integer operation or comparison")                                \
  X(MULTIPLY, "multiply", "a compiled integer multiplication")                                     \
  X(FLOAT, "float", "a compiled float operation, tag or untag")                                    \
  X(MEMORY, "memory", "a compiled load")                                                           \
  X(STORE, "store", "a compiled store")                                                            \
  X(CHECK, "check", "a compiled guard")                                                            \
  X(BRANCH, "branch", "a compiled branch")                                                         \
  X(BARRIER, "barrier", "a compiled write barrier")                                                \
  X(DIVIDE, "divide", "a division or square root, in any tier")                                    \
  X(ALLOCATE, "allocate", "an object, array or closure, in any tier")                              \
  X(YOUNG_BYTE, "young-byte", "added for each of its bytes, and those of a new string")            \
  X(HELPER, "helper", "a short function of the runtime, such as comparing strings")                \
  X(LOOKUP, "lookup", "looking up a computed key, or a name that no cache holds")                  \
  X(CONCATENATE, "concatenate", "joining strings")                                                 \
  X(RUNTIME, "runtime", "any other builtin, or work on big integers")                              \
  X(ARGUMENT, "argument", "each argument of a call that compiled code has not inlined")            \
  X(QUICK, "quick-code", "added to each operation that quick code runs")                           \
  X(CALL, "call", "a call that compiled code has not inlined")                                     \
  X(INDIRECT, "indirect", "added to that call if it is indirect")                                  \
  X(TRANSITION, "transition", "crossing between the interpreter and compiled code")                \
  X(SURPRISE, "surprise", "a branch or call that the processor mispredicts, in any tier")          \
  X(UNCACHED_CODE, "uncached-code", "a compiled operation that has left the processor's cache")    \
  X(UNCACHED_NODE, "uncached-node", "an interpreted node that has")                                \
  X(BUFFER, "buffer", "new room for an array, a long string or a large integer")                   \
  X(BUFFER_BYTE, "buffer-byte", "added for each of its bytes")                                     \
  X(FRESH_BYTE, "fresh-byte", "the first use of a byte of the nursery")                            \
  X(KEPT_BYTE, "kept-byte", "a byte by which the live data outgrows its peak")                     \
  X(SURVIVOR_BYTE, "survivor-byte", "collecting, for each byte allocated while much is live")      \
  X(FAR_READ, "far-read", "added to reading a property or element while much is live")             \
  X(PARSE, "parse", "each byte of the program's source")                                           \
  X(REWRITE, "rewrite", "a node that meets a new case")                                            \
  X(DEOPT, "deopt", "an exit from compiled code")                                                  \
  X(PLAN, "plan", "each node of a unit that is planned and found not ripe")                        \
  X(BUILD, "build", "planning and building the graph, for each instruction")                       \
  X(LOWER, "quick-instruction", "making quick code, for each instruction")                         \
  X(PLACE, "quick-compilation", "added once to that, for mapping the code")                        \
  X(COMPILER_START, "compiler-start", "starting GCC's process")                                    \
  X(COMPILE_BATCH, "compile-batch", "one trip through GCC")                                        \
  X(COMPILE_INSTRUCTION, "compile-instruction", "added to it for each instruction")                \
  X(COMPILE_GUARD, "compile-guard", "added again if that is a guard")                              \
  X(CODE_BYTES, "code-bytes", "not a time: bytes of quick code for each instruction")              \
  X(GUARD_BYTES, "guard-bytes", "added to them for a guard, with its exit")                        \
  X(ENTRY_BYTES, "entry-bytes", "added once, for the entry, the counting and the way to GCC's code")

typedef enum Cost {
#define X(id, ...) COST_##id,
  COSTS(X)
#undef X
      COST_COUNT
} Cost;

// Compiled and interpreted code are priced in the classes before this one.
enum { WORK_CLASS_COUNT = COST_CALL };

// Limits that keep the clock from overflowing: 0.1 ms for what is paid at each step of a program or
// for each instruction of a graph, and 1 s for the rest.
#define MAX_STEP_COST 100000000ULL
#define MAX_EVENT_COST 1000000000000ULL

typedef struct Costs {
  uint64_t of[COST_COUNT]; // Thousandths of the file's numbers.
} Costs;

uint64_t max_cost(Cost cost);
// The model that ships with Trifle.
const Costs *default_costs(void);
// Costs that the file leaves out keep their defaults. On failure, returns NULL and a message.
const Costs *costs_parse(Source *source, const char **error);
void costs_print(const Costs *costs, FILE *stream);

// Reads a number with at most three decimals, such as "0.25".
bool parse_thousandths(const char *text, uint64_t *thousandths);
