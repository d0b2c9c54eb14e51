// One block for each site: its source line, then its fate in each compilation that reached it.
#include "cli/explain/views.h"
#include "cli/output/data.h"
#include "cli/output/screen.h"
#include "profile/log/log.h"

#include <float.h>

enum { MAX_SPENDERS = 3, MAX_SHOWN_LINES = 40, FATE_INDENT = 8, FACT_INDENT = 14 };

const char *told_apart(double one, const char *words, double other, int digits) {
  while (digits < DBL_DECIMAL_DIG &&
         strcmp(format_text("%.*g", digits, one), format_text("%.*g", digits, other)) == 0)
    digits++;
  return format_text("%.*g%s%.*g", digits, one, words, digits, other);
}

static uint32_t last_position(const Node *node) {
  uint32_t last = node->position;
  for (uint32_t i = 0; i < node->child_count; i++) {
    uint32_t below = last_position(node->children[i]);
    if (below > last) last = below;
  }
  return last;
}

static bool is_closing_line(const char *text) {
  return strchr(text, '}') && !text[strspn(text, " \t}")];
}

static void print_function(Target *target) {
  Source *source = target->source;
  int first = source_position(source, target->position).line;
  int last = source_position(source, last_position(target_body(target))).line;
  while (last < source_line_count(source) && is_closing_line(source_line(source, last + 1)))
    last++;
  putchar('\n');
  for (int line = first; line <= last && line < first + MAX_SHOWN_LINES; line++)
    show_source_line(format_text("%5d |", line), source, line);
  if (last - first >= MAX_SHOWN_LINES) say("      ... to line %d", last);
}

static void print_spenders(const json_t *call) {
  const json_t *spenders = json_object_get(call, "spenders");
  if (json_array_size(spenders) == 0) return;
  const char *list = "";
  FOR_EACH_JSON (spender, spenders)
    if (spender_index < MAX_SPENDERS)
      list = format_text("%s%s %s (%d at %s)", list, spender_index ? "," : "",
                         text_at(spender, "callee"), int_at(spender, "size"),
                         counted(number_at(spender, "sites"), "site"));
  say_hanging(FACT_INDENT, "      spent:  %s by then, on%s%s",
              counted(number_at(call, "spent"), "node"), list,
              json_array_size(spenders) > MAX_SPENDERS ? " and others" : "");
}

static void print_flip(const json_t *call) {
  const char *head = "      flip:   ", *flag = text_at(call, "flag");
  const char *force = text_at(call, "force_flag");
  const char *either = format_text("%s%s%s", flag, *flag && *force ? "  or  " : "", force);
  if (!*either) {
    say_hanging(FACT_INDENT, "%s%s", head,
                is_true_at(call, "searched")
                    ? "none found"
                    : "not searched, as hotter refusals took all the effort");
  } else if (*flag && *force && FACT_INDENT + (int)strlen(either) > screen_width()) {
    show_flag(head, flag);
    show_flag("        or    ", force);
  } else {
    show_flag(head, either);
  }
}

static void print_refusal(const json_t *call) {
  const json_t *margin = json_object_get(call, "margin");
  const json_t *limit = json_object_get(json_object_get(call, "figures"), "minFrequency");
  if (limit)
    say_hanging(FACT_INDENT, "      limit:  a frequency of %s",
                told_apart(json_number_value(limit), " applied here, and this call has ",
                           number_at(call, "frequency"), 3));
  if (margin)
    say_hanging(FACT_INDENT, "      margin: %s is %s", text_at(margin, "parameter"),
                told_apart(number_at(margin, "limit"), ", and this call needed ",
                           number_at(margin, "needed"), 6));
  // What was inlined before matters only to a limit that counts it.
  if (!margin || limit ||
      number_at(margin, "needed") >= number_at(call, "spent") + number_at(call, "size"))
    print_spenders(call);
  print_flip(call);
}

// The one that the policy went by.
static double frequency_of(const json_t *call) {
  const json_t *figures = json_object_get(call, "figures");
  return number_at(json_object_get(figures, "frequency") ? figures : call, "frequency");
}

static bool is_alike(const json_t *call, const json_t *other) {
  return strcmp(text_at(call, "callee"), text_at(other, "callee")) == 0 &&
         strcmp(text_at(call, "reason"), text_at(other, "reason")) == 0;
}

