#include "cli/tuning/goal.h"

#include "cli/output/data.h"

#define AS_KEY(constant, name, key) key,
const char *const aim_keys[AIM_COUNT] = {AIMS(AS_KEY)};

static const char *aim_name(Aim aim) {
  return words_split(CHOICES_OF(AIMS), "|").items[aim];
}

void read_goal(const Setting *setting) {
  uint64_t weights[AIM_COUNT] = {0};
  Words parts = words_split(setting->text, ",");
  FOR_EACH (part, parts) {
    uint64_t *weight = &weights[parse_choice(setting, strsep(part, "="), CHOICES_OF(AIMS))];
    if (!parse_thousandths(*part ? *part : "1", weight))
      usage_error("%s takes weights such as time=3,size=0.5, not '%s'", setting->spelling, *part);
  }
  double total = 0;
  for (Aim aim = 0; aim < AIM_COUNT; aim++)
    total += (double)weights[aim];
  if (total == 0) usage_error("%s needs a weight above 0", setting->spelling);
  for (Aim aim = 0; aim < AIM_COUNT; aim++)
    ((Goal *)setting->field)->weights[aim] = (double)weights[aim] / total;
}

Goal goal_of(const Options *options) {
  Goal goal = options->goal;
  if (goal.weights[AIM_STEADY] > 0 && options->repeat < 2)
    usage_error("--goal=steady needs several calls of main, as with --repeat=10");
  for (Aim aim = 0; aim < AIM_COUNT; aim++)
    if (goal.weights[aim] > 0) return goal;
  goal.weights[options->repeat > 1 ? AIM_STEADY : AIM_TIME] = 1;
  return goal;
}

bool is_measured(Aim aim, const Options *options) {
  return aim == AIM_TIME || aim == AIM_SIZE || options->repeat > 1;
}

json_t *goal_json(Goal goal) {
  json_t *json = json_object();
  for (Aim aim = 0; aim < AIM_COUNT; aim++)
    if (goal.weights[aim] > 0 || aim == AIM_TIME || aim == AIM_SIZE)
      json_object_set_new(json, aim_name(aim), json_real(goal.weights[aim]));
  return json;
}

const char *goal_text(Goal goal) {
  const char *text = "";
  for (Aim aim = 0; aim < AIM_COUNT; aim++) {
    if (goal.weights[aim] == 1) return aim_name(aim);
    if (goal.weights[aim] > 0)
      text = format_text("%s,%s=%.3g", text, aim_name(aim), goal.weights[aim]);
  }
  return text + 1;
}

Ratio score_of(Goal goal, const Series *series, const Series *base) {
  Ratio change = {0}; // Summed apart from the 1, so that no change is exactly none.
  for (Aim aim = 0; aim < AIM_COUNT; aim++) {
    double weight = goal.weights[aim];
    if (weight == 0) continue;
    Ratio ratio =
        ratio_between(series_estimate(series, aim_keys[aim]), series_estimate(base, aim_keys[aim]));
    change.value += weight * (ratio.value - 1);
    change.low += weight * (ratio.low - 1);
    change.high += weight * (ratio.high - 1);
  }
  return (Ratio){1 + change.value, 1 + change.low, 1 + change.high};
}

void set_gain(json_t *object, Ratio score) {
  set_interval(object, "gain", 1 - score.value, 1 - score.high, 1 - score.low);
}

const char *gain_text(const json_t *object) {
  double low = 100 * number_at(object, "gain_low"), high = 100 * number_at(object, "gain_high");
  return format_text("%.1f%%%s", 100 * number_at(object, "gain"),
                     low < high ? format_text(" (%.1f%% to %.1f%%)", low, high) : "");
}

json_t *medians_json(const Series *series, const char *prefix) {
  json_t *medians = json_object();
  for (Aim aim = 0; aim < AIM_COUNT; aim++) {
    if (!is_measured(aim, series->model.options)) continue;
    json_t *value = json_null();
    if (series->timed.count) {
      double number = series_estimate(series, aim_keys[aim]).value;
      value = aim == AIM_SIZE ? json_integer((json_int_t)number) : json_real(number);
    }
    json_object_set_new(medians, format_text("%s%s", prefix, aim_keys[aim]), value);
  }
  return medians;
}
