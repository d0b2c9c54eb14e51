// Objects, with their shapes, elements and dictionaries, against a plain list of keys.
#include "interp/heap/collector.h"
#include "interp/objects/storage.h"
#include "tests/unit/runtime_support.h"

enum { MAX_KEYS = 400 };

static String *symbol(const char *text) {
  return intern(engine, text, strlen(text));
}

static Value with_names(int capacity, const char *letters) {
  Value object = object_new(capacity, 0);
  for (; *letters; letters++)
    write_property(engine, object, intern(engine, letters, 1), from_int(*letters));
  return object;
}

TEST(objects_built_alike_share_a_shape) {
  ShapeId shape = shape_of(with_names(3, "xy"));
  assert_int_equal(shape_of(with_names(7, "xy")), shape);
  assert_int_not_equal(shape_of(with_names(3, "yx")), shape);
  assert_int_equal(
      shape_after_adding(engine, shape_of(with_names(3, "x")), symbol("y"), from_int(0)), shape);
  assert_int_equal(shape_find(engine, shape, symbol("y")).slot, 1);
  assert_int_equal(shape_find(engine, shape, symbol("z")).slot, -1);
  assert_int_equal(shape_find(engine, SHAPE_ARRAY, symbol("x")).slot, -1);
  assert_string_equal(shape_describe(engine, shape), "{x, y}");
}

TEST(a_full_object_spills_its_last_slot) {
  Value object = with_names(3, "abcde");
  Location moved = shape_find(engine, shape_of(object), symbol("c"));
  assert_int_equal(moved.slot, 2);
  assert_int_equal(moved.spilled, 0);
  assert_int_equal(*object_field(as_object(object), moved), from_int('c'));
  assert_int_equal(shape_after_adding(engine, shape_of(object), symbol("f"), from_int(0)), 0);
}

TEST(computed_keys_after_names_follow_shapes_but_make_none) {
  ShapeId named = shape_of(with_names(3, "xy"));
  Value object = with_names(3, "x");
  write_index(engine, object, string_value("y"), VALUE_NULL);
  assert_int_equal(shape_of(object), named);
  int shapes = engine->shapes->all.count;
  for (int i = 0; i < 100; i++)
    write_index(engine, object, string_value(format_text("key%d", i)), VALUE_NULL);
  assert_string_equal(shape_describe(engine, shape_of(object)), "{x, y, [dictionary]}");
  assert_int_equal(engine->shapes->all.count, shapes + 1);
}

static Value with_keys(int capacity, const char *prefix, int count) {
  Value object = object_new(capacity, 0);
  for (int i = 0; i < count; i++)
    write_index(engine, object, string_value(format_text("%s%d", prefix, i)), from_float(i));
  return object;
}

TEST(a_few_computed_names_make_a_record_and_more_make_a_table) {
  ShapeId shape = shape_of(with_keys(3, "k", 3));
  assert_string_equal(shape_describe(engine, shape), "{k0, k1, k2}");
  assert_int_equal(shape_of(with_keys(3, "k", 3)), shape);
  assert_string_equal(shape_describe(engine, shape_of(with_keys(3, "k ", 1))), "{[dictionary]}");
  Value table = with_keys(3, "k", MAX_RECORD_SIZE + 1);
  assert_string_equal(shape_describe(engine, shape_of(table)), "{[dictionary]}");
  assert_true(shape_find(engine, shape, symbol("k1")).field->is_overwritten);
  const Array *keys = as_array(object_keys(engine, as_object(table)));
  for (int i = 0; i <= MAX_RECORD_SIZE; i++)
    assert_int_equal(read_index(engine, table, keys->elements[i]), from_float(i));
}

TEST(records_make_a_bounded_number_of_shapes) {
  for (int i = 0; i < MAX_RECORD_SHAPES; i++)
    with_keys(3, format_text("k%d_", i), 3);
  assert_in_range(engine->shapes->all.count, MAX_RECORD_SHAPES, MAX_RECORD_SHAPES + 10);
}

TEST(descending_keys_end_in_the_elements_and_sparse_ones_do_not) {
  Value dense = object_new(1, 0), sparse = object_new(1, 0);
  for (int64_t i = 5000; i >= 0; i--) {
    write_index(engine, dense, from_int(i), from_int(i));
    write_index(engine, sparse, from_int((int64_t)1 << (5000 - i) % 60), from_int(i));
  }
  assert_int_equal(object_elements(engine, as_object(dense))->count, 5001);
  assert_in_range(object_elements(engine, as_object(sparse))->array.capacity, 1, 200);
}

