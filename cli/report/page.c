// Every page is the same HTML, CSS and JavaScript from web/, around different JSON. The script
// draws the page from it, so nothing of the user's is ever written as HTML.
#include "cli/report/page.h"

#include "cli/options.h"
#include "cli/output/files.h"
#include "interp/embed.h"

#include <stdlib.h>

EMBED(page_html, "cli/report/web/page.html");
EMBED(page_css, "cli/report/web/page.css");
EMBED(widgets_js, "cli/report/web/widgets.js");
EMBED(summary_js, "cli/report/web/summary.js");
EMBED(source_js, "cli/report/web/source.js");
EMBED(tree_js, "cli/report/web/tree.js");
EMBED(timeline_js, "cli/report/web/timeline.js");
EMBED(report_js, "cli/report/web/report.js");
EMBED(experiment_js, "cli/report/web/experiment.js");
EMBED(main_js, "cli/report/web/main.js");

static const char *const scripts[] = {widgets_js, summary_js,    source_js, tree_js, timeline_js,
                                      report_js,  experiment_js, main_js,   NULL};

// In JSON, a '<' can stand only in a string, where an escape keeps it from ending the element.
static int write_escaped(const char *text, size_t size, void *stream) {
  for (size_t i = 0; i < size; i++)
    if (text[i] == '<')
      fputs("\\u003c", stream);
    else
      fputc(text[i], stream);
  return 0;
}

// Returns what follows the marker.
static const char *copy_until(const char *html, const char *marker, FILE *stream) {
  const char *found = strstr(html, marker);
  fwrite(html, 1, (size_t)(found - html), stream);
  return found + strlen(marker);
}

static void print_page(const void *data, FILE *stream) {
  const char *html = copy_until(page_html, "/* style */", stream);
  fputs(page_css, stream);
  html = copy_until(html, "/* data */", stream);
  json_dump_callback(data, write_escaped, stream, JSON_COMPACT | JSON_REAL_PRECISION(15));
  html = copy_until(html, "/* scripts */", stream);
  for (const char *const *script = scripts; *script; script++)
    fputs(*script, stream);
  fputs(html, stream);
}

void require_page_path(const char *path) {
  const char *extension = strrchr(path, '.');
  if (extension && (strcasecmp(extension, ".csv") == 0 || strcasecmp(extension, ".json") == 0))
    usage_error("-o writes an HTML page, not '%s'; see --format and --log-format for data", path);
}

bool write_page(const char *path, const json_t *data, bool has_run_failed) {
  if (has_run_failed && keep_earlier(path, "the run failed")) return true;
  char *page = printed(print_page, data);
  bool is_written = write_output(path, page);
  free(page);
  return is_written;
}
