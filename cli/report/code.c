// A large program's code would make a page of tens of megabytes, mostly with copies of the same
// lines. So a page gets first the compilations that show a new line, and then others, each time
// starting with those that ran the most.
#include "cli/report/code.h"

#include "jit/listing.h"
#include "profile/log/subjects.h"

#include <stdlib.h>

// In rows of graphs. With their machine code, each takes about 130 bytes.
enum { MAX_GRAPH_ROWS = 40000 };

// 0 for an instruction of no node, or of another source, such as an eval.
static Position position_of(const GraphRow *row, Source *source) {
  const Provenance *origin = &row->origin;
  if (!origin->node || origin->call->target->source != source) return (Position){0};
  return source_position(origin->call->target->source, origin->node->position);
}

// -1 for the root.
static int index_of(CallList calls, const Call *call) {
  int index = calls.count - 1;
  while (index >= 0 && calls.items[index] != call)
    index--;
  return index;
}

static json_t *describe_graph(const Compilation *compilation, Source *source) {
  const Listing *listing = compilation->details.listing;
  CallList calls = plan_calls(compilation->plan); // As the explanation lists them.
  json_t *origins = json_array();
  for (const GraphRow *row = listing->rows; row < listing->rows + listing->row_count; row++) {
    Position at = position_of(row, source);
    json_array_append_new(
        origins, json_pack("[iii]", at.line, at.column, index_of(calls, row->origin.call)));
  }
  return json_pack("{so so}", "text", json_text(listing->graph_text), "origins", origins);
}

// NULL if the tier has made none.
static json_t *describe_machine_code(const Compilation *compilation, Tier tier) {
  MachineRows code = list_machine_code(compilation, tier);
  if (code.error) return json_pack("{so}", "error", json_text(code.error));
  if (!code.rows.count) return NULL;
  const Listing *listing = compilation->details.listing;
  int *row_of = allocate_plain((size_t)listing->ref_count * sizeof(int));
  memset(row_of, 0, (size_t)listing->ref_count * sizeof(int));
  for (int row = 0; row < listing->row_count; row++)
    if (listing->rows[row].ref != NONE) row_of[listing->rows[row].ref] = row;

  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  json_t *graph_rows = json_array();
  FOR_EACH (row, code.rows) {
    fprintf(stream, "%s\n", row->text);
    bool is_known = row->ref > NONE && row->ref < listing->ref_count;
    json_array_append_new(graph_rows, json_integer(is_known ? row_of[row->ref] : 0));
  }
  fclose(stream);
  json_t *result = json_pack("{so so}", "text", json_text(text), "graph_rows", graph_rows);
  free(text);
  return result;
}

typedef struct Selection {
  Source *source;
  bool *is_shown; // By line.
  int rows_left;
  json_t *code; // By the compilation's number.
} Selection;

static bool has_new_line(const Selection *selection, const Listing *listing) {
  for (int row = 0; row < listing->row_count; row++) {
    int line = position_of(&listing->rows[row], selection->source).line;
    if (line && !selection->is_shown[line]) return true;
  }
  return false;
}

static void add_if_room(Selection *selection, const Compilation *compilation) {
  const Listing *listing = compilation->details.listing;
  const char *id = format_text("%d", compilation->id);
  if (listing->row_count > selection->rows_left || json_object_get(selection->code, id)) return;
  selection->rows_left -= listing->row_count;
  for (int row = 0; row < listing->row_count; row++)
    selection->is_shown[position_of(&listing->rows[row], selection->source).line] = true;
  json_object_set_new(
      selection->code, id,
      json_pack("{so so* so*}", "graph", describe_graph(compilation, selection->source),
                tier_styles[TIER_QUICK].label, describe_machine_code(compilation, TIER_QUICK),
                tier_styles[TIER_GCC].label, describe_machine_code(compilation, TIER_GCC)));
}

// The simulator counts no progress, so there the latest come first.
static int busiest_first(const void *left, const void *right) {
  const Compilation *a = *(Compilation *const *)left, *b = *(Compilation *const *)right;
  return a->details.progress != b->details.progress
             ? (a->details.progress < b->details.progress ? 1 : -1)
             : b->id - a->id;
}

json_t *describe_code(Compilations compilations, Source *source) {
  Selection selection = {source, calloc((size_t)source_line_count(source) + 2, sizeof(bool)),
                         MAX_GRAPH_ROWS, json_object()};
  if (compilations.count)
    qsort(compilations.items, (size_t)compilations.count, sizeof(Compilation *), busiest_first);
  FOR_EACH (compilation, compilations)
    if (has_new_line(&selection, (*compilation)->details.listing))
      add_if_room(&selection, *compilation);
  FOR_EACH (compilation, compilations)
    add_if_room(&selection, *compilation);
  free(selection.is_shown);
  return selection.code;
}
