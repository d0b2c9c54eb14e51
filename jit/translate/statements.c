// The walk over the tree. A branch that the interpreter never took becomes an exit.
#include "jit/translate/translate.h"

static Ref *variable(const Builder *b, int slot) {
  return &b->state.stack.items[b->scope->base + slot];
}

void push_variables(Builder *b) {
  const Target *target = b->scope->call->target;
  bool starts_unset = target->has_unset_reads || b->engine->inspects_frames;
  for (int slot = target->parameter_count; slot < target->slot_count; slot++)
    push(b, starts_unset ? constant_value(b, VALUE_UNSET) : NONE);
}

static Ref read_variable(Builder *b, const Node *node) {
  Ref value = *variable(b, node->slot);
  if (node->kind == NODE_READ_LOCAL || !(known_type(b, value).kinds & KIND_UNSET)) return value;
  Ref is_unset = emit(b, OP_EQUAL, value, constant_value(b, VALUE_UNSET));
  Ref result = emit_select(b, is_unset, constant_value(b, VALUE_NULL), value);
  narrow(b, result, type_of_kinds(KIND_VALUE));
  return result;
}

// Says where the interpreter would carry on from an exit.
static void begin_acting(Builder *b, Node *node, Node *finished) {
  b->node = node;
  b->finished = finished;
  b->counter = NULL;
  if (finished) stress_exit(b, finished);
}

static void translate_operation(Builder *b, Node *node) {
  for (uint32_t i = 0; i < node->child_count; i++)
    translate_expression(b, node->children[i]);
  if (!is_reachable(b)) return;
  begin_acting(b, node, node->child_count ? node->children[node->child_count - 1] : NULL);
  if (node->kind == NODE_ARRAY) {
    Ref array = translate_array_literal(b);
    drop_operands(b);
    return push(b, array);
  }
  if (!node->state) return require(b, constant_bool(b, false));
  if (b->profile->counts_operations) {
    b->counter = operation_counter(b->profile, node);
    add_to_counter(b, fixed_address(b, b->counter), 1);
  }
  if (node->kind == NODE_CALL)
    translate_call(b);
  else if (node_family(node) >= FAMILY_PROPERTY_READ)
    translate_access(b);
  else
    translate_operator(b);
}

// Evaluates a child that must be a boolean, and leaves it on the stack.
static Ref translate_boolean(Builder *b, Node *node, Node *child) {
  translate_expression(b, child);
  if (!is_reachable(b)) return NONE;
  begin_acting(b, node, child);
  Ref value = b->state.stack.items[b->state.stack.count - 1];
  require_kind(b, value, KIND_BOOL);
  return is_reachable(b) ? as_condition(b, value) : NONE;
}

// Evaluates the first child, and jumps to the label if it is `jump_on`.
static void branch_on_child(Builder *b, Node *node, bool jump_on, Label *label, int stay_share) {
  Ref condition = translate_boolean(b, node, node->children[0]);
  // A loop ends sooner or later, so it does not speculate that it will not.
  if (node->kind != NODE_LOOP && is_reachable(b)) {
    if (!(node->state & SAW_FALSE)) require(b, condition);
    if (!(node->state & SAW_TRUE)) require(b, negation(b, condition));
  }
  if (!is_reachable(b)) return;
  pop(b);
  branch_unless(b, jump_on ? negation(b, condition) : condition, label, stay_share);
}

static void translate_logical(Builder *b, Node *node) {
  Label decided = {0}, done = {0};
  branch_on_child(b, node, node->kind == NODE_OR, &decided, CERTAIN / 2);
  Ref right = translate_boolean(b, node, node->children[1]);
  if (is_reachable(b)) b->state.stack.items[b->state.stack.count - 1] = right;
  jump_to(b, &done);
  arrive_at(b, &decided);
  if (is_reachable(b)) push(b, constant_bool(b, node->kind == NODE_OR));
  arrive_at(b, &done);
}

void translate_expression(Builder *b, Node *node) {
  if (!is_reachable(b)) return;
  switch (node->kind) {
  case NODE_CONSTANT:
  case NODE_FUNCTION: return push(b, constant_value(b, node->constant));
  case NODE_READ_LOCAL:
  case NODE_READ_MAYBE_UNSET: return push(b, read_variable(b, node));
  case NODE_WRITE_LOCAL:
    translate_expression(b, node->children[0]);
    if (is_reachable(b)) *variable(b, node->slot) = b->state.stack.items[b->state.stack.count - 1];
    return;
  case NODE_AND:
  case NODE_OR: return translate_logical(b, node);
  default: return translate_operation(b, node);
  }
}

void translate_condition(Builder *b, Node *node, Label *if_false, int share) {
  branch_on_child(b, node, false, if_false, share);
}

int share_of(uint64_t part, uint64_t whole) {
  int share = whole ? (int)((double)part * CERTAIN / (double)whole) : CERTAIN / 2;
  return share < 1 ? 1 : share >= CERTAIN ? CERTAIN - 1 : share;
}

static void translate_if(Builder *b, Node *node) {
  Label otherwise = {0}, done = {0};
  uint64_t then_count = node->children[THEN]->flow.count;
  translate_condition(b, node, &otherwise,
                      share_of(then_count, then_count + node->children[ELSE]->flow.count));
  translate_statement(b, node->children[THEN]);
  forget_dead_variables(b, node);
  jump_to(b, &done);
  arrive_at(b, &otherwise);
  translate_statement(b, node->children[ELSE]);
  forget_dead_variables(b, node);
  b->node = node;
  arrive_at(b, &done);
}

static void translate_return(Builder *b, Node *node) {
  translate_expression(b, node->children[0]);
  if (!is_reachable(b)) return;
  b->node = node;
  Ref result = pop(b);
  if (!b->scope->caller)
    return end_block(b, (Instruction){.op = OP_RETURN, .a = as_word(b, result)});
  b->state.stack.count = b->scope->base;
  push(b, result);
  jump_to(b, &b->scope->returns);
}

void translate_statement(Builder *b, Node *node) {
  if (!is_reachable(b)) return;
  LoopScope *loop = b->scope->loop;
  switch (node->kind) {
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
  default:
    translate_expression(b, node->children[0]);
    if (is_reachable(b)) pop(b);
  }
}
