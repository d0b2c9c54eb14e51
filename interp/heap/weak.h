// Weak references, for the engine's tables: they keep nothing alive.
#pragma once

#include "interp/heap/heap.h"

typedef struct Weak {
  void *cell; // NULL once nothing else refers to it.
  void *part; // Anything that lives as long as the cell does.
  struct Weak *next;
} Weak;

Weak *weak_new(void *cell, void *part);
// For the collector, between marking and sweeping.
void clear_weak_references(void);

typedef LIST(Weak *) WeakList;

// Reuses the room of references that have been cleared.
void weak_list_add(WeakList *list, Weak *weak);
