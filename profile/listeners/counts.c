#include "profile/listeners/counts.h"

Row *row_named(Row **table, const char *name) {
  Row *row;
  HASH_FIND_STR(*table, name, row);
  if (row) return row;
  row = NEW(Row);
  row->name = name;
  HASH_ADD_KEYPTR(hh, *table, name, strlen(name), row);
  return row;
}

static int compare_rows(const Row *left, const Row *right) {
  if (left->count != right->count) return left->count > right->count ? -1 : 1;
  return strcmp(left->name, right->name);
}

void sort_rows(Row **table) {
  HASH_SORT(*table, compare_rows);
}

void add_call_counts(Row **table, const Profile *profile) {
  FOR_EACH (target, profile->instruments.called) {
    const CallTally *tally = &(*target)->tally;
    Row *row = row_named(table, target_name(*target));
    row->count += tally->direct + tally->inlined + tally->indirect;
    row->calls.interpreted += tally->interpreted;
    row->calls.in_gcc_code += tally->in_gcc_code;
    row->calls.direct += tally->direct;
    row->calls.inlined += tally->inlined;
    row->calls.indirect += tally->indirect;
  }
}
