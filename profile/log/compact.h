// The compact layout, which is for a person at a terminal.
//
// The log gathers the records that a listener writes about one event, and this lays them out
// together, so that it can measure a column before it fills it. A record becomes one of three
// things: a sentence (compact.c), a branch of a drawn tree (compact_tree.c) or a row of a table
// (table.c).
#pragma once

#include "profile/log/terminal.h"

enum { VERB_WIDTH = 13 };

// A line below a sentence.
typedef struct Remark {
  const char *label, *text;
} Remark;

typedef struct CompactCell {
  const char *heading, *text;
  Colour colour;
  bool starts_panel; // If the table is too wide, it is best divided before this column.
} CompactCell;

// What the layout shows of a record. Any text may be NULL, and none is printable() yet.
typedef struct CompactRow {
  const char *verb; // Starts a sentence. In a tree, it is the sign of a call.
  Colour colour;    // Of the verb.
  int depth;        // Above 0 for a branch.
  const char *subject;
  const char *place; // Only a branch has a column for it.
  const char *words;
  const char *details; // Left out, from the last, as far as there is no room.
  LIST(Remark) remarks;
  const char *block;       // Several lines.
  LIST(CompactCell) cells; // Any make it a row of a table.
} CompactRow;

void print_compactly(Terminal terminal, const CompactRow *rows, int count);
// For that: draws the rows of one tree, which are in preorder.
void print_branches(Terminal terminal, const CompactRow *rows, int count);
