// Records, follows, reads and writes decisions.
#include "profile/decisions.h"

#include "interp/syntax/hidden_characters.h"
#include "profile/overrides.h"

#include <unistr.h>

#define HEADER "trifle decisions"
#define ADVICE \
  " Swap 'inline' and 'refuse' to change a decision. Delete a line to leave it to the policy."
enum { VERSION = 1, MAX_WORDS = 3, COMMENT_COLUMN = 44 };

// An entry as the file shows it, after the first word. It is also the key in its parent's table.
static const char *entry_text(const char *name, Position position) {
  return position.line ? format_text("%s %d:%d", name, position.line, position.column) : name;
}

static Decision *find_child(const Decision *parent, const char *name, Position position) {
  const char *key = entry_text(name, position);
  Decision *child;
  HASH_FIND_STR(parent->children, key, child);
  return child;
}

static Decision *add_child(Decision *parent, const char *name, Position position) {
  Decision *child = NEW(Decision);
  *child = (Decision){.name = name, .position = position, .ruling.inlines = true};
  const char *key = entry_text(name, position);
  HASH_ADD_KEYPTR(hh, parent->children, key, strlen(key), child);
  return child;
}

static Position position_of(const Call *call) {
  if (call->parent) return call_position(call);
  return call->site ? source_position(call->target->source, call->site->position) : (Position){0};
}

static Decision *entry_for(Decision *parent, const Call *call) {
  Position position = position_of(call);
  Decision *found = find_child(parent, target_name(call->target), position);
  return found ? found : add_child(parent, target_name(call->target), position);
}

static void record_call(Decision *decision, const Call *call) {
  bool inlines = call->fate == FATE_INLINED;
  if (decision->is_from_file && decision->ruling.inlines == inlines) return; // Keep its comment.
  decision->ruling.inlines = inlines;
  decision->comment = format_text(" %d nodes, frequency %.3g: %.*s", call->size, call->frequency,
                                  (int)strcspn(call->reason, "\r\n"), call->reason);
}

static bool record_calls(Decision *parent, const Call *caller) {
  bool has_any = false;
  FOR_EACH (child, caller->children) {
    if ((*child)->fate == FATE_INDIRECT) continue;
    Decision *decision = entry_for(parent, *child);
    record_call(decision, *child);
    if ((*child)->fate == FATE_INLINED) record_calls(decision, *child);
    has_any = true;
  }
  return has_any;
}

bool decisions_record(Decisions *decisions, const Plan *plan) {
  return record_calls(entry_for(decisions, plan->root), plan->root);
}

const Decision *decision_for(const Decisions *decisions, const Call *call) {
  const Decision *parent = call->parent ? call->parent->decision : decisions;
  Decision *found =
      parent ? find_child(parent, target_name(call->target), position_of(call)) : NULL;
  if (found) found->was_used = true;
  return found;
}

static void print_notes(const Decision *entry, FILE *stream) {
  FOR_EACH (note, entry->notes)
    fprintf(stream, "%s\n", *note);
}

// With the calls below it. Those below a refusal have no effect, so only a file's own are kept.
static void print_entry(const Decision *entry, const char *first_word, int depth, FILE *stream) {
  print_notes(entry, stream);
  int width = fprintf(stream, "%*s%s %s", 2 * depth, "", first_word,
                      entry_text(entry->name, entry->position));
  int gap = width < COMMENT_COLUMN ? COMMENT_COLUMN - width : 1;
  if (entry->comment) fprintf(stream, "%*s#%s", gap, "", entry->comment);
  fputc('\n', stream);
  for (const Decision *call = entry->children; call; call = call->hh.next)
    if (entry->ruling.inlines || call->is_from_file)
      print_entry(call, call->ruling.inlines ? "inline" : "refuse", depth + 1, stream);
}

void decisions_print(const Decisions *decisions, FILE *stream) {
  fprintf(stream, HEADER " %d\n#" ADVICE "\n", VERSION);
  for (const Decision *root = decisions->children; root; root = root->hh.next) {
    if (!root->children && !root->is_from_file) continue;
    fputc('\n', stream);
    print_entry(root, root->position.line ? "loop" : "function", 0, stream);
  }
  print_notes(decisions, stream);
}

typedef struct Line {
  int indent;
  int count; // Of words; one more than MAX_WORDS stands for any more.
  const char *words[MAX_WORDS + 1];
  const char *comment;
} Line;

static Line split_line(const char *text) {
  enum { TAB_WIDTH = 8 };
  Line line = {.comment = strchr(text, '#') ? format_text("%s", strchr(text, '#') + 1) : NULL};
  for (; *text == ' ' || *text == '\t'; text++)
    line.indent += *text == ' ' ? 1 : TAB_WIDTH - line.indent % TAB_WIDTH;
  char *rest = format_text("%.*s", (int)strcspn(text, "#"), text);
  for (char *word; line.count <= MAX_WORDS && (word = strsep(&rest, " \t"));)
    if (*word) line.words[line.count++] = format_text("%s", word);
  return line;
}

static bool is_form(const Line *line, const char *first_word, int count) {
  return line->count == count && strcmp(line->words[0], first_word) == 0;
}

static const char *header_problem(const Line *line) {
  if (!is_form(line, "trifle", 3) || strcmp(line->words[1], "decisions") != 0)
    return format_text("not a decisions file, which starts with '" HEADER " %d'", VERSION);
  if (strcmp(line->words[2], format_text("%d", VERSION)) == 0) return NULL;
  return format_text("the file has version %s, and this Trifle reads version %d", line->words[2],
                     VERSION);
}

