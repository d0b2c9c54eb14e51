// Readers for the kinds of value that options take. Each refuses what it cannot use, and says what
// it expected.
#include "cli/options/options.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

int parse_choice(const Setting *setting, const char *text, const char *choices) {
  Words names = words_split(choices, "|");
  int index = words_find(names, text);
  if (index < 0)
    usage_error("%s takes %s, not '%s'%s", setting->spelling, choices, text,
                did_you_mean(names, "", text));
  return index;
}

bool parse_flag(const Setting *setting) {
  return parse_choice(setting, setting->text, "false|true");
}

// A whole number with one of the given suffixes, each worth 1024 times the one before.
static bool parse_scaled(const char *text, const char *suffixes, uint64_t *number) {
  char *end;
  errno = 0;
  *number = strtoull(text, &end, 10);
  if (!isdigit((unsigned char)*text) || errno) return false;
  if (!*end) return true;
  const char *suffix = strchr(suffixes, toupper((unsigned char)*end));
  return suffix && !end[1] &&
         !__builtin_mul_overflow(*number, (uint64_t)1024 << 10 * (suffix - suffixes), number);
}

uint64_t parse_count(const Setting *setting, const char *text, uint64_t min, uint64_t max) {
  uint64_t count;
  if (!parse_scaled(text, "", &count) || count < min || count > max)
    usage_error("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                setting->spelling, min, max, text);
  return count;
}

void read_flag(const Setting *setting) {
  *(bool *)setting->field = parse_flag(setting);
}

void read_text(const Setting *setting) {
  *(const char **)setting->field = setting->text;
}

void read_texts(const Setting *setting) {
  words_add(setting->field, setting->text);
}

void read_list(const Setting *setting) {
  Words parts = words_split(setting->text, ",");
  FOR_EACH (part, parts)
    words_add(setting->field, *part);
}

void read_count(const Setting *setting) {
  *(uint64_t *)setting->field =
      parse_count(setting, setting->text, setting->option->min, setting->option->max);
}

void read_size(const Setting *setting) {
  const Option *option = setting->option;
  uint64_t *size = setting->field;
  if (!parse_scaled(setting->text, "KMG", size) || *size < option->min || *size > option->max)
    usage_error("%s takes a size from %" PRIu64 "M to %" PRIu64 "G, such as 512M, not '%s'",
                setting->spelling, option->min >> 20, option->max >> 30, setting->text);
}

void read_thousandths(const Setting *setting) {
  const Option *option = setting->option;
  uint64_t *number = setting->field;
  if (!parse_thousandths(setting->text, number) || *number < option->min || *number > option->max)
    usage_error("%s takes a number from %.10g to %.10g with at most three decimals, not '%s'",
                setting->spelling, (double)option->min / 1000, (double)option->max / 1000,
                setting->text);
}

void read_choice(const Setting *setting) {
  *(unsigned *)setting->field = parse_choice(setting, setting->text, setting->option->value);
}

void read_choices(const Setting *setting) {
  Words parts = words_split(setting->text, ",");
  FOR_EACH (part, parts)
    ((bool *)setting->field)[parse_choice(setting, *part, setting->option->value)] = true;
}
