// An endless recursion leaves a million calls, so they are compressed as they are added.
//
// A backtrace is a list of runs. A run is one call, or a short cycle of calls with a count, and
// repeats fold into runs as they arrive. If the list still fills up, its middle is dropped.
#include "interp/backtrace.h"

#include <inttypes.h>

enum { LONGEST_CYCLE = 8, INNERMOST_RUNS = 24, DROPPED_RUNS = 8, MAX_RUNS = 56 };

typedef struct Cycle {
  NodeInTarget calls[LONGEST_CYCLE];
  int length;
  uint64_t times;
} Cycle;

struct Backtrace {
  Cycle runs[MAX_RUNS];
  int count;
  uint64_t dropped_calls; // After the innermost runs.
};

// By place in the source, so that a clone's calls are the same as its original's.
static bool same_call(NodeInTarget one, NodeInTarget other) {
  return one.target->original == other.target->original &&
         one.node->position == other.node->position;
}

// Whether each of the last `length` runs is a single call, equal to the one in `cycle`.
static bool ends_with(const Backtrace *backtrace, const Cycle *cycle) {
  const Cycle *tail = &backtrace->runs[backtrace->count - cycle->length];
  for (int i = 0; i < cycle->length; i++)
    if (tail[i].times > 1 || !same_call(tail[i].calls[0], cycle->calls[i])) return false;
  return true;
}

// Gathers single calls into a cycle. Returns false if any is not single.
static bool gather(const Cycle *runs, int length, Cycle *cycle) {
  cycle->length = length;
  cycle->times = 2;
  for (int i = 0; i < length; i++) {
    if (runs[i].times > 1) return false;
    cycle->calls[i] = runs[i].calls[0];
  }
  return true;
}

static void fold(Backtrace *backtrace) {
  int available = backtrace->count - (backtrace->dropped_calls ? INNERMOST_RUNS : 0);
  for (int length = 1; length <= LONGEST_CYCLE && length < available; length++) {
    Cycle *before = &backtrace->runs[backtrace->count - length - 1], cycle;
    if (before->length == length && ends_with(backtrace, before)) {
      before->times++;
      backtrace->count -= length;
      return;
    }
    int first = backtrace->count - 2 * length;
    if (2 * length <= available && gather(&backtrace->runs[first], length, &cycle) &&
        ends_with(backtrace, &cycle)) {
      backtrace->runs[first] = cycle;
      backtrace->count = first + 1;
      return;
    }
  }
}

static void drop_middle(Backtrace *backtrace) {
  Cycle *middle = &backtrace->runs[INNERMOST_RUNS];
  for (int i = 0; i < DROPPED_RUNS; i++)
    backtrace->dropped_calls += (uint64_t)middle[i].length * middle[i].times;
  backtrace->count -= DROPPED_RUNS;
  memmove(middle, middle + DROPPED_RUNS,
          (size_t)(backtrace->count - INNERMOST_RUNS) * sizeof(Cycle));
}

void backtrace_add(Backtrace **backtrace, NodeInTarget call) {
  if (!*backtrace) *backtrace = NEW(Backtrace);
  if ((*backtrace)->count == MAX_RUNS) drop_middle(*backtrace);
  (*backtrace)->runs[(*backtrace)->count++] = (Cycle){{call}, 1, 1};
  fold(*backtrace);
}

static void print_run(const Cycle *run, FILE *stream) {
  for (int i = 0; i < run->length; i++) {
    const Target *target = run->calls[i].target;
    Position position = source_position(target->source, run->calls[i].node->position);
    fprintf(stream, "  in %s at %s:%d:%d\n", target_name(target), target->source->path,
            position.line, position.column);
  }
  if (run->times == 1) return;
  const char *what = run->length == 1 ? "call" : format_text("%d calls", run->length);
  fprintf(stream, "  ... the %s above, %" PRIu64 " times in all\n", what, run->times);
}

void backtrace_print(const Backtrace *backtrace, FILE *stream) {
  NodeInTarget innermost = backtrace->runs[0].calls[0];
  fputs(source_excerpt(innermost.target->source, innermost.node->position), stream);
  for (int i = 0; i < backtrace->count; i++) {
    if (i == INNERMOST_RUNS && backtrace->dropped_calls)
      fprintf(stream, "  ... %" PRIu64 " more calls\n", backtrace->dropped_calls);
    print_run(&backtrace->runs[i], stream);
  }
}
