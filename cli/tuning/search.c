// Tries every combination if the budget allows. Otherwise it uses hill climbing: it flips one site
// at a time, hottest first, and keeps each flip that helps, until none does.
#include "cli/tuning/search.h"

#include "cli/inlining.h"
#include "cli/output/data.h"
#include "profile/policies/priority_queue.h"

#include <math.h>

// On a real clock, a candidate takes one run that counts and lists its sites, and these timed ones.
enum { TIMED_RUNS = 3, MAX_EXHAUSTIVE_SITES = 16 };
#define LEAST_SIMULATED_GAIN 0.001
#define LEAST_REAL_GAIN 0.02

static bool is_simulated(const Search *search) {
  return search->options->jit == JIT_SIM;
}

static int timed_runs(const Search *search) {
  return is_simulated(search) ? 1 : TIMED_RUNS;
}

static int runs_per_candidate(const Search *search) {
  return runs_in_series(&(Job){search->options, .is_counted = true}, timed_runs(search));
}

static int candidates_left(const Search *search) {
  return ((int)search->options->budget - search->runs) / runs_per_candidate(search);
}

static const char *key_of(Position position) {
  return format_text("%d:%d", position.line, position.column);
}

static Position position_of(const json_t *entry) {
  return (Position){int_at(entry, "line"), int_at(entry, "column")};
}

Choice fate_in(const Candidate *candidate, const Site *site) {
  bool is_inlined = false, is_refused = false;
  const json_t *entries = json_object_get(candidate->fates, key_of(site->position));
  FOR_EACH_JSON (entry, entries) {
    is_inlined |= int_at(entry, "inlined") > 0;
    is_refused |= int_at(entry, "refused") > 0;
  }
  return is_inlined == is_refused ? CHOICE_POLICY : is_inlined ? CHOICE_INLINE : CHOICE_REFUSE;
}

const Inlining *inlining_of(const Search *search, const Candidate *candidate, json_t *flags) {
  Overrides overrides = {0};
  for (int i = 0; i < candidate->choices.count; i++) {
    if (candidate->choices.items[i] == CHOICE_POLICY) continue;
    const char *error;
    const Override *override = override_new(key_of(search->sites.items[i].position),
                                            candidate->choices.items[i] == CHOICE_INLINE, &error);
    LIST_ADD(overrides, override);
    if (flags) json_array_append_new(flags, json_string(override->ruling.decider));
  }
  return inlining_under(search->inlining, overrides);
}

static Site describe_site(const json_t *entries) {
  Site site = {.position = position_of(json_array_get(entries, 0))};
  FOR_EACH_JSON (entry, entries) {
    const char *callee = text_at(entry, "callee");
    site.call = site.call ? format_text("%s, %s", site.call, callee)
                          : format_text("%s > %s", text_at(entry, "caller"), callee);
    site.calls += number_at(entry, "own_calls");
  }
  return site;
}

// A change can bring code into a compilation that was in none before.
static void learn_sites(Search *search, json_t *fates) {
  json_t *unknown = json_copy(fates);
  FOR_EACH (site, search->sites)
    json_object_del(unknown, key_of(site->position));
  FOR_EACH_MEMBER (key, entries, unknown)
    LIST_ADD(search->sites, describe_site(entries));
  json_decref(unknown);
}

static json_t *fates_by_position(json_t *sites) {
  json_t *fates = json_object();
  FOR_EACH_MEMBER (key, entry, sites)
    json_array_append(array_at(fates, key_of(position_of(entry))), entry);
  return fates;
}

// A candidate whose runs did not all end is left with no fates.
static void run_candidates(Search *search, Candidate *candidates, int count) {
  Series *all = NEW_ARRAY(Series, count);
  for (int i = 0; i < count; i++)
    all[i].model = (Job){search->options, search->source, inlining_of(search, &candidates[i], NULL),
                         .is_counted = true};
  run_series(&search->runner, all, count, timed_runs(search));
  for (int i = 0; i < count; i++) {
    candidates[i].series = all[i];
    if (all[i].ended.count == runs_per_candidate(search))
      candidates[i].fates = fates_by_position(json_object_get(all[i].counts, "sites"));
  }
}

// Takes in a candidate that has run. Returns whether it beats `rival` by more than noise.
static bool judge(Search *search, Candidate *candidate, const Candidate *rival) {
  if (candidate->fates || !search->runner.status) search->runs += runs_per_candidate(search);
  if (!candidate->fates) return false;
  candidate->score = score_of(search->goal, &candidate->series, &search->start->series).value;
  learn_sites(search, candidate->fates);
  return candidate->score <
         rival->score * (1 - (is_simulated(search) ? LEAST_SIMULATED_GAIN : LEAST_REAL_GAIN));
}

