#include "interp/syntax/warnings.h"

#include "interp/objects/dictionary.h"
#include "interp/suggest.h"

enum { MAX_WARNINGS = 10, MAX_LOOKS = 1000 };

typedef struct Search {
  // The constants, then the variables of the function and of those around it.
  LIST(const char *) names;
  int warnings, looks;
} Search;

static const char *find_slip(const Search *search, const char *name) {
  FOR_EACH (variable, search->names)
    if (strcmp(*variable, name) == 0)
      return format_text("'%s' is read outside the block that assigns it; assign it before that "
                         "block too",
                         name);
  const char *near = name_one_slip_from(name, search->names.items, search->names.count);
  return near ? format_text("'%s' is never assigned; did you mean '%s'?", name, near) : NULL;
}

static void look_at_name(Search *search, const Target *target, const Node *node) {
  const Function *function = as_function(node->constant);
  if (target_is_defined(function->target) || search->warnings == MAX_WARNINGS ||
      search->looks++ >= MAX_LOOKS)
    return;
  const char *slip = find_slip(search, function->name->bytes);
  if (!slip) return;
  search->warnings++;
  target->engine->warn(target->source, node->position, slip);
}

static void search_function(Search *search, const Target *target);

static void search_tree(Search *search, const Target *target, const Node *node) {
  if (node->kind == NODE_FUNCTION) look_at_name(search, target, node);
  if (node->kind == NODE_CLOSURE) search_function(search, node->expression);
  // A method's receiver is there twice.
  for (uint32_t i = 0; i < node->child_count; i++)
    if (i != 1 || node->kind != NODE_CALL || !node->call.is_method)
      search_tree(search, target, node->children[i]);
}

static void search_function(Search *search, const Target *target) {
  if (!target || !target->body) return;
  int outer_count = search->names.count;
  for (int slot = 0; slot < target->slot_count; slot++)
    if (!is_hidden_slot(target, slot)) LIST_ADD(search->names, target->slot_names[slot]->bytes);
  search_tree(search, target, target->body);
  search->names.count = outer_count;
}

void warn_of_slips(const Engine *engine) {
  Search search = {0};
  for (int i = 0; engine->constants && i < engine->constants->entries.count; i++)
    LIST_ADD(search.names, as_string(engine->constants->entries.items[i].key)->bytes);
  search_function(&search, engine->settings);
  FOR_EACH (function, engine->functions)
    search_function(&search, (*function)->target);
}
