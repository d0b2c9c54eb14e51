// How the runs of one program differ from variant to variant: in output, and in decisions.
#pragma once

#include "cli/runner/jobs.h"

// The jobs of one variant that ran to their end; at least one.
typedef struct JobGroup {
  const char *name;
  Jobs jobs;
} JobGroup;

typedef LIST(JobGroup) JobGroups;

// A line that differs within a group is the program's own doing, and is not compared. Gives
// {same, lines, varying_lines}, and for the first difference {line, sides: [{variant, text}]}.
json_t *check_outputs(JobGroups groups);

// The sites whose fate is not the same everywhere, those with the most called callees first:
// [{caller, callee, line, column, code, calls, fates: {VARIANT: "inlined" | "refused" | "mixed"},
// reasons: {VARIANT: why it last refused}, inlining_reasons: {VARIANT: why it last inlined}}].
json_t *find_disagreements(JobGroups groups);
// Whether a site's `fates` are all the same.
bool all_agree(json_t *fates);
