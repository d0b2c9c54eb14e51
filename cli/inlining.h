// From the options to an Inlining, and the check of its sites against the program.
#pragma once

#include "cli/options/options.h"
#include "profile/inlining_options.h"

// Readers for --force-inline and --never-inline, which share a list so that their order holds.
void read_forced_site(const Setting *setting);
void read_forbidden_site(const Setting *setting);

// These end with a usage error if they cannot do their work.

Decisions *read_decisions(const char *path);
// A policy, as --inline names it, with the options' overrides and decisions.
Inlining *inlining_with_policy(const Options *options, const char *policy);
// The same for the last --inline.
Inlining *inlining_from_options(const Options *options);
// A copy with more overrides. Its own come after those, and so win.
const Inlining *inlining_under(const Inlining *inlining, Overrides overrides);
// Checks that the program has each site that the overrides name.
void require_sites(const Inlining *inlining, Source *source);

// A program's functions, parsed in a spare engine. Empty if it is rejected, which its run reports.
Targets parse_program(Source *source);
