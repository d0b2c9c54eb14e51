// Adding to a dictionary; see dictionary.h.
#include "interp/objects/dictionary.h"

#include "interp/interrupt.h"

// A table that fits the processor's cache is kept emptier: there, a collision is what costs most.
enum { FIRST_BUCKET_COUNT = 16, CACHED_BUCKET_COUNT = 1 << 14 };
enum { FIRST_ENTRY_COUNT = 4 };

static uint32_t buckets_per_entry(const Dictionary *dictionary) {
  return dictionary->mask < CACHED_BUCKET_COUNT ? 4 : 2;
}

static void place(Dictionary *dictionary, Bucket bucket) {
  uint32_t at = bucket.hash;
  while (dictionary->buckets[at & dictionary->mask].number)
    at++;
  dictionary->buckets[at & dictionary->mask] = bucket;
}

static void resize_buckets(Dictionary *dictionary, size_t count) {
  ABANDONABLE_IF(count > CACHED_BUCKET_COUNT);
  Dictionary grown = {.mask = (uint32_t)(count - 1)};
  size_t size = count * sizeof(Bucket);
  grown.buckets = memset(allocate_store(HOLDS_BYTES, size), 0, size);
  // The used buckets are first packed together without a branch, which would often be mispredicted.
  Bucket *old = dictionary->buckets, *end = old;
  for (size_t i = 0; old && i <= dictionary->mask; i++) {
    Bucket bucket = old[i];
    *end = bucket;
    end += bucket.number != 0;
  }
  for (; old < end; old++)
    place(&grown, *old);
  dictionary->mask = grown.mask;
  dictionary->buckets = grown.buckets;
  remember_slot(&dictionary->buckets);
}

static void grow_entries(Dictionary *dictionary) {
  size_t count = (size_t)dictionary->entries.count,
         capacity = count ? 2 * count : FIRST_ENTRY_COUNT;
  ABANDONABLE_IF(count > CACHED_BUCKET_COUNT);
  grow_store(&dictionary->entries.items, count * sizeof(DictionaryEntry),
             capacity * sizeof(DictionaryEntry));
  dictionary->entries.capacity = (int)capacity;
}

Dictionary *dictionary_new(void) {
  Dictionary *dictionary = allocate_young(HOLDS_VALUES, sizeof(Dictionary));
  resize_buckets(dictionary, FIRST_BUCKET_COUNT);
  return dictionary;
}

Value *dictionary_add(Dictionary *dictionary, Value key, Value value) {
  uint32_t hash = key_hash(key), count = (uint32_t)dictionary->entries.count;
  if (count > dictionary->mask / buckets_per_entry(dictionary))
    resize_buckets(dictionary, ((size_t)dictionary->mask + 1) * 2);
  if (dictionary->entries.count == dictionary->entries.capacity) grow_entries(dictionary);
  DictionaryEntry *entry = &dictionary->entries.items[dictionary->entries.count++];
  store_value(&entry->key, key);
  store_value(&entry->value, value);
  place(dictionary, (Bucket){hash, count + 1});
  return &entry->value;
}
