#include "cli/output/data.h"

#include "profile/policies/priority_queue.h"

enum { JSON_DIGITS = 12 };

const char *text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

double number_at(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

int int_at(const json_t *object, const char *key) {
  return (int)number_at(object, key);
}

bool is_true_at(const json_t *object, const char *key) {
  return json_is_true(json_object_get(object, key));
}

json_t *object_at(json_t *object, const char *key) {
  if (!json_object_get(object, key)) json_object_set_new(object, key, json_object());
  return json_object_get(object, key);
}

json_t *array_at(json_t *object, const char *key) {
  if (!json_object_get(object, key)) json_object_set_new(object, key, json_array());
  return json_object_get(object, key);
}

void add_to(json_t *object, const char *key, json_int_t amount) {
  json_object_set_new(object, key,
                      json_integer(json_integer_value(json_object_get(object, key)) + amount));
}

json_t *largest_first(json_t *objects, const char *key) {
  PriorityQueue queue = {0};
  FOR_EACH_JSON (object, objects)
    priority_queue_add(&queue, object, number_at(object, key));
  json_t *sorted = json_array();
  for (json_t *object; (object = priority_queue_take(&queue));)
    json_array_append(sorted, object);
  return sorted;
}

void print_json(const json_t *json) {
  json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
  putchar('\n');
}

static void print_csv_text(FILE *stream, const char *text) {
  bool is_quoted = strpbrk(text, ",\"\r\n");
  if (is_quoted) fputc('"', stream);
  if (*text && strchr("=+-@\t\r", *text)) fputc('\'', stream); // Or a spreadsheet would run it.
  for (; *text; text++) {
    if (*text == '"') fputc('"', stream);
    fputc(*text, stream);
  }
  if (is_quoted) fputc('"', stream);
}

static void print_csv_line(FILE *stream, json_t *columns, const json_t *object) {
  const char *separator = "";
  FOR_EACH_MEMBER (key, column, columns) {
    if (json_is_array(column) || json_is_object(column)) continue;
    fputs(separator, stream);
    separator = ",";
    const json_t *value = json_object_get(object, key);
    if (!object || json_is_string(value))
      print_csv_text(stream, object ? json_string_value(value) : key);
    else if (value && !json_is_null(value))
      json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(JSON_DIGITS));
  }
  fputc('\n', stream);
}

void print_csv(FILE *stream, json_t *columns, const json_t *objects) {
  if (columns) print_csv_line(stream, columns, NULL);
  FOR_EACH_JSON (object, objects)
    print_csv_line(stream, columns, object);
}
