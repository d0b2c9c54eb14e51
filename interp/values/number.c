// Numbers to and from text.
#include "interp/values/number.h"

#include "interp/heap/nursery.h"
#include "interp/interrupt.h"
#include "interp/values/operations.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum { FIRST_PLAIN_EXPONENT = -4, LAST_PLAIN_EXPONENT = 15, FLOAT_TEXT_SIZE = 48 };

Value box_float(double number) {
  BoxedFloat *box = allocate_young(HOLDS_BYTES, sizeof(BoxedFloat));
  *box = (BoxedFloat){SHAPE_BOXED_FLOAT, number};
  return from_cell(box);
}

// Writes "d.ddde+xx" with `count` digits, and tells whether that reads back as the number.
static bool write_digits(char *text, double number, int count) {
  snprintf(text, FLOAT_TEXT_SIZE, "%#.*e", count - 1, number);
  if (count == DBL_DECIMAL_DIG || strtod(text, NULL) == number) return true;
  // Floats lie twice as far apart above a power of two as below it. There the nearest decimal may
  // miss while the next one up hits.
  char *last = &text[count];
  if (frexp(number, &(int){0}) != 0.5 || count == 1 || *last == '9') return false;
  ++*last;
  return strtod(text, NULL) == number;
}

// Each of these writes the fewest digits that read back as a finite, non-negative number, perhaps
// with zeros after them, and returns the exponent of the first.

static int digits_by_trial(double number, char *digits) {
  // DBL_DIG digits always survive in a normal float, so any shorter text shows as trailing zeros.
  int count = isnormal(number) ? DBL_DIG : 1;
  while (!write_digits(digits, number, count))
    count++;
  int exponent = (int)strtol(&digits[count + 2], NULL, 10);
  memmove(digits + 1, digits + 2, (size_t)count - 1);
  digits[count] = '\0';
  return exponent;
}

// An optimization of the above, several times as fast. For everyday magnitudes, 128 bits hold the
// float exactly, in fixed point. This multiplies it by 10 until rounding it to an integer is off by
// less than half the distance to the next float.
static int digits_by_scaling(double number, char *digits) {
  int exponent, decimals = 0;
  unsigned __int128 exact = (uint64_t)ldexp(frexp(number, &exponent), DBL_MANT_DIG), distance = 1;
  int shift = DBL_MANT_DIG - exponent;
  unsigned __int128 one = (unsigned __int128)1 << shift, below;
  for (; below = exact & (one - 1), 2 * MIN(below, one - below) >= distance; decimals++) {
    exact *= 10;
    distance *= 10;
  }
  uint64_t rounded = (uint64_t)(exact >> shift);
  rounded += 2 * below + rounded % 2 > one; // A tie goes to the even digit.
  char reversed[FLOAT_TEXT_SIZE];
  int count = 0;
  for (; rounded; rounded /= 10)
    reversed[count++] = (char)('0' + rounded % 10);
  for (int i = 0; i < count; i++)
    digits[i] = reversed[count - 1 - i];
  digits[count] = '\0';
  return count - 1 - decimals;
}

static int shortest_digits(double number, char *digits) {
  bool is_everyday = number >= 0x1p-14 && number < 0x1p53;
  int exponent = (is_everyday ? digits_by_scaling : digits_by_trial)(number, digits);
  for (size_t count = strlen(digits); count > 1 && digits[count - 1] == '0'; count--)
    digits[count - 1] = '\0';
  return exponent;
}

// Writes the digits with a point, and zeros as needed to have a digit on each side. Returns the
// end.
static char *write_plainly(char *text, const char *digits, int count, int exponent) {
  for (int i = MIN(exponent, 0); i < MAX(count, exponent + 2); i++) {
    *text++ = (char)(i >= 0 && i < count ? digits[i] : '0');
    if (i == exponent) *text++ = '.';
  }
  return text;
}

String *float_text(double number) {
  if (isnan(number)) return as_string(string_value("NaN"));
  if (isinf(number)) return as_string(string_value(number < 0 ? "-Infinity" : "Infinity"));
  char digits[FLOAT_TEXT_SIZE], text[2 * FLOAT_TEXT_SIZE] = "-", *end = text + !!signbit(number);
  int exponent = shortest_digits(fabs(number), digits), count = (int)strlen(digits);
  if (exponent < FIRST_PLAIN_EXPONENT || exponent > LAST_PLAIN_EXPONENT)
    end += sprintf(end, "%c%s%se%+03d", digits[0], count > 1 ? "." : "", digits + 1, exponent);
  else
    end = write_plainly(end, digits, count, exponent);
  return string_new(text, (size_t)(end - text));
}

// Each of these moves `*at` past what it names, and tells whether that was there.

static bool skip_digits(const char **at, const char *end) {
  const char *start = *at;
  while (*at < end && isdigit((unsigned char)**at))
    ++*at;
  return *at > start;
}

static bool skip_either(const char **at, const char *end, char first, char second) {
  if (*at == end || (**at != first && **at != second)) return false;
  ++*at;
  return true;
}

// A fast path for a few digits, perhaps with a point among them; VALUE_UNSET for any other text.
// The digits and the power of ten are both exact as floats, so their quotient is rounded correctly.
static inline Value parse_short_number(const char *text, size_t size) {
  if (!size || size > DBL_DIG) return VALUE_UNSET;
  int64_t digits = 0, scale = 0;
  for (size_t i = 0; i < size; i++) {
    if (text[i] >= '0' && text[i] <= '9') {
      digits = digits * 10 + (text[i] - '0');
      scale *= 10;
    } else if (text[i] == '.' && !scale && i > 0 && i + 1 < size) {
      scale = 1;
    } else {
      return VALUE_UNSET;
    }
  }
  return scale ? from_float((double)digits / (double)scale) : from_int(digits);
}

Value parse_number(Engine *engine, const char *text, size_t size) {
  const char *at = text;
  skip_digits(&at, text + size);
  if (at == text + size) return integer_parse(engine, text, size);
  return from_float(strtod(string_text(string_new(text, size)), NULL));
}

static bool is_numeral(const char *at, const char *end) {
  if (!skip_digits(&at, end)) return false;
  if (skip_either(&at, end, '.', '.') && !skip_digits(&at, end)) return false;
  if (skip_either(&at, end, 'e', 'E')) {
    skip_either(&at, end, '+', '-');
    if (!skip_digits(&at, end)) return false;
  }
  return at == end;
}

Value text_to_number(Engine *engine, String *text) {
  const char *at = string_bytes(text), *end = at + text->size;
  bool is_negative = skip_either(&at, end, '+', '-') && at[-1] == '-';
  Value number = parse_short_number(at, (size_t)(end - at));
  if (is_int(number)) return is_negative ? -number : number;
  if (number == VALUE_UNSET) {
    ABANDONABLE;
    if (!is_numeral(at, end)) return VALUE_NULL;
    number = parse_number(engine, at, (size_t)(end - at));
  }
  if (!is_negative || number == VALUE_FAILED) return number;
  return unary_operation(engine, NODE_NEGATE, number);
}
