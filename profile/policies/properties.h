// The one table of what a policy sees of a call. A policy in SL reads these by name.
#pragma once

#include "profile/plan.h"

typedef enum PropertyType {
  PROPERTY_TEXT,
  PROPERTY_WORDS, // A text of words with a space between them, which SL gets as an array.
  PROPERTY_INTEGER,
  PROPERTY_FLOAT,
} PropertyType;

typedef struct PropertyValue {
  const char *text; // NULL if it is a number.
  double number;
} PropertyValue;

typedef struct CallProperty {
  const char *name;
  PropertyType type;
  bool needs_trial; // It is then worked out only for a policy that reads it.
  // For a call that has a target, while its plan is being made.
  PropertyValue (*get)(Plan *plan, Call *call);
} CallProperty;

extern const CallProperty call_properties[];
extern const int call_property_count;

// The present value of each, in the table's order.
const PropertyValue *read_call_properties(Plan *plan, Call *call);
