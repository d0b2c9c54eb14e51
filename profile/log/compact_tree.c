// Draws a tree, with a row for each branch: its sign, subject, place and words.
//
//   ├─+ fib [1]  11:10  hot
//   │ ├─- fib    11:10  recursion too deep
//   │ └─- fib    11:23  recursion too deep
//   └─+ fib      11:23  hot; 2 rows as under [1]
//
// What is under a call is drawn once. To find the repeats, each distinct list of children is kept
// once, and described by the numbers of its own children's lists: this is hash consing.
#include "profile/log/compact.h"

#include <sys/param.h>
#include <uthash.h>

enum {
  GAP = 2,
  SMALLEST_FOLD = 2,    // In rows.
  NARROWEST_WORDS = 24, // With less room than this, a branch's words go below it.
  LEVEL_SHARE = 5,      // As many levels are drawn as this part of the terminal has columns.
};

typedef struct Branch Branch;

// All that is under a branch.
typedef struct Subtree {
  int id;
  Branch *drawn_under;
  bool is_repeated;
  int mark; // By which the repeats name it, from 1.
  UT_hash_handle hh;
} Subtree;

struct Branch {
  const CompactRow *row;
  Branch *parent;
  bool is_last;
  int size; // The rows under it, which come next.
  Subtree *subtree;
  bool is_folded;
  const char *guide, *margin; // What starts its first line, and any others.
  const char *name, *place, *words;
};

typedef struct Drawing {
  Terminal terminal;
  Branch *branches, *end;
  LIST(Branch *) drawn; // Those that no fold hides.
  Subtree *subtrees;
  int mark_count;
  int name_end, place_width, words_width; // Of the columns.
  bool has_details;
} Drawing;

static Subtree *find_subtree(Drawing *drawing, const char *key, size_t size) {
  Subtree *subtree;
  HASH_FIND(hh, drawing->subtrees, key, size, subtree);
  if (subtree) return subtree;
  subtree = NEW(Subtree);
  subtree->id = (int)HASH_COUNT(drawing->subtrees);
  HASH_ADD_KEYPTR(hh, drawing->subtrees, key, size, subtree);
  return subtree;
}

// Links the branches from `child` on that are deeper than `depth`, and gives their subtree.
static Subtree *link_children(Drawing *drawing, Branch *parent, Branch *child, int depth) {
  LIST(char) key = {0};
  Branch *first = child, *last = NULL;
  for (; child < drawing->end && child->row->depth > depth; child += 1 + child->size) {
    const CompactRow *row = child->row;
    last = child;
    child->parent = parent;
    child->subtree = link_children(drawing, child, child + 1, row->depth);
    Terminal terminal = drawing->terminal;
    const char *entry = format_text(
        "%s\n%s\n%s\n%s\n%d\n", printable(terminal, row->verb), printable(terminal, row->subject),
        printable(terminal, row->place), printable(terminal, row->words), child->subtree->id);
    for (; *entry; entry++)
      LIST_ADD(key, *entry);
  }
  if (last) last->is_last = true;
  if (parent) parent->size = (int)(child - first);
  return find_subtree(drawing, last ? key.items : "", (size_t)key.count);
}

static void fold_repeats(Drawing *drawing) {
  for (Branch *branch = drawing->branches; branch < drawing->end; branch++) {
    LIST_ADD(drawing->drawn, branch);
    Subtree *subtree = branch->subtree;
    if (!branch->row->verb || branch->size < SMALLEST_FOLD) continue;
    branch->is_folded = subtree->is_repeated = subtree->drawn_under != NULL;
    if (branch->is_folded)
      branch += branch->size;
    else
      subtree->drawn_under = branch;
  }
}

// A tree that is too deep starts again at the left, after the number of levels that are left out.
static void draw_guides(Branch *branch, Terminal terminal) {
  const char *upright = terminal.is_utf8 ? "│ " : "| ";
  const char *fork = terminal.is_utf8 ? "├─" : "|_", *corner = terminal.is_utf8 ? "└─" : "\\_";
  int levels = terminal.width / LEVEL_SHARE, depth = branch->row->depth;
  int skipped = (depth - 1) / levels * levels;
  const char *guides = "";
  for (const Branch *above = branch->parent; above && above->row->depth > skipped;
       above = above->parent)
    guides = format_text("%s%s", above->is_last ? "  " : upright, guides);
  const char *start = skipped ? format_text("+%d ", skipped) : "  ";
  branch->guide = coloured(terminal, COLOUR_FAINT,
                           format_text("%s%s%s", start, guides, branch->is_last ? corner : fork));
  branch->margin = coloured(terminal, COLOUR_FAINT,
                            format_text("%*s%s%s%s", (int)strlen(start), "", guides,
                                        branch->is_last ? "  " : upright,
                                        branch->size && !branch->is_folded ? upright : "  "));
}

