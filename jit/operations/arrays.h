// Arrays. An array's form is SAW_ARRAY or SAW_FLOAT_ARRAY, and its size in the other form is 0.
#pragma once

#include "jit/operations/operations.h"

enum { MAX_VIRTUAL_ELEMENTS = 9 };

// elements.c
// These three are cases of an index node.
Ref access_array(Builder *b, Case form, Label *otherwise);
void access_by_key(Builder *b, Kind key, Label *otherwise);
Ref access_dense_element(Builder *b, Ref elements, Label *otherwise);
// The array whose cell has this address.
Ref tag_array(Builder *b, Ref cell);
Case virtual_form(const Virtual *array);
Ref array_size(Builder *b, Ref array, Case form);
void resize_array(Builder *b, Ref array, Ref size, Case form);
Ref load_element(Builder *b, Address address, Case form);
Ref load_is_mixed(Builder *b, Ref array);
Ref array_capacity(Builder *b, Ref array);
// For an array of this size, that has room.
void append_element(Builder *b, Ref array, Ref size, Ref value, Case form);
Address element_address(Builder *b, Ref array, Ref index);

// arrays.c
void translate_new_array(Builder *b);
// push(), pop() or the length.
void translate_array_builtin(Builder *b, Case form, Label *otherwise);
void branch_if_float(Builder *b, Ref value, Label *label);

// small_arrays.c
void translate_array_of_any_size(Builder *b);
void translate_slice(Builder *b);
