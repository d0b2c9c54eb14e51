// The text of a graph, and the table of what each node became. Addresses differ from run to run,
// so the text shows what they stand for instead.
#include "jit/views.h"

#include "interp/values/operations.h"
#include "jit/listing.h"

#include <stdlib.h>

// The finished graph, with the builder's record of the instructions that it was copied from.
typedef struct Subject {
  const Builder *b;
  Graph *graph;
  const Ref *old_refs;
} Subject;

static const Instruction *at(const Subject *s, Ref ref) {
  return &s->graph->instructions.items[ref];
}

// NULL for an instruction that a pass has made.
static const Info *record_of(const Subject *s, Ref ref) {
  return s->old_refs[ref] < s->b->infos.count ? info_of(s->b, s->old_refs[ref]) : NULL;
}

// A select that a pass has made belongs to its condition.
static const Info *origin_of(const Subject *s, Ref ref) {
  return record_of(s, record_of(s, ref) ? ref : at(s, ref)->a);
}

static void print_operand(FILE *out, const Subject *s, Ref ref) {
  const Instruction *value = at(s, ref);
  double number;
  memcpy(&number, &value->number, sizeof number);
  const Info *record = record_of(s, ref);
  unsigned kinds = record ? record->type.kinds : KIND_RAW;
  if (value->op != OP_CONSTANT)
    fprintf(out, " v%d", ref);
  else if (value->representation == FLOAT)
    fprintf(out, " %#.17g", number);
  else if (value->representation == BOOL)
    fputs(value->number ? " true" : " false", out);
  else if ((kinds == KIND_ADDRESS && value->number) || (record && record->is_target))
    fputs(" <address>", out);
  else if (kinds & (KIND_RANGED | KIND_ADDRESS | KIND_TYPE | KIND_UNSET))
    fprintf(out, " %ld", value->number);
  else
    fprintf(out, " <%s>", describe_value(s->b->engine, (Value)value->number));
}

static void print_instruction(FILE *out, const Subject *s, Ref ref, const Block *block) {
  const Instruction *instruction = at(s, ref);
  Operation op = instruction->op;
  fputs("  ", out);
  if (instruction->representation != VOID) fprintf(out, "v%d = ", ref);
  fputs(operations[op].name, out);
  if (op == OP_CALL && instruction->a == THIS_CODE) fputs(" <itself>", out);
  Ref operands[] = {instruction->a, instruction->b, instruction->c};
  for (int i = 0; i < 3; i++)
    if (operands[i] != NONE) print_operand(out, s, operands[i]);
  if (op == OP_PARAMETER || op == OP_ALLOCATE || op_has(op, HAS_ADDRESS))
    fprintf(out, " #%ld", instruction->number);
  if (instruction->list_size) fputs(op == OP_CALL ? " with" : " keeping", out);
  for (int i = 0; i < instruction->list_size; i++)
    print_operand(out, s, s->graph->lists.items[instruction->list + i]);
  if (op == OP_JUMP || op == OP_BRANCH) fprintf(out, " block%d", block->successors[0]);
  if (op == OP_BRANCH)
    fprintf(out, " block%d (%ld%%)", block->successors[1], instruction->number * 100 / CERTAIN);
}

// `width` is that of the line so far.
static void print_origin(FILE *out, const Info *origin, int width) {
  enum { COMMENT_COLUMN = 56 };
  if (!origin->node) return;
  Position position = source_position(origin->call->target->source, origin->node->position);
  fprintf(out, "%*s ; %s %d:%d %s", width < COMMENT_COLUMN ? COMMENT_COLUMN - width : 0, "",
          target_name(origin->call->target), position.line, position.column,
          node_kinds[origin->node->kind].name);
}

// In malloc memory.
static char *graph_text(const Subject *s, bool has_origins) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  FOR_EACH (block, s->graph->blocks) {
    fprintf(out, "block%d:\n", (int)(block - s->graph->blocks.items));
    FOR_INSTRUCTIONS (ref, s->graph, block) {
      long start = ftell(out);
      print_instruction(out, s, ref, block);
      if (has_origins) print_origin(out, origin_of(s, ref), (int)(ftell(out) - start));
      fputc('\n', out);
    }
  }
  fclose(out);
  return text;
}

