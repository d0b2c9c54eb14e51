// Young collections: what they keep, what they free, and what they cost.
#include "interp/heap/internals.h"
#include "interp/values/array.h"
#include "interp/values/closure.h"
#include "tests/unit/runtime_support.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noinline))

enum { MANY = 1000, MEGABYTE = 1 << 20 };
// The stack may have stale words, each of which keeps a cell.
enum { STALE_CELLS = 50 };

static Collection last;
static int young_count, full_count;

static void observe(void *context, const Collection *collection) {
  (void)context;
  last = *collection;
  ++*(collection->is_full ? &full_count : &young_count);
}

APART static Collection collect(void) {
  heap_observe(observe, NULL);
  wipe_stack(DEEP_WIPE);
  collect_nursery();
  return last;
}

APART static Value fresh(int number) {
  return string_value(format_text("value %d", number));
}

// A young cell that a collection has not tenured is free.
static void assert_survived(Value value, int number) {
  assert_false(is_young(value));
  assert_string_equal(shown(value), format_text("value %d", number));
}

// Afterwards the cells are old, and no longer held.
static Array *make_old(Array *cells) {
  for (int i = 0; i < 3; i++)
    collect();
  return cells;
}

APART static Value make_chain(int length) {
  Value chain = VALUE_NULL;
  for (int i = 0; i < length; i++)
    chain = box_new(chain);
  return chain;
}

TEST(what_can_be_reached_survives_and_little_else) {
  collect();
  Value chain = make_chain(MANY);
  for (int i = 0; i < 10 * MANY; i++)
    box_new(VALUE_NULL);
  assert_in_range(collect().survived, MANY * sizeof(Box),
                  MANY * sizeof(Box) + STALE_CELLS * MAX_SMALL_CELL);
  int length = 0;
  for (; chain != VALUE_NULL; chain = as_box(chain)->value, length++)
    assert_false(is_young(chain));
  assert_int_equal(length, MANY);
}

TEST(garbage_makes_way_without_a_full_collection) {
  collect();
  young_count = full_count = 0;
  for (size_t i = 0; i < 200 * (size_t)MEGABYTE / MAX_SMALL_CELL; i++) {
    Value *cell = allocate_young(HOLDS_VALUES, MAX_SMALL_CELL);
    assert_int_equal(cell[0] | cell[31], 0);
    cell[0] = cell[31] = VALUE_TRUE;
  }
  assert_in_range(young_count, 10, 1000);
  assert_in_range(full_count, 0, 3);
}

APART static void fill_late(Value *volatile *cell) {
  (*cell)[1] = fresh(1);
}

TEST(a_held_cell_needs_no_barrier) {
  Value *volatile cell = allocate_young(HOLDS_VALUES, 2 * sizeof(Value));
  for (int i = 0; i < 3; i++)
    collect();
  assert_false(is_young((uintptr_t)cell));
  fill_late(&cell);
  collect();
  assert_survived(cell[1], 1);
}

// A kind of old cell, and how to put a value into it and get it back.
typedef struct Holder {
  Value (*make)(int size);
  void (*put)(Value holder, int size, Value value);
  Value (*get)(Value holder, int size);
} Holder;

static Value make_array(int size) {
  return from_cell(array_new((size_t)size));
}

static void set_last(Value array, int size, Value value) {
  array_set(as_array(array), size - 1, value);
}

static void push_and_grow(Value array, int size, Value value) {
  array_push(engine, array, value);
  array_reserve(as_array(array), 8 * (size_t)size);
}

static Value get_last(Value array, int size) {
  (void)size;
  return array_get(as_array(array), as_int(array_length(as_array(array))) - 1);
}

static String *name_for(int number) {
  const char *name = format_text("name%d", number);
  return intern(engine, name, strlen(name));
}

// Its names fill the slots, then spill, and then go to a dictionary.
static Value make_object(int size) {
  Value object = object_new(3, 0);
  for (int i = 1; i <= size; i++)
    write_property(engine, object, name_for(i), VALUE_NULL);
  return object;
}

static void set_name(Value object, int size, Value value) {
  write_property(engine, object, name_for(size), value);
}

static Value get_name(Value object, int size) {
  return read_property(engine, object, name_for(size));
}

static void add_name(Value object, int size, Value value) {
  set_name(object, size + 1, value);
}

static Value get_added_name(Value object, int size) {
  return get_name(object, size + 1);
}

static void add_key(Value object, int size, Value value) {
  (void)size;
  write_index(engine, object, value, VALUE_NULL);
}

static Value get_last_key(Value object, int size) {
  return get_last(object_keys(engine, as_object(object)), size);
}

static Value make_box(int size) {
  return box_new(from_int(size));
}

static void put_in_box(Value box, int size, Value value) {
  (void)size;
  set_box(box, value);
}

static Value get_from_box(Value box, int size) {
  (void)size;
  return as_box(box)->value;
}

enum { HOLDERS = 20 };

APART static Array *make_holders(const Holder *kind, int size) {
  Array *holders = array_new(HOLDERS);
  for (int i = 0; i < HOLDERS; i++)
    array_set(holders, i, kind->make(size));
  return holders;
}

APART static void fill_holders(const Holder *kind, int size, const Array *holders, int first) {
  for (int i = 0; i < HOLDERS; i++)
    kind->put(holders->elements[i], size, fresh(first + i));
}

// The second round shows that a collection has armed the barrier again.
static void check_barrier(Holder kind, int size) {
  Array *holders = make_old(make_holders(&kind, size));
  for (int first = 0; first < 2 * HOLDERS; first += HOLDERS) {
    fill_holders(&kind, size, holders, first);
    collect();
    for (int i = 0; i < HOLDERS; i++)
      assert_survived(kind.get(holders->elements[i], size), first + i);
  }
}

