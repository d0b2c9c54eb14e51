// The tree that a compilation starts from, with its inlined callees; and the nodes in it that have
// met more than one case.
#include "interp/constants.h"
#include "profile/listeners/listeners.h"

#include <limits.h>

// Enough to recognize an expression, and no more, since polymorphic nodes nest.
enum { SUBTREE_DEPTH = 3 };

typedef struct Tree {
  Log *log;
  const Target *target;
  const Call *call; // To go on into its inlined calls; else NULL.
  int max_depth;
} Tree;

static const Node *root_node(const Call *call) {
  return !call->parent && call->site ? call->site : call->target->body;
}

// The variable, constant or property that the node names, or NULL.
static const char *node_detail(const Target *target, const Node *node) {
  switch (node->kind) {
  case NODE_CONSTANT:
    if (!node->named.constant) return value_label(target->engine, node->constant);
    return format_text("%s = %s", node->named.constant->name->bytes,
                       value_label(target->engine, node->constant));
  case NODE_READ_CONSTANT:
  case NODE_SET_CONSTANT: return node->named.constant->name->bytes;
  case NODE_READ_CAPTURED: return node->captured.name->bytes;
  case NODE_CLOSURE: return target_label(node->expression);
  case NODE_CALL: return node->call.is_method ? "method" : NULL;
  case NODE_FUNCTION: return as_function(node->constant)->name->bytes;
  case NODE_READ_LOCAL:
  case NODE_READ_MAYBE_UNSET:
  case NODE_WRITE_LOCAL: return string_text(target->slot_names[node->slot]);
  case NODE_READ_PROPERTY:
  case NODE_WRITE_PROPERTY: return string_text(node->property.name);
  default: return NULL;
  }
}

static void print_node(const Tree *tree, const Node *node, const char *field, int depth) {
  Record record = record_new(tree->log, "ast node");
  int indent = tree->log->format == LOG_COMPACT ? 0 : 2 * depth;
  record_add(&record, "- - field node", "%*s%s = %s", indent, "", field, node_describe(node));
  record_json(&record, "depth", json_integer(depth));
  const char *detail = node_detail(tree->target, node);
  if (detail) record_add(&record, "detail", " %s", detail);
  if (node->kind == NODE_CALL) {
    Position position = source_position(tree->target->source, node->position);
    record_add(&record, "line column", " at %d:%d", position.line, position.column);
  }
  record_branch(&record, depth);
  if (depth > 1 && node == tree->target->body) record_verb(&record, COLOUR_GREEN, "+");
  record_write(&record);
}

static void print_tree(const Tree *tree, const Node *node, const char *field, int depth) {
  if (depth > tree->max_depth) return;
  print_node(tree, node, field, depth);
  for (uint32_t i = 0; i < node->child_count; i++)
    print_tree(tree, node->children[i], node_child_name(node, i), depth + 1);
  if (!tree->call || node->kind != NODE_CALL) return;
  int index = 0;
  FOR_EACH (child, tree->call->children) {
    const Call *call = *child;
    if (call->site != node || call->fate != FATE_INLINED) continue;
    Tree callee = {tree->log, call->target, call, tree->max_depth};
    print_tree(&callee, call->target->body, format_text("inlined[%d]", index++), depth + 1);
  }
}

void trace_ast(Log *log, const Event *event) {
  if (event->kind != EVENT_STARTED) return;
  const Call *root = event->compilation->plan->root;
  print_unit(log, "opt AST", "tree");
  print_tree(&(Tree){log, root->target, root, INT_MAX}, root_node(root),
             root->site ? "loop" : "body", 1);
}

static void print_polymorphic_nodes(Log *log, const Target *target, const Node *node) {
  bool is_megamorphic = node->state & (SAW_INDIRECT | SAW_GENERIC);
  if (is_megamorphic || node_is_polymorphic(node)) {
    Record record =
        record_trace(log, is_megamorphic ? "megamorphic" : "polymorphic", 0, node_describe(node));
    record_property(&record, "simpleName", "kind", "%s", node_kinds[node->kind].name);
    record_property(&record, "Function", "function", "%s", target_label(target));
    record_source(&record, target, node);
    record_property(&record, "subtree", "", "%s", "");
    record_verb(&record, is_megamorphic ? COLOUR_RED : COLOUR_YELLOW, record.event);
    record.compact.subject =
        format_text("%s at %s", target_label(target), short_place_label(target, node));
    record_words(&record, "%s", node_describe(node));
    record_write(&record);
    print_tree(&(Tree){log, target, NULL, SUBTREE_DEPTH}, node, "node", 1);
  }
  for (uint32_t i = 0; i < node->child_count; i++)
    print_polymorphic_nodes(log, target, node->children[i]);
}

typedef LIST(const Node *) Roots;

// A function that is inlined several times is shown once.
static void print_polymorphism(Log *log, const Call *call, Roots *shown) {
  bool is_new = true;
  FOR_EACH (root, *shown)
    is_new &= *root != root_node(call);
  if (is_new) {
    LIST_ADD(*shown, root_node(call));
    print_polymorphic_nodes(log, call->target, root_node(call));
  }
  FOR_EACH (child, call->children)
    if ((*child)->fate == FATE_INLINED) print_polymorphism(log, *child, shown);
}

void trace_polymorphism(Log *log, const Event *event) {
  if (event->kind == EVENT_STARTED)
    print_polymorphism(log, event->compilation->plan->root, &(Roots){0});
}
