// Adding to a dictionary; see dictionary.h.
#include "interp/values/objects/dictionary.h"

#include "interp/interrupt.h"

// A table that fits the processor's cache is kept emptier: there, a collision is what costs most.
enum { FIRST_BUCKET_COUNT = 16, CACHED_BUCKET_COUNT = 1 << 14 };

static uint32_t buckets_per_entry(const Dictionary *dictionary) {
  return dictionary->mask < CACHED_BUCKET_COUNT ? 4 : 2;
}

static void place(Dictionary *dictionary, Bucket bucket) {
  uint32_t at = bucket.hash;
  while (dictionary->buckets[at & dictionary->mask].number)
    at++;
  dictionary->buckets[at & dictionary->mask] = bucket;
}

static Dictionary resized(const Dictionary *old, size_t count) {
  ABANDONABLE_IF(count > CACHED_BUCKET_COUNT);
  Dictionary grown = *old;
  grown.buckets = memset(allocate_plain(count * sizeof(Bucket)), 0, count * sizeof(Bucket));
  grown.mask = (uint32_t)(count - 1);
  for (size_t i = 0; old->buckets && i <= old->mask; i++)
    if (old->buckets[i].number) place(&grown, old->buckets[i]);
  return grown;
}

Dictionary *dictionary_new(void) {
  Dictionary *dictionary = NEW(Dictionary);
  *dictionary = resized(dictionary, FIRST_BUCKET_COUNT);
  return dictionary;
}

Value *dictionary_add(Dictionary *dictionary, Value key, Value value) {
  uint32_t hash = key_hash(key), count = (uint32_t)dictionary->entries.count;
  if (count > dictionary->mask / buckets_per_entry(dictionary))
    *dictionary = resized(dictionary, ((size_t)dictionary->mask + 1) * 2);
  LIST_ADD(dictionary->entries, (DictionaryEntry){key, value});
  place(dictionary, (Bucket){hash, count + 1});
  return &dictionary->entries.items[count].value;
}
