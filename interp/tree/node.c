// Making, copying, measuring and describing nodes, all from the table of kinds.
#include "interp/tree/node.h"

#include "interp/builtins/builtins.h"
#include "interp/tree/shape_cache.h"

const NodeKindInfo node_kinds[NODE_KIND_COUNT] = {
#define X(id, name, symbol, family, flags, ...) \
  {name, symbol, FAMILY_##family, flags, {__VA_ARGS__}},
    NODE_KINDS(X)
#undef X
};

Node *node_new(NodeKind kind, uint32_t position, uint32_t child_count) {
  Node *node = allocate(sizeof(Node) + child_count * sizeof(Node *));
  node->kind = kind;
  node->position = position;
  node->child_count = child_count;
  return node;
}

void discard_tree(Node *node) {
  for (uint32_t i = 0; i < node->child_count; i++)
    discard_tree(node->children[i]);
  deallocate(node, sizeof(Node) + node->child_count * sizeof(Node *));
}

Node *node_clone(const Node *node, Target *owner) {
  Node *clone = node_new(node->kind, node->position, node->child_count);
  if (node->kind == NODE_CLOSURE)
    clone->expression = expression_target_clone(owner, node->expression);
  else if (node->kind == NODE_CALL)
    clone->call.is_method = node->call.is_method;
  else if (node_has(node, IS_ACCESS))
    clone->property.name = node->property.name;
  else if (node_family(node) == FAMILY_LEAF || node_family(node) == FAMILY_VARIABLE)
    clone->named = node->named; // It spans `constant`, `slot` and `captured` too.
  for (uint32_t i = 0; i < node->child_count; i++)
    clone->children[i] = node_clone(node->children[i], owner);
  return clone;
}

void *move_cache(const void *old, size_t header, size_t entry, size_t most, void *(*take)(size_t)) {
  void *cache = take(header + (old ? most : 1) * entry);
  return old ? memcpy(cache, old, header + entry) : memset(cache, 0, header);
}

const Builtin *node_builtin(const Node *node) {
  const CallCache *cache = node->call.cache;
  return cache && cache->count == 1 ? cache->entries[0].target->builtin : NULL;
}

int node_shape_count(const Node *node) {
  return node->state & SAW_SHAPE ? node->property.cache->count : 0;
}

bool node_is_polymorphic(const Node *node) {
  if (!node_specializes(node) || !node->state || node->state & SAW_SETTLED) return false;
  if (node->kind == NODE_CALL) return node->state & SAW_INDIRECT || node->call.cache->count > 1;
  // These only qualify another case.
  unsigned cases = node->state & ~(SAW_WIDE | SAW_NEGATIVE | SAW_PRODUCT | SAW_TEXT);
  return __builtin_popcount(cases) > 1 || node_shape_count(node) > 1;
}

bool node_is_within(const Node *node, const Node *ancestor) {
  while (node && node != ancestor)
    node = node->parent;
  return node != NULL;
}

bool node_child_has_run(const Node *node, uint32_t child) {
  if (child == 0) return true;
  switch (node->kind) {
  case NODE_IF: return node->state & (child == THEN ? SAW_TRUE : SAW_FALSE);
  case NODE_AND: return node->state & SAW_TRUE;
  case NODE_OR: return node->state & SAW_FALSE;
  case NODE_LOOP: return node->children[BODY]->flow.count > 0;
  default: return true;
  }
}

int node_size(const Node *node) {
  if (node_specializes(node) && !node->state) return 0;
  int size = node->kind != NODE_BLOCK && node->kind != NODE_EXPRESSION;
  for (uint32_t i = 0; i < node->child_count; i++)
    if (node_child_has_run(node, i)) size += node_size(node->children[i]);
  return size;
}

const char *node_child_name(const Node *parent, uint32_t child) {
  const char *const *names = node_kinds[parent->kind].child_names;
  for (uint32_t i = 0;; i++) {
    const char *brackets = strchr(names[i], '[');
    if (brackets) return format_text("%.*s[%u]", (int)(brackets - names[i]), names[i], child - i);
    if (i == child) return names[i];
  }
}

static const char *describe_case(const Node *node, int index) {
  static const char *const names[] = {
#define X(id, name) name,
      CASES(X)
#undef X
  };
  if (index == CASE_INDEX_SHAPE) return describe_shape_cache(node);
  if (index != CASE_INDEX_DIRECT) return names[index];
  const char *text = "direct";
  for (int i = 0; i < node->call.cache->count; i++)
    text = format_text("%s%s%s", text, i ? " | " : " ",
                       target_label(node->call.cache->entries[i].target));
  return node->call.allocation_site ? format_text("%s, room for %d", text, node->call.capacity)
                                    : text;
}

const char *node_describe(const Node *node) {
  static const char *const uninitialized[] = {
#define X(id, name, ...) name "(uninitialized)",
      NODE_KINDS(X)
#undef X
  };
  if (!node_specializes(node) && !node_has(node, BRANCHES)) return node_kinds[node->kind].name;
  if (!node->state) return uninitialized[node->kind];
  const char *cases = NULL;
  for (int i = 0; i < CASE_COUNT; i++) {
    if (!(node->state & 1 << i)) continue;
    cases = cases ? format_text("%s, %s", cases, describe_case(node, i)) : describe_case(node, i);
  }
  return format_text("%s(%s)", node_kinds[node->kind].name, cases);
}
