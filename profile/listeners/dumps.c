// A compilation's stages as text: its inlining plan for Graphviz, its graph, its C and its
// assembly.
#include "profile/listeners/listeners.h"

#include <stdlib.h>

static void print_dump(Log *log, const char *name, const char *text) {
  if (!text) return;
  Record record = record_unit(log, name, log->event->unit);
  Tier tier = log->event->tier;
  if (tier != TIER_INTERPRETER) {
    record_tier(&record);
    record_verb(&record, tier_styles[tier].colour, name);
    record_words(&record, "%s", tier_styles[tier].words);
  }
  record_block(&record, "text", text);
  record_write(&record);
}

void dump_graph(Log *log, const Event *event) {
  if (event->kind == EVENT_BUILT)
    print_dump(log, "dump graph", event->compilation->details.graph_text);
}

void dump_c(Log *log, const Event *event) {
  if (event->kind == EVENT_PROMOTED)
    print_dump(log, "dump c", event->compilation->details.made_by[TIER_GCC].c_text);
}

void dump_assembly(Log *log, const Event *event) {
  if (event->kind == EVENT_DONE || event->kind == EVENT_PROMOTED)
    print_dump(log, "dump asm", event->compilation->details.made_by[event->tier].assembly_text);
}

// One line of a label. Graphviz reads backslash escapes and HTML entities there.
static void write_label_line(FILE *dot, const char *text) {
  for (text = valid_utf8(text); *text; text++) {
    if (*text == '&')
      fputs("&amp;", dot);
    else if (*text == '"' || *text == '\\')
      fprintf(dot, "\\%c", *text);
    else
      fputc((unsigned char)*text < ' ' ? ' ' : *text, dot);
  }
  fputs("\\n", dot);
}

static void write_box(FILE *dot, int id, const char *name, const Call *call) {
  fprintf(dot, "  n%d [label=\"", id);
  write_label_line(dot, name);
  if (call->target) write_label_line(dot, format_text("%d nodes", call->size));
  bool is_compiled = !call->parent || call->fate == FATE_INLINED;
  if (!is_compiled && call->reason) write_label_line(dot, call->reason);
  fprintf(dot, "\", style=%s];\n", is_compiled ? "filled" : "dashed");
}

// The caller's box has the number `*last_id`.
static void write_calls(FILE *dot, const Call *caller, int *last_id) {
  int caller_id = *last_id;
  FOR_EACH (child, caller->children) {
    const Call *call = *child;
    write_box(dot, ++*last_id, callee_label(call), call);
    fprintf(dot, "  n%d -> n%d [label=\"", caller_id, *last_id);
    write_label_line(dot, place_label(caller->target, call->site));
    fprintf(dot, "frequency %.3g\"];\n", call->frequency);
    if (call->fate == FATE_INLINED) write_calls(dot, call, last_id);
  }
}

// A text log gets nothing but the graphs, so that Graphviz can read it as it is.
void dump_dot(Log *log, const Event *event) {
  if (event->kind != EVENT_STARTED) return;
  const Compilation *compilation = event->compilation;
  char *text;
  size_t size;
  FILE *dot = open_memstream(&text, &size);
  fprintf(dot, "digraph compilation_%d {\n  rankdir=LR;\n  node [shape=box];\n", compilation->id);
  write_box(dot, 0, unit_label(event->unit), compilation->plan->root);
  write_calls(dot, compilation->plan->root, &(int){0});
  fputs("}\n", dot);
  fclose(dot);

  Record record = record_new(log, "dump dot");
  record_json(&record, "function", json_string(target_name(event->unit->target)));
  record_block(&record, "text", text);
  record_write(&record);
  free(text);
}