TEST(only_canonical_text_is_an_integer_key) {
  static const char *const keys[] = {
      "b", "007", "100000000000000000000", "-0", "4611686018427387904", "-3", "4611686018427387903",
      "",  "10",  "-4611686018427387904",  "9"};
  Value object = object_new(1, 0);
  for (int i = 0; i < (int)(sizeof keys / sizeof *keys); i++)
    write_index(engine, object, string_value(keys[i]), from_int(i));
  assert_string_equal(shown(object_keys(engine, as_object(object))),
                      "[9, 10, 4611686018427387903, 4611686018427387904, 100000000000000000000, "
                      "b, 007, -0, -3, , -4611686018427387904]");
  assert_int_equal(read_index(engine, object, from_int(SMALL_INT_MAX)), from_int(6));
  assert_int_equal(read_index(engine, object, from_int(SMALL_INT_MIN)), from_int(9));
  Value big = binary_operation(engine, NODE_ADD, from_int(SMALL_INT_MAX), from_int(1));
  assert_int_equal(read_index(engine, object, big), from_int(4));
  assert_int_equal(object_has(engine, as_object(object), from_int(7)), VALUE_FALSE);
  assert_int_equal(object_has(engine, as_object(object), from_int(0)), VALUE_FALSE);
}

// Keys are numbered: the first half are ascending integers, and the rest are names.
typedef struct Model {
  Value object;
  Value values[MAX_KEYS]; // 0 if absent.
  int order[MAX_KEYS], count;
} Model;

static bool is_name(int key) {
  return key >= MAX_KEYS / 2;
}

static const char *key_text(int key) {
  if (is_name(key)) return format_text(key % 2 ? "n%d" : "a_rather_long_name_%d", key);
  return format_text("%d", key < MAX_KEYS / 2 - 10 ? key : key * 1000);
}

static Value computed_key(int key) {
  Value text = string_value(key_text(key));
  return is_name(key) || random_below(2) ? text : from_int(strtol(key_text(key), NULL, 10));
}

static void write_key(Model *model, int key, bool prefers_names) {
  Value value = from_int(random_below(1000) + 1);
  if (is_name(key) && (prefers_names || random_below(2)))
    write_property(engine, model->object, symbol(key_text(key)), value);
  else
    write_index(engine, model->object, computed_key(key), value);
  if (!model->values[key]) model->order[model->count++] = key;
  model->values[key] = value;
}

static void check(const Model *model) {
  const Array *keys = as_array(object_keys(engine, as_object(model->object)));
  assert_int_equal(keys->size, from_int(model->count));
  const Value *next = keys->elements;
  for (int key = 0; key < MAX_KEYS; key++) {
    Value value = model->values[key];
    assert_int_equal(object_has(engine, as_object(model->object), computed_key(key)),
                     from_bool(value));
    if (!value) continue;
    assert_int_equal(read_index(engine, model->object, computed_key(key)), value);
    if (is_name(key))
      assert_int_equal(read_property(engine, model->object, symbol(key_text(key))), value);
    else
      assert_string_equal(shown(*next++), key_text(key));
  }
  for (int i = 0; i < model->count; i++)
    if (is_name(model->order[i])) assert_string_equal(shown(*next++), key_text(model->order[i]));
}

TEST(random_writes_match_the_model) {
  for (int round = 0; round < 400; round++) {
    if (round == 380) heap_stress();
    Model model = {.object = object_new((int)random_below(8) | 1, 0)};
    uint32_t names = round % 2 ? 3 : MAX_KEYS / 2, integer_share = random_below(5);
    bool prefers_names = random_below(2);
    for (uint32_t writes = random_below(600); writes; writes--) {
      uint32_t key = random_below(4) < integer_share ? random_below(MAX_KEYS / 2)
                                                     : MAX_KEYS / 2 + random_below(names);
      write_key(&model, (int)key, prefers_names);
    }
    check(&model);
  }
}

TEST(names_past_the_limit_on_shapes_still_work) {
  Value object = VALUE_NULL;
  for (int i = 0; engine->shapes->all.count < MAX_SHAPES; i++) {
    if (i % MAX_NAMED_PROPERTIES == 0) object = object_new(1, 0);
    write_property(engine, object, symbol(format_text("p%d", i)), VALUE_NULL);
  }
  object = with_names(3, "uv");
  assert_string_equal(shape_describe(engine, shape_of(object)), "{[dictionary]}");
  assert_int_equal(read_property(engine, object, symbol("v")), from_int('v'));
}

RUN_TESTS(WITH_ENGINE(objects_built_alike_share_a_shape),
          WITH_ENGINE(a_full_object_spills_its_last_slot),
          WITH_ENGINE(a_few_computed_names_make_a_record_and_more_make_a_table),
          WITH_ENGINE(records_make_a_bounded_number_of_shapes),
          WITH_ENGINE(computed_keys_after_names_follow_shapes_but_make_none),
          WITH_ENGINE(descending_keys_end_in_the_elements_and_sparse_ones_do_not),
          WITH_ENGINE(only_canonical_text_is_an_integer_key),
          WITH_ENGINE(names_past_the_limit_on_shapes_still_work),
          WITH_ENGINE(random_writes_match_the_model))
