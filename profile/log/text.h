// Makes counts easy to read, and the user's text fit for a column or for JSON.
#pragma once

#include <jansson.h>

// Such as "1,234,567".
const char *with_commas(double count);
// Such as "1 run" or "2 runs".
const char *counted(double count, const char *noun);

// The spaces that a text lacks to fill `width` characters.
const char *padding(const char *text, int width);
// The text, cut off with "..." if it would swamp a line.
const char *shorten_text(const char *text);
// The text, in which bytes that are not UTF-8, as in some paths, have become U+FFFD.
const char *valid_utf8(const char *text);
json_t *json_text(const char *text);
