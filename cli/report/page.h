// Writes a command's result as one HTML page that needs no other file and no network.
#pragma once

#include "cli/options/options.h"

#include <jansson.h>

// Ends with a usage error if the name promises something other than a page.
void require_page_path(const char *path);
// Writes the file that -o names. The data's "command" chooses what the page draws. A run that
// failed keeps an earlier page. Reports a failure to write, and returns false.
bool write_page(const Options *options, const json_t *data, bool has_run_failed);
