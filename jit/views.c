// The text of a graph, and the table of what each node became. Addresses differ from run to run,
// so the text shows what they stand for instead.
#include "jit/views.h"

#include "interp/values/operations.h"
#include "jit/compile.h"

#include <stdlib.h>

// Past its own instructions, the builder's record ends; a select belongs to its condition.
static const Info *origin_of(const Builder *b, Ref ref) {
  return info_of(b, ref < b->infos.count ? ref : instruction_at(b, ref)->a);
}

static bool holds_address(const Instruction *user, int operand) {
  bool is_access = user->op >= OP_LOAD && user->op <= OP_COUNT_UP;
  return user->op == OP_ALLOCATE || (operand == 0 && (is_access || user->op == OP_CALL));
}

static void print_operand(FILE *out, const Builder *b, Ref ref, bool is_address) {
  const Instruction *value = instruction_at(b, ref);
  double number;
  memcpy(&number, &value->number, sizeof number);
  // A constant that a pass has made is a plain number.
  Info info = ref < b->infos.count ? *info_of(b, ref) : (Info){.type = type_of_kinds(KIND_INT)};
  if (value->op != OP_CONSTANT)
    fprintf(out, " v%d", ref);
  else if (value->representation == FLOAT)
    fprintf(out, " %#.17g", number);
  else if (value->representation == BOOL)
    fputs(value->number ? " true" : " false", out);
  else if (is_address || info.is_address)
    fputs(" <address>", out);
  else if (info.type.kinds & (KIND_INT | KIND_TYPE | KIND_UNSET))
    fprintf(out, " %ld", value->number);
  else
    fprintf(out, " <%s>", describe_value(b->engine, (Value)value->number));
}

static void print_instruction(FILE *out, const Builder *b, Ref ref, const Block *block) {
  const Instruction *instruction = instruction_at(b, ref);
  Operation op = instruction->op;
  long start = ftell(out);
  fputs("  ", out);
  if (instruction->representation != VOID) fprintf(out, "v%d = ", ref);
  fputs(operations[op].name, out);
  if (op == OP_CALL && instruction->a == NONE) fputs(" <itself>", out);
  Ref operands[] = {instruction->a, instruction->b, instruction->c};
  for (int i = 0; i < 3; i++)
    if (operands[i] != NONE) print_operand(out, b, operands[i], holds_address(instruction, i));
  if (op == OP_PARAMETER || (op >= OP_LOAD && op <= OP_ALLOCATE))
    fprintf(out, " #%ld", instruction->number);
  if (instruction->list_size) fputs(op == OP_CALL ? " with" : " keeping", out);
  for (int i = 0; i < instruction->list_size; i++)
    print_operand(out, b, b->graph->lists.items[instruction->list + i], false);
  if (op == OP_JUMP || op == OP_BRANCH) fprintf(out, " block%d", block->successors[0]);
  if (op == OP_BRANCH)
    fprintf(out, " block%d (%ld%%)", block->successors[1], instruction->number * 100 / CERTAIN);

  enum { COMMENT_COLUMN = 56 };
  const Info *origin = origin_of(b, ref);
  int width = (int)(ftell(out) - start);
  if (origin->node) {
    Position at = source_position(origin->call->target->source, origin->node->position);
    fprintf(out, "%*s ; %s %d:%d %s", width < COMMENT_COLUMN ? COMMENT_COLUMN - width : 0, "",
            target_name(origin->call->target), at.line, at.column,
            node_kinds[origin->node->kind].name);
  }
  fputc('\n', out);
}

static const char *graph_text(const Builder *b) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  FOR_EACH (block, b->graph->blocks) {
    if (block->first) fprintf(out, "block%d:\n", (int)(block - b->graph->blocks.items));
    FOR_INSTRUCTIONS (ref, b->graph, block)
      print_instruction(out, b, ref, block);
  }
  fclose(out);
  const char *kept = format_text("%s", text);
  free(text);
  return kept;
}

static void add_to_expansion(Compilation *compilation, const Info *origin, const char *name) {
  FOR_EACH (expansion, compilation->expansions) {
    if (expansion->call != origin->call || expansion->node != origin->node) continue;
    expansion->instructions = format_text("%s %s", expansion->instructions, name);
    expansion->count++;
    return;
  }
  LIST_ADD(compilation->expansions, (Expansion){origin->call, origin->node, name, 1});
}

// An inlined call from another source, such as an eval, shows as its call site.
static int line_in_root_source(const Info *origin, Source *source) {
  const Node *node = origin->node;
  for (const Call *call = origin->call; call->target->source != source; call = call->parent)
    node = call->site;
  return source_position(source, node->position).line;
}

static Provenance *list_provenance(const Builder *b) {
  Provenance *list = NEW_ARRAY(Provenance, b->graph->instructions.count);
  for (Ref ref = 0; ref < b->graph->instructions.count; ref++) {
    const Info *origin = origin_of(b, ref);
    if (!origin->is_peeled) list[ref] = (Provenance){origin->call, origin->node};
  }
  return list;
}

void describe_graph(Builder *b) {
  if (b->linkage->provenance) *b->linkage->provenance = list_provenance(b);
  Compilation *compilation = b->compilation;
  const Unit *unit = compilation->unit;
  if (b->linkage->wants_lines)
    b->graph->line = source_position(unit->target->source,
                                     unit->loop ? unit->loop->position : unit->target->position)
                         .line;
  FOR_EACH (block, b->graph->blocks) {
    FOR_INSTRUCTIONS (ref, b->graph, block) {
      Instruction *instruction = &b->graph->instructions.items[ref];
      const Info *origin = origin_of(b, ref);
      if (!origin->node) continue;
      if (b->linkage->wants_lines)
        instruction->line = line_in_root_source(origin, unit->target->source);
      if (b->profile->views & VIEW_EXPANSIONS)
        add_to_expansion(compilation, origin, operations[instruction->op].name);
    }
  }
  if (b->profile->views & VIEW_GRAPH) compilation->graph_text = graph_text(b);
}