// Each set bit of a combination's number turns one of the policy's decisions round.
static void try_every_combination(Search *search) {
  int site_count = search->sites.count, count = 1 << site_count, best = -1;
  int lost = search->runner.lost.count;
  Candidate *all = NEW_ARRAY(Candidate, count);
  for (int bit = 0; bit < site_count; bit++) {
    bool was_inlined = fate_in(search->start, &search->sites.items[bit]) == CHOICE_INLINE;
    for (int i = 0; i < count; i++)
      LIST_ADD(all[i].choices, was_inlined != (i >> bit & 1) ? CHOICE_INLINE : CHOICE_REFUSE);
  }
  run_candidates(search, all, count);
  for (int i = 0; i < count; i++)
    if (judge(search, &all[i], search->best) && (best < 0 || all[i].score < all[best].score))
      best = i;
  search->is_exhaustive = !search->runner.status && search->sites.count == site_count &&
                          search->runner.lost.count == lost;
  if (best < 0) return;
  search->best = &all[best];
  for (int bit = 0; bit < site_count; bit++)
    search->sites.items[bit].effect = fmax(0, all[best ^ 1 << bit].score - all[best].score);
}

typedef struct Flip {
  int site;
  Choice choice;
} Flip;

typedef LIST(Flip) Flips;

// Both choices for each site, hottest first.
static Flips list_flips(const Search *search) {
  PriorityQueue queue = {0};
  FOR_EACH (site, search->sites)
    priority_queue_add(&queue, site, site->calls);
  Flips flips = {0};
  for (Site *site; (site = priority_queue_take(&queue));) {
    LIST_ADD(flips, (Flip){(int)(site - search->sites.items), CHOICE_INLINE});
    LIST_ADD(flips, (Flip){(int)(site - search->sites.items), CHOICE_REFUSE});
  }
  return flips;
}

static Choice choice_in(const Candidate *candidate, int site) {
  return site < candidate->choices.count ? candidate->choices.items[site] : CHOICE_POLICY;
}

static bool changes_best(const Search *search, Flip flip) {
  return choice_in(search->best, flip.site) != flip.choice &&
         fate_in(search->best, &search->sites.items[flip.site]) != flip.choice;
}

// Tries the flips from `*next` on, one for each core. Those after the first that helps are thrown
// away and tried again later, so that the result is the same with any number of cores.
static void try_flips(Search *search, Flips flips, int *next) {
  int room = (int)fmin(search->runner.parallelism, candidates_left(search)), count = 0;
  Candidate *candidates = NEW_ARRAY(Candidate, room);
  int *tried = NEW_ARRAY(int, room);
  for (; *next < flips.count && count < room; ++*next) {
    Flip flip = flips.items[*next];
    if (!changes_best(search, flip)) continue;
    for (int site = 0; site < search->sites.count; site++)
      LIST_ADD(candidates[count].choices,
               site == flip.site ? flip.choice : choice_in(search->best, site));
    tried[count++] = *next;
  }
  run_candidates(search, candidates, count);
  for (int i = 0; i < count; i++) {
    if (!judge(search, &candidates[i], search->best)) continue;
    search->sites.items[flips.items[tried[i]].site].effect =
        search->best->score - candidates[i].score;
    search->best = &candidates[i];
    *next = tried[i] + 1;
    return;
  }
}

static void climb(Search *search) {
  while (!search->is_settled) {
    const Candidate *before = search->best;
    int site_count = search->sites.count, lost = search->runner.lost.count;
    Flips flips = list_flips(search);
    for (int next = 0; next < flips.count;) {
      if (candidates_left(search) <= 0) return;
      try_flips(search, flips, &next);
      if (search->runner.status) return;
    }
    search->is_settled = search->best == before && search->sites.count == site_count &&
                         search->runner.lost.count == lost;
  }
}

static bool can_try_everything(const Search *search) {
  int count = search->sites.count;
  return !search->runner.status && count <= MAX_EXHAUSTIVE_SITES &&
         1 << count <= candidates_left(search);
}

void search_decisions(Search *search) {
  if (candidates_left(search) < 2)
    usage_error("--budget must be at least %d here, to run the policy and one change",
                2 * runs_per_candidate(search));
  search->runner.parallelism = parallelism_for(search->options);
  Candidate *start = NEW(Candidate);
  run_candidates(search, start, 1);
  if (!start->fates && !search->runner.status) run_candidates(search, start, 1); // It was lost.
  if (!start->fates) return;
  search->start = search->best = start;
  judge(search, start, start);
  while (search->sites.count && !search->is_exhaustive && can_try_everything(search))
    try_every_combination(search);
  if (!search->is_exhaustive && !search->runner.status) climb(search);
}
