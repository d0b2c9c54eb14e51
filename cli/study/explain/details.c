// One block for each site: its source line, then its fate in each compilation that reached it.
#include "cli/output/data.h"
#include "cli/output/table.h"
#include "cli/study/explain/views.h"
#include "profile/listeners/log/log.h"

enum { MAX_SPENDERS = 3, MAX_SHOWN_LINES = 40, MAX_LINE_WIDTH = 200 };

static void print_line(Source *source, int line) {
  const char *text = source_line(source, line);
  printf("%5d |%s%.*s%s\n", line, *text ? " " : "", MAX_LINE_WIDTH, text,
         strlen(text) > MAX_LINE_WIDTH ? "..." : "");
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
    print_line(source, line);
  if (last - first >= MAX_SHOWN_LINES) printf("      ... to line %d\n", last);
}

static void print_spenders(const json_t *call) {
  const json_t *spenders = json_object_get(call, "spenders");
  if (json_array_size(spenders) == 0) return;
  printf("      spent:  %s by then, on", counted(number_at(call, "spent"), "node"));
  FOR_EACH_JSON (spender, spenders)
    if (spender_index < MAX_SPENDERS)
      printf("%s %s (%d at %s)", spender_index ? "," : "", text_at(spender, "callee"),
             int_at(spender, "size"), counted(number_at(spender, "sites"), "site"));
  puts(json_array_size(spenders) > MAX_SPENDERS ? " and others" : "");
}

static void print_refusal(const json_t *call) {
  const json_t *margin = json_object_get(call, "margin");
  const json_t *figures = json_object_get(call, "figures");
  if (json_object_get(figures, "minFrequency"))
    printf("      limit:  a frequency of %.6g applied here, and this call has %.6g\n",
           number_at(figures, "minFrequency"), number_at(call, "frequency"));
  if (margin)
    printf("      margin: %s is %.6g, and this call needed %.6g\n", text_at(margin, "parameter"),
           number_at(margin, "limit"), number_at(margin, "needed"));
  // What was inlined before matters only to a limit that counts it.
  if (!margin || number_at(margin, "needed") >= number_at(call, "spent") + number_at(call, "size"))
    print_spenders(call);
  const char *flag = text_at(call, "flag"), *force = text_at(call, "force_flag");
  if (*flag || *force)
    printf("      flip:   %s%s%s\n", flag, *flag && *force ? "  or  " : "", force);
  else
    printf("      flip:   %s\n", is_true_at(call, "searched")
                                     ? "none found"
                                     : "not searched, as hotter refusals took all the effort");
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
    printf("  #%d %s > %s%s%s\n", int_at(compilation, "id"), text_at(call, "path"),
           text_at(call, "callee"),
           paths > 1 ? format_text(", and %s", counted((double)paths - 1, "more path")) : "",
           strcmp(outcome, "installed") != 0 ? format_text(" (later %s)", outcome) : "");
    if (strcmp(fate, "indirect") == 0)
      printf("      indirect: the site has had too many callees to inline any (frequency %.3g)\n",
             number_at(call, "frequency"));
    else
      printf("      %s by %s: %s (%s, frequency %.3g)\n", fate, text_at(call, "decider"),
             text_at(call, "reason"), counted(number_at(call, "size"), "node"),
             number_at(call, "frequency"));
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
      if (!json_object_get(sites, key)) json_object_set_new(sites, key, json_array());
      json_t *visits = json_object_get(sites, key);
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
    printf("\n%s", source_excerpt(source, (*site)->position));
    if (!visits) puts("  In no compilation: the call had not run, or its function was never hot.");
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
    printf("\nThe file does not define %s. --format=json also lists the sites of functions that\n"
           "are defined as the program runs.\n",
           name);
    return;
  }
  print_function(function);
  printf("\nCalls in %s:\n", name);
  if (!print_sites(explanation, &(Override){.caller = name}, program, NULL)) puts("  None.");
  printf("\nCalls of %s from elsewhere:\n", name);
  if (!print_sites(explanation, subject, program, function)) puts("  None.");
}
