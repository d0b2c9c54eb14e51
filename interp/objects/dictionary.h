// A hash table that remembers the order of insertion. Keys are small integers or strings.
//
// The entries lie in a list. A separate table of buckets, at most half full, holds each key's hash
// and place in the list, so that a search reads no key but the one that it finds.
#pragma once

#include "interp/strings/layout.h"

typedef struct DictionaryEntry {
  Value key, value;
} DictionaryEntry;

typedef struct Bucket {
  uint32_t hash;
  uint32_t number; // The entry's index plus 1, or 0 in an empty bucket.
} Bucket;

typedef struct Dictionary {
  LIST(DictionaryEntry) entries;
  Bucket *buckets;
  uint32_t mask;
  uint32_t last_read_index; // See shortcuts.h.
} Dictionary;

// It starts in the nursery. So one that the engine's own data points at needs keep_cell(), and
// overwriting a value in any needs store_value().
Dictionary *dictionary_new(void);
// For a key that is absent. Returns where the value is, until the next addition.
Value *dictionary_add(Dictionary *dictionary, Value key, Value value);

static inline uint32_t key_hash(Value key) {
  return is_int(key) ? mix_bits(key, 0) : string_hash(as_string(key));
}

// Where the key's value is, or NULL.
ALWAYS_INLINE Value *dictionary_find(const Dictionary *dictionary, Value key) {
  uint32_t hash = key_hash(key);
  for (uint32_t at = hash;; at++) {
    Bucket bucket = dictionary->buckets[at & dictionary->mask];
    if (!bucket.number) return NULL;
    if (bucket.hash != hash) continue;
    DictionaryEntry *entry = &dictionary->entries.items[bucket.number - 1];
    if (is_int(key & entry->key) ? key == entry->key
                                 : same_text(as_string(key), as_string(entry->key)))
      return &entry->value;
  }
}