// The entries that a next line could be nested in. The first is the file itself.
typedef struct Nesting {
  int count;
  Decision *entries[MAX_PLAN_DEPTH + 3];
  int indents[MAX_PLAN_DEPTH + 3];
  Notes notes; // For the next entry.
} Nesting;

// Returns what is wrong with the line, or NULL.
static const char *add_entry(Nesting *open, const Line *line, const char *place) {
  bool is_root = is_form(line, "function", 2) || is_form(line, "loop", 3);
  bool is_refusal = is_form(line, "refuse", 3);
  if (!is_root && !is_refusal && !is_form(line, "inline", 3))
    return "expected 'function NAME', or 'loop', 'inline' or 'refuse' with NAME LINE:COLUMN";
  Position position = {0};
  if (line->count == 3 && !(parse_position(line->words[2], &position) && position.column))
    return format_text("expected LINE:COLUMN, not '%s'", line->words[2]);

  if (is_root) open->count = 1;
  while (open->count > 2 && open->indents[open->count - 1] >= line->indent)
    open->count--;
  if (!is_root && open->count == 1) return "a call needs a 'function' or 'loop' line above it";
  if (open->count > MAX_PLAN_DEPTH + 2)
    return format_text("nested more than %d levels deep", MAX_PLAN_DEPTH + 1);
  Decision *parent = open->entries[open->count - 1];
  const Decision *earlier = find_child(parent, line->words[1], position);
  if (earlier) return format_text("repeats the entry at %s", earlier->ruling.decider);
  Decision *decision = add_child(parent, line->words[1], position);
  decision->ruling = (Ruling){!is_refusal, place};
  decision->is_from_file = true;
  decision->comment = line->comment;
  decision->notes = open->notes;
  open->notes = (Notes){0};
  open->entries[open->count] = decision;
  open->indents[open->count++] = line->indent;
  return NULL;
}

Decisions *decisions_parse(Source *source, const char **error) {
  *error = hidden_character_problem(source);
  if (*error) return NULL;
  Nesting open = {.count = 1, .entries = {NEW(Decisions)}};
  bool has_header = false;
  const char *place = source->path, *problem = NULL;
  if (u8_check((const uint8_t *)source->text, source->size)) problem = "it is not valid UTF-8";
  for (int number = 1; !problem && number <= source_line_count(source); number++) {
    Line line = split_line(source_line(source, number));
    if (line.comment && (line.count == 0 || !has_header) && strcmp(line.comment, ADVICE) != 0)
      LIST_ADD(open.notes, format_text("%*s#%s", line.indent, "", line.comment));
    if (line.count == 0) continue;
    place = format_text("%s:%d", source->path, number);
    problem = has_header ? add_entry(&open, &line, place) : header_problem(&line);
    has_header = true;
  }
  if (!problem && !has_header) problem = "the file is empty";
  open.entries[0]->notes = open.notes;
  if (!problem) return open.entries[0];
  *error = format_text("%s: %s", place, problem);
  return NULL;
}

typedef struct Named {
  Target *target;
  struct Named *namesake; // Function expressions may share a name.
  UT_hash_handle hh;
} Named;

static Named *find_named(Named *program, const char *name) {
  Named *found;
  HASH_FIND_STR(program, name, found);
  return found;
}

static Named *index_by_name(const Engine *engine) {
  Named *program = NULL;
  Targets targets = program_targets(engine);
  FOR_EACH (target, targets) {
    const char *name = target_name(*target);
    Named *named = NEW(Named), *first = find_named(program, name);
    *named = (Named){.target = *target, .namesake = first ? first->namesake : NULL};
    if (first)
      first->namesake = named;
    else
      HASH_ADD_KEYPTR(hh, program, name, strlen(name), named);
  }
  return program;
}

static bool has_node(const Named *named, NodeKind kind, const Decision *entry) {
  if (!named) return false;
  Target *target = named->target;
  Nodes nodes = {0};
  find_nodes(target_body(target), kind, &nodes);
  FOR_EACH (node, nodes) {
    Position at = source_position(target->source, (*node)->position);
    if (at.line == entry->position.line && at.column == entry->position.column &&
        (kind != NODE_CALL || site_may_call(*node, entry->name)))
      return true;
  }
  return has_node(named->namesake, kind, entry);
}

// `caller` is NULL for a root.
static const char *misfit(const Decision *entry, const char *caller, Named *program) {
  const Named *named = find_named(program, entry->name);
  Position at = entry->position;
  if (!named) return format_text("there is no function '%s'", entry->name);
  if (caller && !has_node(find_named(program, caller), NODE_CALL, entry))
    return format_text("'%s' has no call of '%s' at %d:%d", caller, entry->name, at.line,
                       at.column);
  if (!caller && at.line && !has_node(named, NODE_LOOP, entry))
    return format_text("'%s' has no loop at %d:%d", entry->name, at.line, at.column);
  return NULL;
}

static void report_stale(const Decisions *decisions, Named *program, FILE *stream) {
  for (const Decision *entry = decisions->children; entry; entry = entry->hh.next) {
    const char *problem = entry->was_used ? NULL : misfit(entry, decisions->name, program);
    if (problem)
      fprintf(stream, "trifle: %s: entry ignored: %s\n", entry->ruling.decider, problem);
    else
      report_stale(entry, program, stream);
  }
}

void decisions_report_stale(const Decisions *decisions, Engine *engine, FILE *stream) {
  report_stale(decisions, index_by_name(engine), stream);
}
