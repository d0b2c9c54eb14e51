// Reads and writes cost models.
#include "jit/sim/costs.h"

#include "interp/embed.h"
#include "interp/suggest.h"
#include "interp/syntax/hidden_characters.h"

#include <inttypes.h>

#define HEADER "trifle costs"
#define VERSION "2"
#define FIRST_VERSION "1"
#define DIGITS "0123456789"

enum { DECIMALS = 3, MAX_DIGITS = 15, MAX_WORDS = 4 };

EMBED(default_costs_text, "jit/sim/default.costs");

#define X(id, name, phase, typical, meaning) {meaning, PHASE_##phase, typical},
const CostInfo cost_table[COST_COUNT] = {COSTS(X)};
#undef X
#define X(id, name, ...) name,
static const char *const names[] = {COSTS(X)};
#undef X

// Version 1 had one price for each of these pairs, so there the second sets the first too.
static const Cost divided_since[][2] = {
    {COST_MULTIPLY, COST_SIMPLE}, {COST_STORE, COST_MEMORY},   {COST_BRANCH, COST_CHECK},
    {COST_HELPER, COST_RUNTIME},  {COST_LOOKUP, COST_RUNTIME}, {COST_CONCATENATE, COST_RUNTIME},
};

uint64_t max_cost(Cost cost) {
  CostPhase phase = cost_table[cost].phase;
  bool is_rare =
      cost == COST_DEOPT || cost == COST_PLACE || phase == PHASE_START || phase == PHASE_GCC;
  return is_rare ? MAX_EVENT_COST : MAX_STEP_COST;
}

bool parse_thousandths(const char *text, uint64_t *thousandths) {
  size_t whole = strspn(text, DIGITS);
  const char *fraction = text + whole + (text[whole] == '.');
  size_t decimals = strspn(fraction, DIGITS);
  if (!(whole + decimals) || whole > MAX_DIGITS || decimals > DECIMALS || fraction[decimals])
    return false;
  *thousandths = 0;
  for (size_t i = 0; i < whole; i++)
    *thousandths = *thousandths * 10 + (uint64_t)(text[i] - '0');
  for (size_t i = 0; i < DECIMALS; i++)
    *thousandths = *thousandths * 10 + (uint64_t)(i < decimals ? fraction[i] - '0' : 0);
  return true;
}

// The first words of a line, up to any comment. Returns their number.
static int split_line(const char *line, char **words) {
  char *rest = format_text("%.*s", (int)strcspn(line, "#"), line);
  int count = 0;
  while (count < MAX_WORDS && (words[count] = strtok_r(rest, " \t", &rest)))
    count++;
  return count;
}

// This and the next return what is wrong with a line, or NULL.
static const char *check_header(char **words, int count) {
  if (count != 3 || strcmp(format_text("%s %s", words[0], words[1]), HEADER) != 0)
    return "a cost model starts with '" HEADER " " VERSION "'";
  if (strcmp(words[2], VERSION) == 0 || strcmp(words[2], FIRST_VERSION) == 0) return NULL;
  return format_text(
      "this is version %.20s, and Trifle reads versions " FIRST_VERSION " and " VERSION, words[2]);
}

static const char *read_cost(Costs *costs, bool *is_given, char **words, int count) {
  Cost cost = 0;
  while (cost < COST_COUNT && strcmp(names[cost], words[0]) != 0)
    cost++;
  if (cost == COST_COUNT) {
    const char *near = nearest_name(words[0], names, COST_COUNT);
    return format_text("unknown cost '%.50s'%s", words[0],
                       near ? format_text("; did you mean '%s'?", near) : "");
  }
  if (is_given[cost]) return format_text("'%s' is given twice", names[cost]);
  is_given[cost] = true;
  if (count == 2 && parse_thousandths(words[1], &costs->of[cost]) &&
      costs->of[cost] <= max_cost(cost))
    return NULL;
  return format_text("'%s' takes one number from 0 to %" PRIu64 ", with at most three decimals",
                     names[cost], max_cost(cost) / 1000);
}

static void upgrade(Costs *costs, const bool *is_given) {
  for (size_t i = 0; i < sizeof divided_since / sizeof *divided_since; i++) {
    Cost part = divided_since[i][0], whole = divided_since[i][1];
    if (is_given[whole] && !is_given[part]) costs->of[part] = costs->of[whole];
  }
}

static const Costs *parse_over(Costs base, Source *source, const char **error) {
  Costs *costs = NEW(Costs);
  *costs = base;
  bool has_header = false, is_first_version = false, is_given[COST_COUNT] = {0};
  *error = hidden_character_problem(source);
  if (*error) return NULL;
  for (int line = 1; line <= source_line_count(source); line++) {
    char *words[MAX_WORDS];
    int count = split_line(source_line(source, line), words);
    if (!count) continue;
    const char *problem =
        has_header ? read_cost(costs, is_given, words, count) : check_header(words, count);
    if (!problem && !has_header) is_first_version = strcmp(words[2], FIRST_VERSION) == 0;
    has_header = true;
    if (!problem) continue;
    *error = format_text("%s:%d: %s", source->path, line, problem);
    return NULL;
  }
  if (is_first_version) upgrade(costs, is_given);
  if (!has_header) *error = format_text("%s: %s", source->path, check_header(NULL, 0));
  return has_header ? costs : NULL;
}

const Costs *default_costs(void) {
  const char *error;
  Source *source = source_new("default.costs", default_costs_text, strlen(default_costs_text));
  return parse_over((Costs){0}, source, &error);
}

const Costs *costs_parse(Source *source, const char **error) {
  return parse_over(*default_costs(), source, error);
}

void costs_print(const Costs *costs, FILE *stream) {
  fputs(HEADER " " VERSION "\n# Times are in nanoseconds.\n", stream);
  for (Cost cost = 0; cost < COST_COUNT; cost++)
    fprintf(stream, "%-19s %10" PRIu64 ".%03" PRIu64 "  # %s\n", names[cost],
            costs->of[cost] / 1000, costs->of[cost] % 1000, cost_table[cost].meaning);
}
