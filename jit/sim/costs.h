// The simulator's cost model: what each broad class of work takes, and the file that holds it.
//
//   trifle costs 2
//   check 0.12  # nanoseconds
//
// Costs are kept as whole picoseconds, so that virtual time adds up alike on every machine.
#pragma once

#include "interp/syntax/source.h"

#include <stdio.h>

// The part of a real run that a cost helps to explain, and is fitted to.
typedef enum CostPhase {
  PHASE_RUN,
  PHASE_BUILD,
  PHASE_LOWER,
  PHASE_START,
  PHASE_GCC,
  PHASE_SIZE
} CostPhase;

// The name in code, the name in the file, the phase, a typical value for a recent x86-64 processor,
// and what it is paid for.
// clang-format off
#define COSTS(X) \
  X(NODE, "node", RUN, 2.5, "an interpreted node, other than a constant or a variable") \
  X(POLYMORPHIC_NODE, "polymorphic-node", RUN, 4, "added if it has met several shapes or callees") \
  X(INTERPRETED_CALL, "interpreted-call", RUN, 3, "a call that the interpreter makes") \
  X(SIMPLE, "simple", RUN, 0.045, "a compiled integer operation or comparison") \
  X(MULTIPLY, "multiply", RUN, 0.1, "a compiled integer multiplication") \
  X(FLOAT, "float", RUN, 0.12, "a compiled float operation, tag or untag") \
  X(MEMORY, "memory", RUN, 0.07, "a compiled load") \
  X(STORE, "store", RUN, 0.13, "a compiled store") \
  X(CHECK, "check", RUN, 0.065, "a compiled guard") \
  X(BRANCH, "branch", RUN, 0.13, "a compiled branch") \
  X(BARRIER, "barrier", RUN, 0.7, "a compiled write barrier") \
  X(DIVIDE, "divide", RUN, 0.6, "a division or square root, in any tier") \
  X(STALL, "stall", RUN, 0.25, "a cycle in which compiled code waits for a result") \
  X(ALLOCATE, "allocate", RUN, 1, "an object, array or closure, in any tier") \
  X(YOUNG_BYTE, "young-byte", RUN, 0.05, "added for each of its bytes, and those of a new string") \
  X(HELPER, "helper", RUN, 4, "a short function of the runtime, such as comparing strings") \
  X(LOOKUP, "lookup", RUN, 15, "looking up a computed key, or a name that no cache holds") \
  X(CONCATENATE, "concatenate", RUN, 11, "joining strings") \
  X(RUNTIME, "runtime", RUN, 12, "any other builtin, or work on big integers") \
  X(ARGUMENT, "argument", RUN, 0.2, "each argument of a call that compiled code has not inlined") \
  X(QUICK, "quick-code", RUN, 0.01, "added to each operation that quick code runs") \
  X(CALL, "call", RUN, 0.85, "a call that compiled code has not inlined") \
  X(INDIRECT, "indirect", RUN, 1, "added to that call if it is indirect") \
  X(TRANSITION, "transition", RUN, 15, "crossing between the interpreter and compiled code") \
  X(SURPRISE, "surprise", RUN, 5.5, "a mispredicted branch or call, in any tier") \
  X(UNCACHED_CODE, "uncached-code", RUN, 0.4, "a compiled operation that has left the code cache") \
  X(UNCACHED_NODE, "uncached-node", RUN, 3, "an interpreted node that has left the data cache") \
  X(BUFFER, "buffer", RUN, 30, "new room for an array, a long string or a large integer") \
  X(BUFFER_BYTE, "buffer-byte", RUN, 0.1, "added for each of its bytes") \
  X(FRESH_BYTE, "fresh-byte", RUN, 0.5, "the first use of a byte of the nursery") \
  X(KEPT_BYTE, "kept-byte", RUN, 1, "a byte by which the live data outgrows its peak") \
  X(SURVIVOR_BYTE, "survivor-byte", RUN, 1.2, "a byte that survives a young collection") \
  X(FAR_READ, "far-read", RUN, 1, "added to reading a property or element while much is live") \
  X(FAR_SURPRISE, "far-surprise", RUN, 15, "added to a misprediction while much is live") \
  X(PARSE, "parse", RUN, 20, "each byte of the program's source") \
  X(REWRITE, "rewrite", RUN, 150, "a node that meets a new case") \
  X(DEOPT, "deopt", RUN, 1000, "an exit from compiled code") \
  X(PLAN, "plan", RUN, 600, "each node of a unit that is planned and found not ripe") \
  X(BUILD, "build", BUILD, 1100, "planning and building the graph, for each instruction") \
  X(LOWER, "quick-instruction", LOWER, 270, "making quick code, for each instruction") \
  X(PLACE, "quick-compilation", LOWER, 20000, "added once to that, for mapping the code") \
  X(COMPILER_START, "compiler-start", START, 5e6, "starting GCC's process") \
  X(COMPILE_BATCH, "compile-batch", GCC, 15e6, "one trip through GCC") \
  X(COMPILE_INSTRUCTION, "compile-instruction", GCC, 7e4, "added to it for each instruction") \
  X(COMPILE_GUARD, "compile-guard", GCC, 17e4, "added again if that is a guard") \
  X(CODE_BYTES, "code-bytes", SIZE, 6, "not a time: bytes of quick code for each instruction") \
  X(GUARD_BYTES, "guard-bytes", SIZE, 20, "added to them for a guard, with its exit") \
  X(ENTRY_BYTES, "entry-bytes", SIZE, 150, "added once, for the code's entry and its counting")
// clang-format on

typedef enum Cost {
#define X(id, ...) COST_##id,
  COSTS(X)
#undef X
      COST_COUNT
} Cost;

typedef struct CostInfo {
  const char *meaning;
  CostPhase phase;
  double typical;
} CostInfo;

extern const CostInfo cost_table[COST_COUNT];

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
