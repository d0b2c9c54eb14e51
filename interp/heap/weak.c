// A weak reference is a cell that the collector does not scan. All are on one chain, which is gone
// through after marking. bdwgc's own disappearing links will not do: their table starts collections
// as it grows, and only collector.c may do that.
#include "interp/heap/weak.h"

#include "interp/heap/nursery.h"

#include <gc/gc.h>
#include <gc/gc_mark.h>

// The collector does not scan static data.
static Weak *chain;

Weak *weak_new(void *cell, void *part) {
  Weak *weak = allocate_plain(sizeof(Weak));
  *weak = (Weak){cell, part, chain};
  chain = weak;
  keep_cell(cell); // Only a full collection clears references.
  return weak;
}

void clear_weak_references(void) {
  for (Weak **link = &chain, *weak; (weak = *link);) {
    if (!GC_is_marked(weak->cell)) weak->cell = weak->part = NULL;
    if (weak->cell && GC_is_marked(weak))
      link = &weak->next;
    else
      *link = weak->next;
  }
}

static void drop_cleared(WeakList *list) {
  int kept = 0;
  for (int i = 0; i < list->count; i++) {
    Weak *weak = list->items[i];
    list->items[i] = NULL;
    if (weak->cell) list->items[kept++] = weak;
  }
  list->count = kept;
}

void weak_list_add(WeakList *list, Weak *weak) {
  if (list->count == list->capacity) {
    drop_cleared(list);
    // Otherwise a list that stays nearly full would be searched at each addition.
    if (list->count > list->capacity / 2)
      list->items = grow_list(list->items, &list->capacity, sizeof(Weak *));
  }
  LIST_ADD(*list, weak);
}
