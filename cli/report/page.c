// Every page is the same HTML, CSS and JavaScript from web/, around different JSON. The script
// draws the page from it, so nothing of the user's is ever written as HTML.
#include "cli/report/page.h"

#include "cli/output/files.h"
#include "interp/embed.h"

#include <stdlib.h>

EMBED(page_html, "cli/report/web/page.html");
EMBED(page_css, "cli/report/web/page.css");

// In this order, they make up one script.
// clang-format off
#define SCRIPTS(X)                                                                        \
  X(widgets) X(charts) X(run) X(selection) X(summary) X(source) X(tree) X(code) X(details) \
  X(timeline) X(warmup) X(workbench) X(report) X(sweep) X(experiment) X(main)
// clang-format on
#define EMBED_SCRIPT(name) EMBED(name##_js, "cli/report/web/" #name ".js");
#define SCRIPT_TEXT(name) name##_js,
SCRIPTS(EMBED_SCRIPT)
static const char *const scripts[] = {SCRIPTS(SCRIPT_TEXT) NULL};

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

// As it could be typed again.
static const char *setting_text(const Setting *setting) {
  const Option *option = setting->option;
  if (option->value) return format_text("%s=%s", setting->spelling, setting->text);
  if (strncmp(setting->spelling, "--", 2) == 0) return setting->spelling;
  bool is_opposite = *option->truffle == '!';
  return format_text("-G:%c%s", parse_flag(setting) != is_opposite ? '+' : '-',
                     option->truffle + is_opposite);
}

// Any option does, unless its row says that it only chooses what is shown, or where.
static bool shapes_run(const Option *option) {
  return !option->is_output && option->group != GROUP_TRACES && option->group != GROUP_TABLES &&
         option->group != GROUP_OUTPUT && option->field != offsetof(Options, format);
}

static json_t *describe_words(Words words) {
  json_t *list = json_array();
  FOR_EACH (word, words)
    json_array_append_new(list, json_text(*word));
  return list;
}

static json_t *describe_command_line(const Options *options) {
  json_t *given = json_array();
  for (int i = 0; i < options->setting_count; i++)
    if (shapes_run(options->settings[i].option))
      json_array_append_new(given, json_text(setting_text(&options->settings[i])));
  return json_pack("{so so so}", "options", given, "files", describe_words(options->operands),
                   "words", describe_words(options->words));
}

bool write_page(const Options *options, const json_t *data, bool has_run_failed) {
  const char *path = options->output_path;
  if (has_run_failed && keep_earlier(path, "the run failed")) return true;
  char *page = printed(print_page,
                       json_pack("{sO so}", "data", data, "given", describe_command_line(options)));
  bool is_written = write_output(path, page);
  free(page);
  return is_written;
}