// Of the paths by which one compilation reaches a site, those that ended alike print once.
static void print_fates(const json_t *compilation, json_t *calls) {
  while (json_array_size(calls)) {
    const json_t *call = json_array_get(calls, 0);
    json_t *rest = json_array();
    FOR_EACH_JSON (other, calls)
      if (!is_alike(call, other)) json_array_append(rest, other);
    size_t paths = json_array_size(calls) - json_array_size(rest);
    const char *outcome = text_at(compilation, "outcome"), *fate = text_at(call, "fate");
    say_hanging(4, "  #%d %s > %s%s%s", int_at(compilation, "id"), text_at(call, "path"),
                text_at(call, "callee"),
                paths > 1 ? format_text(", and %s", counted((double)paths - 1, "more path")) : "",
                strcmp(outcome, "installed") != 0 ? format_text(" (later %s)", outcome) : "");
    if (strcmp(fate, "indirect") == 0)
      say_hanging(
          FATE_INDENT,
          "      indirect: the site has had too many callees to inline any (frequency %.3g)",
          number_at(call, "frequency"));
    else
      say_hanging(FATE_INDENT, "      %s by %s: %s (%s, frequency %.3g)", fate,
                  text_at(call, "decider"), text_at(call, "reason"),
                  counted(number_at(call, "size"), "node"), frequency_of(call));
    if (strcmp(fate, "refused") == 0) print_refusal(call);
    calls = rest;
  }
}

static const char *site_key(const char *file, int line, int column) {
  return format_text("%s:%d:%d", file, line, column);
}

// {SITE: [{compilation, calls}]}, for the calls of `callee`, or for all.
static json_t *index_sites(const json_t *explanation, const char *callee) {
  json_t *sites = json_object();
  FOR_EACH_JSON (compilation, json_object_get(explanation, "compilations"))
    FOR_EACH_JSON (call, json_object_get(compilation, "calls")) {
      if (callee && strcmp(text_at(call, "callee"), callee) != 0) continue;
      const char *key =
          site_key(text_at(call, "file"), int_at(call, "line"), int_at(call, "column"));
      json_t *visits = array_at(sites, key);
      json_t *visit = json_array_get(visits, json_array_size(visits) - 1);
      if (json_object_get(visit, "compilation") != compilation) {
        visit = json_pack("{sO s[]}", "compilation", compilation, "calls");
        json_array_append_new(visits, visit);
      }
      json_array_append(json_object_get(visit, "calls"), call);
    }
  return sites;
}

// Prints the sites that `wanted` matches, in the order of the source, except those in `skipped`.
// Returns how many.
static int print_sites(const json_t *explanation, const Override *wanted, const Targets *program,
                       const Target *skipped) {
  json_t *index = index_sites(explanation, wanted->callee);
  Source *source = program->items[0]->source;
  Nodes sites = sites_of(program, wanted->caller);
  int count = 0;
  FOR_EACH (site, sites) {
    Position at = source_position(source, (*site)->position);
    const char *key = site_key(valid_utf8(source->path), at.line, at.column);
    const json_t *visits = json_object_get(index, key);
    const Function *named = named_callee(*site);
    if (skipped && node_is_within(*site, skipped->body)) continue;
    if (wanted->position.line && !is_at(wanted->position, at)) continue;
    if (wanted->callee && !visits && !(named && site_may_call(*site, wanted->callee))) continue;
    count++;
    putchar('\n');
    show_excerpt(stdout, source, (*site)->position);
    if (!visits)
      say_hanging(2, "  In no compilation: the call had not run, or its function was never hot.");
    FOR_EACH_JSON (visit, visits)
      print_fates(json_object_get(visit, "compilation"),
                  largest_first(json_object_get(visit, "calls"), "frequency"));
  }
  return count;
}

void print_details(const json_t *explanation, const Override *subject, const Targets *program) {
  const char *name = subject->caller ? NULL : subject->callee;
  if (!name) {
    print_sites(explanation, subject, program, NULL);
    return;
  }
  Target *function = NULL;
  FOR_EACH (target, *program)
    if (strcmp(target_name(*target), name) == 0) function = *target;
  if (!function) {
    putchar('\n');
    say("The file does not define %s.", name);
    say("--format=json also lists the sites of functions defined as the program runs.");
    return;
  }
  print_function(function);
  putchar('\n');
  say("Calls in %s:", name);
  if (!print_sites(explanation, &(Override){.caller = name}, program, NULL)) puts("  None.");
  putchar('\n');
  say("Calls of %s from elsewhere:", name);
  if (!print_sites(explanation, subject, program, function)) puts("  None.");
}
