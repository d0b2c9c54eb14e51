// Makes counts easy to read, and the user's text fit for a column or for JSON.
#pragma once

#include <jansson.h>

// An enum that the user chooses from has one list of rows X(CONSTANT, "name", ...). From that,
// these make its constants, and its names as "a|b|c".
#define AS_CONSTANT(constant, ...) constant,
#define AS_CHOICE(constant, name, ...) "|" name
#define CHOICES_OF(ROWS) (&(ROWS(AS_CHOICE))[1])

// Such as "1,234,567".
const char *with_commas(double count);
// Such as "1 run" or "2 runs".
const char *counted(double count, const char *noun);
// With three digits at least, such as "0.0123", "1.23" or "1234".
const char *time_text(double milliseconds);
const char *repeated(char character, int count);

// The spaces that a text lacks to fill `width` characters.
const char *padding(const char *text, int width);
// The text, cut off with "..." if it would swamp a line.
const char *shorten_text(const char *text);
// The text, in which bytes that are not UTF-8, as in some paths, have become U+FFFD.
const char *valid_utf8(const char *text);
json_t *json_text(const char *text);
// Null for an infinity or a NAN, which JSON lacks.
json_t *json_number_or_null(double number);
