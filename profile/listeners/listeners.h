// The traces and tables that flags turn on. Each is a small file that hears events and describes
// records; one that is off is not installed, and costs nothing.
#pragma once

#include "profile/listeners/log/subjects.h"

typedef enum HistogramKind {
  HISTOGRAM_NODES,
  HISTOGRAM_CALLS,
  HISTOGRAM_REASONS,
  HISTOGRAM_DEOPTS,
  HISTOGRAM_KIND_COUNT
} HistogramKind;

typedef enum Dump { DUMP_GRAPH = 1, DUMP_C = 2, DUMP_ASSEMBLY = 4, DUMP_DOT = 8 } Dump;

// What the user asked to see.
typedef struct Listening {
  bool compilation, compilation_details, inlining, call_tree, ast, polymorphism, expansion;
  bool splitting, rewrites, deopt;
  unsigned dumps; // A set of Dumps.
  bool call_table, specializations, statistics;
  int histogram_rows[HISTOGRAM_KIND_COUNT]; // The most to show; 0 for no histogram.
} Listening;

bool wants_traces(const Listening *on);
// After profile_finish(), call log_finish().
void listeners_install(Log *log, Listening on);
// Someone who sends the log to a file must still learn that the compiler is not working.
void echo_failures(const Log *log);

// A trace with no state: it prints what it has to say about an event.
typedef void Trace(Log *log, const Event *event);
Trace trace_failures, trace_compilation, trace_queue, trace_inlining, trace_call_tree, trace_ast,
    trace_polymorphism, trace_expansion, trace_splitting, trace_rewrites;
Trace dump_graph, dump_c, dump_assembly, dump_dot;

// A listener with state begins with a Watcher.
typedef struct Watcher Watcher;
struct Watcher {
  Listener listener;
  Log *log;
  void (*hear)(Watcher *watcher, const Event *event);
};

// Installs a listener of `size` zeroed bytes, and returns it.
void *watch(Log *log, size_t size, void (*hear)(Watcher *watcher, const Event *event));

void watch_deopts(Log *log);
void watch_timeline(Log *log);
void watch_calls(Log *log);
void watch_specializations(Log *log);
void watch_histogram(Log *log, HistogramKind kind, int rows);
void watch_statistics(Log *log);
