// The traces and tables that flags turn on. Each is a small file that hears events and describes
// records; one that is off is not installed, and costs nothing.
#pragma once

#include "profile/log/subjects.h"

// A row gives a listener its flag, its help and its place in the order of lines about one event.
// The columns are the name in code, the flag, Truffle's name for it, whether it needs a compiler,
// and the help. A trace is a function trace_NAME; a table is installed by watch_NAME.
// clang-format off
#define TRACES(X)                                                                                 \
  X(compilation, "trace-compilation", "TraceTruffleCompilation", true,                            \
    "each compilation that ends, and code that is thrown away")                                   \
  X(compilation_details, "trace-compilation-details", "TraceTruffleCompilationDetails", true,     \
    "the same, with each start and the queue for GCC")                                            \
  X(inlining, "trace-inlining", "TraceTruffleInlining", true,                                     \
    "each inlining decision, with its reason")                                                    \
  X(call_tree, "trace-call-tree", "TraceTruffleCompilationCallTree", true,                        \
    "each compilation's calls, inlined or not")                                                   \
  X(ast, "trace-ast", "TraceTruffleCompilationAST", true,                                         \
    "each compilation's tree, with its inlined callees")                                          \
  X(polymorphism, "trace-polymorphism", "TraceTruffleCompilationPolymorphism", true,              \
    "compiled nodes that have met several cases")                                                 \
  X(expansion, "trace-expansion", "TraceTruffleExpansion", true,                                  \
    "what each node became in the graph")                                                         \
  X(splitting, "trace-splitting", "TraceTruffleSplitting", false,                                 \
    "each callee that is cloned for a call site")                                                 \
  X(rewrites, "trace-rewrites", "TraceRewrites", false,                                           \
    "each node that rewrites itself")

#define TABLES(X)                                                                                 \
  X(calls, "profile-calls", "TruffleCallTargetProfiling", false,                                  \
    "each function's calls, by tier and kind")                                                    \
  X(specializations, "specialization-stats", NULL, false,                                         \
    "the calls and operations that took a fast path")                                             \
  X(statistics, "compilation-stats", "TruffleCompilationStatistics", false,                       \
    "totals, times and sizes")

// The third column is the heading in the compact layout.
#define HISTOGRAMS(X)                                                                             \
  X(HISTOGRAM_NODES, "nodes", "node")                                                             \
  X(HISTOGRAM_CALLS, "calls", "function")                                                         \
  X(HISTOGRAM_REASONS, "reasons", "reason not to inline")                                         \
  X(HISTOGRAM_DEOPTS, "deopts", "deoptimization")

// The further columns are the trace, and what the back end must keep for it.
#define DUMPS(X)                                                                                  \
  X(DUMP_GRAPH, "graph", dump_graph, VIEW_GRAPH)                                                  \
  X(DUMP_C, "c", dump_c, VIEW_C)                                                                  \
  X(DUMP_ASSEMBLY, "asm", dump_assembly, VIEW_ASSEMBLY)                                           \
  X(DUMP_DOT, "dot", dump_dot, 0)
// clang-format on

typedef enum HistogramKind { HISTOGRAMS(AS_CONSTANT) HISTOGRAM_KIND_COUNT } HistogramKind;
typedef enum Dump { DUMPS(AS_CONSTANT) DUMP_COUNT } Dump;

// What the user asked to see.
typedef struct Listening {
  bool deopt, gc;
  bool dumps[DUMP_COUNT];
  bool futile_dumps[DUMP_COUNT]; // Those that the chosen tiers cannot make, as the user has been
                                 // told.
  int histogram_rows[HISTOGRAM_KIND_COUNT]; // The most to show; 0 for no histogram.
#define X(name, ...) bool name;
  TRACES(X) TABLES(X)
#undef X
} Listening;

bool wants_traces(const Listening *on);
bool wants_tables(const Listening *on);
// After profile_finish(), call log_finish().
void listeners_install(Log *log, Listening on);
// Someone who sends the log to a file must still learn that the compiler is not working. `chosen`
// is the format that the user asked for.
void echo_failures(const Log *log, LogFormat chosen);

// A trace with no state: it prints what it has to say about an event.
typedef void Trace(Log *log, const Event *event);
#define X(name, ...) Trace trace_##name;
TRACES(X)
#undef X
Trace trace_failures, dump_graph, dump_c, dump_assembly, dump_dot;

// A listener that writes to a log. One with state of its own begins with this.
typedef struct Logger Logger;
struct Logger {
  Listener listener;
  Log *log;
  void (*hear)(Logger *logger, const Event *event);
  bool has_shown; // Anything at all.
};

// Installs a listener of `size` zeroed bytes, and returns it.
void *add_logger(Log *log, size_t size, void (*hear)(Logger *logger, const Event *event));

#define X(name, ...) void watch_##name(Log *log);
TABLES(X)
#undef X
void watch_histogram(Log *log, HistogramKind kind, int rows);
Logger *watch_deopts(Log *log);
Logger *watch_collections(Log *log);
void watch_timeline(Log *log);
