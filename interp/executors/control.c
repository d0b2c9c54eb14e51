// Executors for statements and for `&&` and `||`. They count the branches taken and the
// iterations run, and a branch taken for the first time is a rewrite like any other.
#include "interp/executors/control.h"

#include "interp/interrupt.h"
#include "interp/tree/stale.h"

Value require_boolean(Node *node, Frame *frame, Value value) {
  if (LIKELY(is_bool(value))) return value;
  fail_operator(frame->target->engine, "toBoolean", &value, 1);
  throw_failure(frame->target->engine, frame, node);
}

static bool profile_condition(Node *node, Frame *frame, Value condition) {
  bool truth = require_boolean(node, frame, condition) == VALUE_TRUE;
  Case taken = truth ? SAW_TRUE : SAW_FALSE;
  if (UNLIKELY(!(node->state & taken)))
    add_cases(frame->target, node, taken, (Value[]){condition}, 1);
  return truth;
}

Value continue_logical(Node *node, Frame *frame, Value left) {
  if (profile_condition(node, frame, left) != (node->kind == NODE_AND)) return left;
  return require_boolean(node, frame, execute(node->children[1], frame));
}

static Value execute_logical(Node *node, Frame *frame) {
  Value left = execute(node->children[0], frame);
  if (UNLIKELY(!is_bool(left) || !(node->state & (left == VALUE_TRUE ? SAW_TRUE : SAW_FALSE))))
    return continue_logical(node, frame, left);
  if (left == from_bool(node->kind == NODE_OR)) return left;
  return require_boolean(node, frame, execute(node->children[1], frame));
}

Value continue_if(Node *node, Frame *frame, Value condition) {
  Node *block = node->children[profile_condition(node, frame, condition) ? THEN : ELSE];
  block->flow.count += frame->profiling;
  return execute(block, frame);
}

static Value execute_if(Node *node, Frame *frame) {
  Value condition = execute(node->children[CONDITION], frame);
  if (condition == VALUE_TRUE) return take_branch(node, frame, true);
  if (LIKELY(condition == VALUE_FALSE)) return take_branch(node, frame, false);
  return continue_if(node, frame, condition);
}

ALWAYS_INLINE Value iterate(Node *loop, Frame *frame, Value condition) {
  if (condition != VALUE_TRUE) {
    require_boolean(loop, frame, condition);
    return VALUE_BREAK;
  }
  if (UNLIKELY(frame->target->engine->interrupted)) throw_interrupt(frame->target->engine);
  Node *body = loop->children[BODY];
  body->flow.count += frame->profiling;
  frame->target->iterations += frame->profiling;
  return execute_next(body, frame);
}

Value continue_iteration(Node *loop, Frame *frame, Value condition) {
  return iterate(loop, frame, condition);
}

__attribute__((noinline)) static Value call_loop_hook(Node *loop, Frame *frame) {
  Engine *engine = frame->target->engine;
  if (engine->interrupted) throw_interrupt(engine);
  Pause pause;
  begin_pause(engine, &pause, frame);
  clear_dead_variables(frame, loop->children[STEP]);
  wipe_stack(SHALLOW_WIPE);
  if (!engine->hooks.loop)
    loop->flow.loop->hook_at = loop->children[BODY]->flow.count + HOOK_INTERVAL;
  Value signal = engine->hooks.loop ? engine->hooks.loop(frame, loop) : VALUE_CONTINUE;
  end_pause(engine, &pause);
  return signal;
}

Value run_iterations(Node *loop, Frame *frame) {
  Value signal = VALUE_CONTINUE;
  while (signal == VALUE_CONTINUE) {
    if (UNLIKELY(loop->children[BODY]->flow.count >= loop->flow.loop->hook_at)) {
      signal = call_loop_hook(loop, frame);
      if (signal != VALUE_CONTINUE) break;
    }
    signal = iterate(loop, frame, execute(loop->children[CONDITION], frame));
  }
  return signal;
}

__attribute__((noinline)) static Value run_loop(Node *node, Frame *frame) {
  // Compiled code adds no iterations here, so an entry that goes straight to it must not count.
  if (node->children[BODY]->flow.count < node->flow.loop->hook_at)
    node->flow.loop->starts += frame->profiling;
  Value signal = run_iterations(node, frame);
  return signal == VALUE_BREAK ? execute_next(node, frame) : signal;
}

static Value execute_loop(Node *node, Frame *frame) {
  WIPE_NEXT_FRAME(10); // With that of run_iterations().
  return run_loop(node, frame);
}

__attribute__((noinline)) static Value run_expression(Node *node, Frame *frame) {
  execute(node->children[0], frame);
  return execute_next(node, frame);
}

static Value execute_expression(Node *node, Frame *frame) {
  WIPE_NEXT_FRAME(4);
  return run_expression(node, frame);
}

static Value execute_assignment(Node *node, Frame *frame) {
  Node *write = node->children[0];
  frame->slots[write->slot] = evaluate_compound(write->children[0], frame);
  return execute_next(node, frame);
}

Executor control_executor(const Engine *engine, Node *node) {
  Executor fused = fused_operator_executor(node);
  if (!fused) fused = fused_write_executor(node);
  if (fused && !engine->hooks.performed) return fused;
  switch (node->kind) {
  case NODE_AND:
  case NODE_OR: return execute_logical;
  case NODE_IF: return execute_if;
  case NODE_LOOP: return execute_loop;
  case NODE_EXPRESSION:
    return node->children[0]->kind == NODE_WRITE_LOCAL ? execute_assignment : execute_expression;
  case NODE_BLOCK: return execute_next;
  default: return NULL; // Jumps never run: link_tree() chains past them.
  }
}
