// --sim-summary: where the virtual time went, and how the program's speed grew.
#include "jit/sim/simulator.h"
#include "profile/listeners/listeners.h"

#include <math.h>

static const char full_bar[] = " ========================================";

static const char *const account_names[ACCOUNT_COUNT] = {[ACCOUNT_INTERPRETER] = "interpreter",
                                                         [ACCOUNT_QUICK] = "quick code",
                                                         [ACCOUNT_GCC] = "GCC's code",
                                                         [ACCOUNT_CALLS] = "calls",
                                                         [ACCOUNT_HEAP] = "heap",
                                                         [ACCOUNT_BUILDING] = "building graphs",
                                                         [ACCOUNT_LOWERING] = "quick back end",
                                                         [ACCOUNT_WAITING] = "waiting",
                                                         [ACCOUNT_DEOPT] = "deoptimization"};

static double milliseconds(uint64_t picoseconds) {
  return (double)picoseconds / 1e9;
}

static double ratio(double part, double whole) {
  return whole > 0 ? part / whole : 0;
}

static void print_account(Log *log, const char *name, uint64_t spent, uint64_t total) {
  Record record = record_new(log, "virtual time");
  record_add(&record, "account milliseconds percent", "  %-16s %12.3f ms %6.1f%%", name,
             milliseconds(spent), 100 * ratio((double)spent, (double)total));
  record_cell(&record, COLOUR_NONE, "virtual time", name);
  record_cell(&record, COLOUR_NONE, "spent", format_text("%.3f ms", milliseconds(spent)));
  record_cell(&record, COLOUR_NONE, "share",
              format_text("%.1f%%", 100 * ratio((double)spent, (double)total)));
  record_write(&record);
}

// These two describe the period that ends at a point.
static double speed_at(const CurvePoint *point) {
  return ratio(point->progress - point[-1].progress, (double)(point->time - point[-1].time));
}

static double percent_at(const CurvePoint *point, uint64_t time) {
  return 100 * ratio((double)time, (double)(point->time - point[-1].time));
}

static void print_period(Log *log, const CurvePoint *point, double top_speed) {
  double compiled = percent_at(point, point->compiled_time - point[-1].compiled_time);
  double by_gcc = percent_at(point, point->gcc_time - point[-1].gcc_time);
  double speed = speed_at(point), share = ratio(speed, top_speed);
  int bar = (int)(share * (sizeof full_bar - 2));
  Record record = record_new(log, "warm-up");
  record_add(&record, "until_milliseconds compiled_percent gcc_percent speed -",
             "  %12.3f ms %8.1f%% %8.1f%% %8.2f%s", milliseconds(point->time), compiled, by_gcc,
             speed, format_text("%.*s", bar ? bar + 1 : 0, full_bar));
  record_cell(&record, COLOUR_NONE, "warm-up until",
              format_text("%.3f ms", milliseconds(point->time)));
  record_cell(&record, COLOUR_NONE, "compiled", format_text("%.1f%%", compiled));
  record_cell(&record, COLOUR_NONE, "by GCC", format_text("%.1f%%", by_gcc));
  record_cell(&record, COLOUR_NONE, "speedup", format_text("%.2f", speed));
  record_bar(&record, share);
  record_write(&record);
}

static void print_curve(Log *log, const Simulator *sim) {
  LIST(CurvePoint) curve = {0};
  LIST_ADD(curve, (CurvePoint){0});
  FOR_EACH (point, sim->curve)
    LIST_ADD(curve, *point);
  LIST_ADD(curve, current_point(sim));
  double top_speed = 0;
  for (int i = 1; i < curve.count; i++)
    top_speed = fmax(top_speed, speed_at(&curve.items[i]));

  log_truffle_text(log, "Warm-up:");
  log_truffle_text(log, "  %15s %9s %9s %8s  (the interpreter's is 1)", "until", "compiled",
                   "by GCC", "speed");
  for (const CurvePoint *point = curve.items + 1; point < curve.items + curve.count; point++)
    print_period(log, point, top_speed);
}

static void hear(Logger *logger, const Event *event) {
  if (event->kind != EVENT_SHUTDOWN) return;
  Log *log = logger->log;
  const Simulator *sim = (const Simulator *)log->profile->backend;
  Ledger ledger = current_ledger(sim);
  log_truffle_text(log, "Virtual time:");
  for (Account account = 0; account < ACCOUNT_COUNT; account++)
    print_account(log, account_names[account], ledger.spent[account], sim->now);
  print_account(log, "total", sim->now, sim->now);
  print_curve(log, sim);
}

void watch_simulation(Log *log) {
  add_logger(log, sizeof(Logger), hear);
}
