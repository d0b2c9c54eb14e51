// The commands keep their results as JSON values. These read them, and print them for machines.
#pragma once

#include "profile/log/text.h"

#include <stdbool.h>
#include <stdio.h>

// `item` is each element of a JSON array in turn.
#define FOR_EACH_JSON(item, array)                                                     \
  for (size_t item##_index = 0; item##_index < json_array_size(array); item##_index++) \
    for (json_t * (item) = json_array_get(array, item##_index); (item); (item) = NULL)

// `key` and `value` are those of each member of a JSON object in turn.
#define FOR_EACH_MEMBER(key, value, object)                                                       \
  for (const char *(key) = json_object_iter_key(json_object_iter(object)); (key);                 \
       (key) = json_object_iter_key(json_object_iter_next(object, json_object_key_to_iter(key)))) \
    for (json_t * (value) = json_object_iter_value(json_object_key_to_iter(key)); (value);        \
         (value) = NULL)

// An object's members: "" and 0 if they are absent.
const char *text_at(const json_t *object, const char *key);
double number_at(const json_t *object, const char *key);
int int_at(const json_t *object, const char *key);
bool is_true_at(const json_t *object, const char *key);
// A member that is an object, or an array. One that is absent is added, empty.
json_t *object_at(json_t *object, const char *key);
json_t *array_at(json_t *object, const char *key);
// Sets the members of the object that json_pack() makes of the further arguments.
#define set_members(object, ...) json_object_update_new(object, json_pack(__VA_ARGS__))
// Adds to an integer member, which starts at 0.
void add_to(json_t *object, const char *key, json_int_t amount);
// A new array of the objects, by a member. Equals keep their order.
json_t *largest_first(json_t *objects, const char *key);

void print_json(const json_t *json);
// One line for each object in an array, under a line of the keys of `columns`.
void print_csv(FILE *stream, json_t *columns, const json_t *objects);
