// The general executors of statements, and the counts that they keep for the compiler: how often
// each branch was taken and each loop went round.
//
// link_tree() points each statement at what runs after it, and its executor ends with a tail call
// to that. So a block needs no loop, and `return`, `break` and `continue` need no unwinding:
//
//   while (c) { A; if (d) { break; } B; }      body: A -> if -+-> VALUE_BREAK
//   C;                                                        +-> B -> VALUE_CONTINUE
//   return e;                                  function: loop -> C -> e
//
// A chain returns the function's result or, to the loop around it, VALUE_BREAK or VALUE_CONTINUE.
#include "interp/interrupt.h"
#include "interp/tree/execute.h"
#include "interp/tree/stale.h"

Value require_boolean(Node *node, Frame *frame, Value value) {
  if (LIKELY(is_bool(value))) return value;
  fail_operator(frame->target->engine, "toBoolean", &value, 1);
  throw_failure(frame->target->engine, frame, node);
}

// Compiled code leaves out a branch that was never taken, so taking it is a rewrite.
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

Value continue_if(Node *node, Frame *frame, Value condition) {
  Node *block = node->children[profile_condition(node, frame, condition) ? THEN : ELSE];
  block->flow.count += frame->profiling;
  return execute(block, frame);
}

static Value execute_if(Node *node, Frame *frame) {
  return continue_if(node, frame, execute(node->children[CONDITION], frame));
}

inline __attribute__((always_inline)) Value continue_iteration(Node *loop, Frame *frame,
                                                               Value condition) {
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

// The hook may compile the loop, and run the rest of it in that code: on-stack replacement.
__attribute__((noinline)) static Value call_loop_hook(Node *loop, Frame *frame) {
  Engine *engine = frame->target->engine;
  if (engine->interrupted) throw_interrupt(engine);
  Pause pause;
  begin_loop_pause(engine, &pause, frame, loop);
  if (!engine->hooks.loop)
    loop->flow.loop->hook_at = loop->children[BODY]->flow.count + HOOK_INTERVAL;
  Value outcome = engine->hooks.loop ? engine->hooks.loop(frame, loop) : VALUE_CONTINUE;
  end_pause(engine, &pause);
  return outcome;
}

static bool is_hook_due(const Node *loop) {
  return loop->children[BODY]->flow.count >= loop->flow.loop->hook_at;
}

Value run_iterations(Node *loop, Frame *frame) {
  Value outcome = VALUE_CONTINUE;
  while (outcome == VALUE_CONTINUE) {
    if (UNLIKELY(is_hook_due(loop))) {
      outcome = call_loop_hook(loop, frame);
      if (outcome != VALUE_CONTINUE) break;
    }
    outcome = continue_iteration(loop, frame, execute(loop->children[CONDITION], frame));
  }
  return outcome;
}

__attribute__((noinline)) static Value run_loop(Node *node, Frame *frame) {
  // Compiled code counts no iterations here, so a start that goes straight to it must not count.
  if (!is_hook_due(node)) node->flow.loop->starts += frame->profiling;
  Value outcome = run_iterations(node, frame);
  return outcome == VALUE_BREAK ? execute_next(node, frame) : outcome;
}

__attribute__((noinline)) static Value run_expression(Node *node, Frame *frame) {
  execute(node->children[0], frame);
  return execute_next(node, frame);
}

// These two wrappers only clear some stack for the collector's sake; see stale.h.
static Value execute_loop(Node *node, Frame *frame) {
  WIPE_NEXT_FRAME(10); // Enough for the frames of run_loop() and run_iterations().
  return run_loop(node, frame);
}

static Value execute_expression(Node *node, Frame *frame) {
  WIPE_NEXT_FRAME(4);
  return run_expression(node, frame);
}

Executor statement_executor(const Node *node) {
  switch (node->kind) {
  case NODE_BLOCK: return execute_next;
  case NODE_EXPRESSION: return execute_expression;
  case NODE_IF: return execute_if;
  case NODE_LOOP: return execute_loop;
  case NODE_RETURN: // The chain leads past these three, so they never run.
  case NODE_BREAK:
  case NODE_CONTINUE: LABELS_OF(EXPRESSION_KINDS) break;
  }
  return NULL;
}
