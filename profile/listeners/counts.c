#include "profile/listeners/counts.h"

CountRow *row_named(CountRow **table, const char *name) {
  CountRow *row;
  HASH_FIND_STR(*table, name, row);
  if (row) return row;
  row = NEW(CountRow);
  row->name = name;
  HASH_ADD_KEYPTR(hh, *table, name, strlen(name), row);
  return row;
}

static int compare_rows(const CountRow *left, const CountRow *right) {
  if (left->count != right->count) return left->count > right->count ? -1 : 1;
  return strcmp(left->name, right->name);
}

void sort_rows(CountRow **table) {
  HASH_SORT(*table, compare_rows);
}

void add_calls(CountRow *row, const CallTally *tally) {
  row->count += tally->direct + tally->inlined + tally->indirect;
  row->calls.interpreted += tally->interpreted;
  row->calls.in_gcc_code += tally->in_gcc_code;
  row->calls.direct += tally->direct;
  row->calls.inlined += tally->inlined;
  row->calls.indirect += tally->indirect;
}

void add_call_counts(CountRow **table, const Profile *profile) {
  FOR_EACH (target, profile->instruments.called)
    add_calls(row_named(table, target_name(*target)), &(*target)->tally);
}