TEST(arrays_of_every_size_report_their_stores) {
  static const int sizes[] = {1, 2, MAX_INLINE_ELEMENTS, 29, 64, 65, 255, 256, 257, 5000};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    check_barrier((Holder){make_array, set_last, get_last}, sizes[i]);
    check_barrier((Holder){make_array, push_and_grow, get_last}, sizes[i]);
  }
}

TEST(objects_of_every_size_report_their_stores) {
  for (int size = 1; size < 200; size += size < 70 ? 1 : 61) {
    check_barrier((Holder){make_object, set_name, get_name}, size);
    check_barrier((Holder){make_object, add_name, get_added_name}, size);
    check_barrier((Holder){make_object, add_key, get_last_key}, size);
  }
}

TEST(boxes_report_their_stores) {
  check_barrier((Holder){make_box, put_in_box, get_from_box}, 0);
}

APART static void fill_engine_data(Value *data) {
  for (int i = 0; i < MANY; i += 2) {
    store_value(&data[i], fresh(i));
    data[i + 1] = keep_value(fresh(i + 1));
  }
}

TEST(the_engines_data_can_keep_young_values) {
  Value *data = NEW_ARRAY(Value, MANY);
  fill_engine_data(data);
  collect();
  for (int i = 0; i < MANY; i++)
    assert_survived(data[i], i);
}

// In a child, since stress lasts. Returns how it ended, as waitpid() has it.
static int store_under_stress(bool has_barrier) {
  pid_t child = fork();
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (!freopen("/dev/null", "w", stderr)) _exit(2);
    Value *volatile data = NEW_ARRAY(Value, MANY);
    for (int i = 0; i < MANY; i++) {
      data[i] = fresh(i);
      if (has_barrier) remember_slot(&data[i]);
    }
    heap_stress();
    allocate(MEGABYTE); // The budget is used up, so this collects everything.
    _exit(data[0] ? 0 : 2);
  }
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  return status;
}

TEST(the_verifier_catches_a_skipped_barrier) {
  collect();
  assert_int_equal(store_under_stress(true), 0);
  int status = store_under_stress(false);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

static int pages_in_table(void) {
  int count = 0;
  for (int bucket = 0; bucket < PAGE_TABLE_SIZE; bucket++)
    for (const Page *page = page_table[bucket]; page; page = page->next_in_table)
      count++;
  return count;
}

static size_t cost_of_a_few_stores(Array *old) {
  make_old(old);
  for (int i = 0; i < 10; i++)
    array_set(old, i * MANY, box_new(old->elements[i * MANY]));
  return collect().scanned;
}

TEST(a_young_collection_costs_no_more_in_a_large_heap) {
  enum { SIZE = 100 * MANY, CHAIN = 100, HEAP = SIZE * CHAIN * sizeof(Box) };
  Array *old = array_new(SIZE);
  size_t in_small_heap = cost_of_a_few_stores(old);
  int most_pages = 0;
  for (int i = 0; i < SIZE; i++) {
    array_set(old, i, make_chain(CHAIN));
    if (i % MANY == 0) most_pages = MAX(most_pages, pages_in_table());
  }
  assert_in_range(cost_of_a_few_stores(old), 1, in_small_heap + STALE_CELLS * MAX_SMALL_CELL);
  // Each look at a word searches that table.
  assert_in_range(most_pages, 1, HEAP / PAGE_SIZE / 6);
}

APART static int collections_under_deep_stack(Value *slots, int depth) {
  volatile char frame[4096] = {0};
  if (depth) return collections_under_deep_stack(slots, depth - 1) + frame[0];
  collect();
  young_count = 0;
  for (int i = 0; i < 200 * MANY; i++)
    store_value(&slots[i % MANY], box_new(VALUE_NULL));
  return young_count;
}

TEST(a_deep_stack_is_not_scanned_for_every_few_stores) {
  assert_in_range(collections_under_deep_stack(NEW_ARRAY(Value, MANY), 4000), 0, 2);
}

static int announcements;

// As when the client allocates, and the heap is full.
static void collect_when_told(void) {
  if (++announcements < MANY) collect_nursery();
}

TEST(a_collection_that_the_client_causes_is_not_announced_to_it) {
  const HeapClient *client = heap_serve(&(HeapClient){.will_collect = collect_when_told});
  collect();
  heap_serve(client);
  assert_int_equal(announcements, 1);
}

TEST(a_deallocated_cell_comes_back_cleared) {
  enum { SIZE = 72 };
  void *cell = memset(allocate(SIZE), 1, SIZE);
  deallocate(cell, SIZE);
  assert_ptr_equal(allocate(SIZE), cell);
  assert_memory_equal(cell, (char[SIZE]){0}, SIZE);
}

RUN_TESTS(WITH_ENGINE(a_collection_that_the_client_causes_is_not_announced_to_it),
          WITH_ENGINE(a_deallocated_cell_comes_back_cleared),
          WITH_ENGINE(what_can_be_reached_survives_and_little_else),
          WITH_ENGINE(garbage_makes_way_without_a_full_collection),
          WITH_ENGINE(a_held_cell_needs_no_barrier),
          WITH_ENGINE(the_verifier_catches_a_skipped_barrier),
          WITH_ENGINE(arrays_of_every_size_report_their_stores),
          WITH_ENGINE(objects_of_every_size_report_their_stores),
          WITH_ENGINE(boxes_report_their_stores),
          WITH_ENGINE(the_engines_data_can_keep_young_values),
          WITH_ENGINE(a_deep_stack_is_not_scanned_for_every_few_stores),
          WITH_ENGINE(a_young_collection_costs_no_more_in_a_large_heap))