static void add_to_expansion(Compilation *compilation, const Info *origin, const char *name) {
  FOR_EACH (expansion, compilation->details.expansions) {
    if (expansion->call != origin->call || expansion->node != origin->node) continue;
    expansion->instructions = format_text("%s %s", expansion->instructions, name);
    expansion->count++;
    return;
  }
  LIST_ADD(compilation->details.expansions, (Expansion){origin->call, origin->node, name, 1});
}

// An inlined call from another source, such as an eval, shows as its call site.
static int line_in_root_source(const Info *origin, Source *source) {
  const Node *node = origin->node;
  for (const Call *call = origin->call; call->target->source != source; call = call->parent)
    node = call->site;
  return source_position(source, node->position).line;
}

static Provenance *list_provenance(const Subject *s) {
  Provenance *list = NEW_ARRAY(Provenance, s->graph->instructions.count);
  for (Ref ref = 0; ref < s->graph->instructions.count; ref++) {
    const Info *origin = origin_of(s, ref);
    if (!origin->is_copy) list[ref] = (Provenance){origin->call, origin->node};
  }
  return list;
}

// Counting is the listeners' doing, and not that of any line.
static Provenance listed_origin(const Subject *s, Ref ref) {
  if (at(s, ref)->op == OP_COUNT_UP || at(s, ref)->op == OP_COUNT_IN_GCC) return (Provenance){0};
  return (Provenance){origin_of(s, ref)->call, origin_of(s, ref)->node};
}

static Listing *start_listing(const Subject *s) {
  Listing *listing = NEW(Listing);
  listing->has_refs_as_lines = !s->b->linkage->wants_lines;
  listing->ref_count = s->graph->instructions.count;
  listing->rows = calloc((size_t)listing->ref_count + s->graph->blocks.count, sizeof(GraphRow));
  if (!listing->rows) return NULL;
  int64_t left_at = profile_leave_clock(s->b->profile);
  listing->graph_text = graph_text(s, false);
  FOR_EACH (block, s->graph->blocks) {
    listing->rows[listing->row_count++] = (GraphRow){.ref = NONE};
    FOR_INSTRUCTIONS (ref, s->graph, block) {
      listing->rows[listing->row_count++] = (GraphRow){ref, listed_origin(s, ref)};
      if (listing->has_refs_as_lines) s->graph->instructions.items[ref].line = ref;
    }
  }
  profile_rejoin_clock(s->b->profile, left_at);
  return listing;
}

void describe_graph(const Builder *b, Graph *graph, const Ref *old_refs) {
  const Subject *s = &(Subject){b, graph, old_refs};
  if (b->linkage->provenance) *b->linkage->provenance = list_provenance(s);
  Compilation *compilation = b->compilation;
  if (b->profile->instruments.views & VIEW_LISTING) compilation->details.listing = start_listing(s);
  const Unit *unit = compilation->unit;
  if (b->linkage->wants_lines)
    s->graph->line = source_position(unit->target->source,
                                     unit->loop ? unit->loop->position : unit->target->position)
                         .line;
  if (!b->linkage->wants_lines && !(b->profile->instruments.views & (VIEW_EXPANSIONS | VIEW_GRAPH)))
    return;
  FOR_EACH (block, s->graph->blocks) {
    FOR_INSTRUCTIONS (ref, s->graph, block) {
      Instruction *instruction = &s->graph->instructions.items[ref];
      const Info *origin = origin_of(s, ref);
      if (!origin->node) continue;
      if (b->linkage->wants_lines)
        instruction->line = line_in_root_source(origin, unit->target->source);
      if (b->profile->instruments.views & VIEW_EXPANSIONS)
        add_to_expansion(compilation, origin, operations[instruction->op].name);
    }
  }
  if (!(b->profile->instruments.views & VIEW_GRAPH)) return;
  char *text = graph_text(s, true);
  compilation->details.graph_text = format_text("%s", text);
  free(text);
}