static void word_branch(Drawing *drawing, Branch *branch) {
  Terminal terminal = drawing->terminal;
  const CompactRow *row = branch->row;
  Subtree *subtree = branch->subtree;
  branch->name = printable(terminal, row->subject);
  if (row->verb)
    branch->name = coloured(terminal, row->colour, format_text("%s %s", row->verb, branch->name));
  if (subtree->drawn_under == branch && subtree->is_repeated) {
    subtree->mark = ++drawing->mark_count;
    branch->name = format_text("%s [%d]", branch->name, subtree->mark);
  }
  branch->place = printable(terminal, row->place);
  branch->words = printable(terminal, row->words);
  if (branch->is_folded)
    branch->words = format_text("%s%s%d rows as under [%d]", branch->words, row->words ? "; " : "",
                                branch->size, subtree->mark);
}

// A few long names do not push every row's words off the screen.
static void measure_columns(Drawing *drawing) {
  int width = drawing->terminal.width, details_width = 0;
  FOR_EACH (drawn, drawing->drawn) {
    const Branch *branch = *drawn;
    int end = display_width(branch->guide) + display_width(branch->name);
    if (end <= width / 2) drawing->name_end = MAX(drawing->name_end, end);
    drawing->place_width = MAX(drawing->place_width, display_width(branch->place));
    drawing->words_width = MAX(drawing->words_width, display_width(branch->words));
    details_width =
        MAX(details_width, display_width(printable(drawing->terminal, branch->row->details)));
  }
  drawing->has_details =
      drawing->name_end + drawing->place_width + drawing->words_width + details_width + 3 * GAP <=
      width;
}

static const char *extended(const char *line, int column, const char *text) {
  return *text ? format_text("%s%s%*s%s", line, filling(line, column), GAP, "", text) : line;
}

// The branch on one line, with its place after this column.
static const char *whole_line(const Drawing *drawing, const Branch *branch, int name_end) {
  const char *head = format_text("%s%s", branch->guide, branch->name);
  return extended(extended(head, name_end, branch->place), name_end + GAP + drawing->place_width,
                  branch->words);
}

static void print_wrapped_branch(const Drawing *drawing, const Branch *branch) {
  Terminal terminal = drawing->terminal;
  const char *head = format_text("%s%s", branch->guide, branch->name);
  const char *start = extended(head, drawing->name_end, branch->place);
  int column = MAX(display_width(start), drawing->name_end + GAP + drawing->place_width) + GAP;
  if (*branch->words && column + NARROWEST_WORDS <= terminal.width)
    return print_hanging(terminal, format_text("%s%s", start, filling(start, column)),
                         format_text("%s%s", branch->margin, filling(branch->margin, column)),
                         branch->words);
  print_hanging(terminal, branch->guide, branch->margin,
                extended(extended(branch->name, 0, branch->place), 0, branch->words));
}

// Before it takes a second line, a branch gives up its details, and a call its place in the
// columns.
static void print_branch(const Drawing *drawing, const Branch *branch) {
  Terminal terminal = drawing->terminal;
  int width = terminal.width, name_end = drawing->name_end;
  const char *line = whole_line(drawing, branch, name_end);
  const char *details = coloured(terminal, COLOUR_FAINT, printable(terminal, branch->row->details));
  const char *longer =
      extended(line, name_end + drawing->place_width + drawing->words_width + 2 * GAP, details);
  if (drawing->has_details && display_width(longer) <= width) return print_line(terminal, longer);
  int excess = display_width(line) - width;
  if (excess > 0 && branch->row->verb) line = whole_line(drawing, branch, name_end - excess);
  if (display_width(line) <= width) return print_line(terminal, line);
  print_wrapped_branch(drawing, branch);
}

void print_branches(Terminal terminal, const CompactRow *rows, int count) {
  Branch *branches = NEW_ARRAY(Branch, count);
  for (int i = 0; i < count; i++)
    branches[i].row = &rows[i];
  Drawing drawing = {.terminal = terminal, .branches = branches, .end = branches + count};
  link_children(&drawing, NULL, branches, 0);
  fold_repeats(&drawing);
  FOR_EACH (branch, drawing.drawn) {
    draw_guides(*branch, terminal);
    word_branch(&drawing, *branch);
  }
  measure_columns(&drawing);
  FOR_EACH (branch, drawing.drawn)
    print_branch(&drawing, *branch);
}
