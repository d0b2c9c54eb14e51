#include "cli/study/differences.h"

#include "cli/output/data.h"

// The exit status counts as a line after all the others, which is `last`.
static const char *line_of(const Job *job, int line, int last) {
  if (line == last) return format_text("(exit status %d)", job->status);
  return line <= source_line_count(job->output) ? source_line(job->output, line) : "(no line)";
}

static bool varies_by_itself(JobGroups groups, int line, int last) {
  FOR_EACH (group, groups) {
    const char *first = line_of(group->jobs.items[0], line, last);
    FOR_EACH (job, group->jobs)
      if (strcmp(line_of(*job, line, last), first) != 0) return true;
  }
  return false;
}

static json_t *side(const JobGroup *group, const char *text) {
  return json_pack("{so so}", "variant", json_text(group->name), "text", json_text(text));
}

// NULL if every group has the same text.
static json_t *differing_sides(JobGroups groups, int line, int last) {
  FOR_EACH (group, groups) {
    const char *first = line_of(groups.items[0].jobs.items[0], line, last);
    const char *text = line_of(group->jobs.items[0], line, last);
    if (strcmp(text, first) != 0)
      return json_pack("[oo]", side(groups.items, first), side(group, text));
  }
  return NULL;
}

json_t *check_outputs(JobGroups groups) {
  int lines = 0, varying = 0;
  FOR_EACH (group, groups)
    FOR_EACH (job, group->jobs)
      if (source_line_count((*job)->output) > lines) lines = source_line_count((*job)->output);
  json_t *check = json_pack("{sb si}", "same", true, "lines", lines);
  for (int line = 1; line <= lines + 1; line++) {
    if (varies_by_itself(groups, line, lines + 1)) {
      varying++;
      continue;
    }
    json_t *sides = is_true_at(check, "same") ? differing_sides(groups, line, lines + 1) : NULL;
    if (sides) set_members(check, "{sb si so}", "same", false, "line", line, "sides", sides);
  }
  json_object_set_new(check, "varying_lines", json_integer(varying));
  return check;
}

static void add_fates(json_t *merged, const char *variant, json_t *sites) {
  FOR_EACH_MEMBER (key, site, sites) {
    json_t *entry = object_at(merged, key);
    static const char *const kept[] = {"caller", "callee", "line", "column", "code", "calls", NULL};
    for (const char *const *member = kept; *member && !json_object_get(entry, "fates"); member++)
      json_object_set(entry, *member, json_object_get(site, *member));
    const char *fate = !int_at(site, "refused")  ? "inlined"
                       : int_at(site, "inlined") ? "mixed"
                                                 : "refused";
    const char *name = valid_utf8(variant);
    json_object_set_new(object_at(entry, "fates"), name, json_string(fate));
    json_object_set(object_at(entry, "reasons"), name, json_object_get(site, "reason"));
    json_object_set(object_at(entry, "inlining_reasons"), name,
                    json_object_get(site, "inlining_reason"));
  }
}

bool all_agree(json_t *fates) {
  FOR_EACH_MEMBER (variant, fate, fates)
    if (!json_equal(fate, json_object_iter_value(json_object_iter(fates)))) return false;
  return true;
}

json_t *find_disagreements(JobGroups groups) {
  json_t *merged = json_object();
  FOR_EACH (group, groups)
    FOR_EACH (job, group->jobs)
      add_fates(merged, group->name, json_object_get((*job)->measures, "sites"));
  json_t *disagreements = json_array();
  FOR_EACH_MEMBER (key, site, merged)
    if (!all_agree(json_object_get(site, "fates"))) json_array_append(disagreements, site);
  return largest_first(disagreements, "calls");
}
