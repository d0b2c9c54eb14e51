// What the runtime's tests share: an engine for each test, and seeded random numbers.
#pragma once

#include "interp/engine.h"
#include "interp/values/operations.h"

// cmocka.h needs setjmp.h, stdarg.h and stddef.h, and defines a fail() of its own.
#include <cmocka.h>
#undef fail

#include <stdlib.h>

static Engine *engine;

static int make_engine(void **state) {
  (void)state;
  srand48(1);
  engine = engine_new(DEFAULT_MAX_DEPTH);
  return 0;
}

static int free_engine(void **state) {
  (void)state;
  engine_free(engine);
  return 0;
}

#define TEST(name) static void name(void **state __attribute__((unused)))
#define WITH_ENGINE(name) cmocka_unit_test_setup_teardown(name, make_engine, free_engine)

#define RUN_TESTS(...)                                         \
  static int run_all(void *context __attribute__((unused))) {  \
    const struct CMUnitTest tests[] = {__VA_ARGS__};           \
    return cmocka_run_group_tests(tests, NULL, NULL);          \
  }                                                            \
  int main(void) {                                             \
    return with_guest_stack(DEFAULT_MAX_DEPTH, run_all, NULL); \
  }

static inline uint32_t random_below(uint32_t limit) {
  return (uint32_t)lrand48() % limit;
}

static inline uint64_t random_bits(void) {
  return (uint64_t)mrand48() << 32 | (uint32_t)mrand48();
}

static inline const char *shown(Value value) {
  assert_int_not_equal(value, VALUE_FAILED);
  return string_text(as_string(display(engine, value)));
}
