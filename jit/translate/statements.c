// The walk over the tree: statements, variables, and the choice of a translator for each operation.
//
// A variable is only a slot of the builder's stack, which holds the Ref that was last assigned. So
// reading and writing it make no instruction, and phis appear where paths with different Refs meet.
#include "jit/operations/operations.h"
#include "jit/translate/conditions.h"
#include "jit/translate/instrumentation.h"
#include "jit/translate/loops.h"

// These bound a compilation's time and memory. Eight values kept by exits count as one instruction.
enum { MAX_GRAPH_SIZE = 1000000, LISTED_PER_INSTRUCTION = 8 };

static Ref *variable(const Builder *b, int slot) {
  return &b->state.stack.items[b->scope->base + slot];
}

void push_variables(Builder *b, Ref closure) {
  const Target *target = b->scope->call->target;
  bool starts_unset = target->has_unset_reads || b->engine->inspects_frames;
  if (target->has_captures) push(b, closure);
  for (int slot = target->parameter_count + target->has_captures; slot < target->slot_count; slot++)
    push(b, starts_unset ? constant_value(b, VALUE_UNSET) : DEAD_SLOT);
}

// A variable that has not been assigned yet reads as null.
Ref unset_as_null(Builder *b, Ref value) {
  if (!(known_type(b, value).kinds & KIND_UNSET)) return value;
  Ref is_unset = emit(b, OP_EQUAL, value, constant_value(b, VALUE_UNSET));
  Ref result = emit_select(b, is_unset, constant_value(b, VALUE_NULL), value);
  narrow(b, result, type_of_kinds(KIND_VALUE));
  return result;
}

void begin_acting(Builder *b, Node *node, Node *finished) {
  b->node = node;
  b->finished = finished;
  b->counter = NULL;
  b->caches.shared_exit = (Instruction){0};
  if (finished) stress_exit(b, finished);
}

void finish_operation(Builder *b, Node *node, uint32_t first) {
  for (uint32_t i = first; i < node->child_count; i++)
    translate_expression(b, node->children[i]);
  if (!is_reachable(b)) return;
  begin_acting(b, node, node->child_count ? node->children[node->child_count - 1] : NULL);
  if (node->kind == NODE_ARRAY) return set_result(b, translate_array_literal(b));
  if (!node_specializes(node)) return set_result(b, translate_closure_or_box(b));
  if (!node->state) return require(b, constant_bool(b, false), OR_EXIT); // It has never run.
  count_operation(b);
  if (node->kind == NODE_CALL)
    translate_call(b);
  else if (node_has(node, IS_ACCESS))
    translate_access(b);
  else
    translate_operator(b);
}

void translate_expression(Builder *b, Node *node) {
  if (!is_reachable(b)) return;
  switch (node->kind) {
  case NODE_CONSTANT:
  case NODE_FUNCTION: return push(b, constant_value(b, node->constant));
  case NODE_READ_CONSTANT: return translate_constant(b, node);
  case NODE_READ_LOCAL: return push(b, *variable(b, node->slot));
  case NODE_READ_MAYBE_UNSET: return push(b, unset_as_null(b, *variable(b, node->slot)));
  case NODE_READ_CAPTURED:
    return push(b, read_capture(b, *variable(b, node->slot), node->captured.index));
  case NODE_WRITE_LOCAL:
    translate_expression(b, node->children[0]);
    if (is_reachable(b)) *variable(b, node->slot) = b->state.stack.items[b->state.stack.count - 1];
    return;
  case NODE_AND:
  case NODE_OR: return translate_logical(b, node);
  case NODE_CALL:
    return dispatches_on_shape(node) ? translate_method_call(b, node)
                                     : finish_operation(b, node, 0);
  default: return finish_operation(b, node, 0);
  }
}

// If one arm has never run, the condition becomes a guard, and that arm is unreachable.
static void translate_if(Builder *b, Node *node) {
  Label if_false = {0}, done = {0};
  uint64_t then_count = node->children[THEN]->flow.count;
  translate_condition(b, node, &if_false,
                      share_of(then_count, then_count + node->children[ELSE]->flow.count));
  translate_statement(b, node->children[THEN]);
  forget_dead_variables(b, node);
  jump_to(b, &done);
  arrive_at(b, &if_false);
  translate_statement(b, node->children[ELSE]);
  forget_dead_variables(b, node);
  b->node = node;
  arrive_at(b, &done);
}

// In an inlined call, a return is a jump back into the caller.
static void translate_return(Builder *b, Node *node) {
  if (return_logical_by_jumping(b, node->children[0])) return;
  translate_expression(b, node->children[0]);
  if (!is_reachable(b)) return;
  b->node = node;
  Ref result = pop(b);
  if (!b->scope->caller)
    return end_block(b, (Instruction){.op = OP_RETURN, .a = as_word(b, result)});
  b->state.stack.count = b->scope->base;
  if (return_value_by_jumping(b, result)) return;
  push(b, result);
  jump_to(b, &b->scope->returns);
}

void translate_statement(Builder *b, Node *node) {
  if (b->graph->instructions.count + b->graph->lists.count / LISTED_PER_INSTRUCTION >
      MAX_GRAPH_SIZE)
    b->failure = format_text("too large: more than %d instructions", MAX_GRAPH_SIZE);
  if (b->failure) b->state.block = NO_BLOCK;
  if (!is_reachable(b)) return;
  LoopScope *loop = b->scope->loop;
  switch (node->kind) {
    LABELS_OF(EXPRESSION_KINDS) return; // A block holds only statements.
  case NODE_BLOCK:
    for (uint32_t i = 0; i < node->child_count; i++)
      translate_statement(b, node->children[i]);
    return;
  case NODE_IF: return translate_if(b, node);
  case NODE_LOOP: return translate_loop(b, node);
  case NODE_RETURN: return translate_return(b, node);
  case NODE_BREAK: forget_dead_variables(b, loop->node); return jump_to(b, &loop->breaks);
  case NODE_CONTINUE:
    forget_dead_variables(b, loop->node->children[BODY]);
    return jump_to(b, &loop->continues);
  case NODE_EXPRESSION:
    translate_expression(b, node->children[0]);
    pop(b); // Its value is not wanted.
  }
}
