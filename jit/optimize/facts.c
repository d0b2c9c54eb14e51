// What holds on the present path, kept so that it can be looked up without a search.
//
// A path's facts are a list, newest first, and paths that have split share the older part. The
// facts of the present path are also entered in tables: a type in its instruction's Info, and a
// computed instruction in a hash table. Each remembers the entry that it hides. To change paths,
// the builder takes facts out back to where the two split, and enters those of the other path. So
// the cost is that of the difference, however long the function is.
#include "jit/optimize/builder.h"

static const Fact **entry_of(const Builder *b, const Fact *fact) {
  return fact->bucket == ABOUT_TYPE ? &info_of(b, fact->ref)->fact
                                    : &b->caches.computed[fact->bucket];
}

static int depth_of(const Fact *fact) {
  return fact ? fact->depth : 0;
}

void add_fact(Builder *b, Ref ref, int bucket, Type type) {
  Fact *fact = ARENA_TAKE(b->arena, Fact, 1), *older = b->state.facts;
  *fact = (Fact){older, NULL, NULL, depth_of(older) + 1, ref, bucket, type};
  fact->hidden = *entry_of(b, fact);
  *entry_of(b, fact) = b->state.facts = fact;
}

Fact *shared_facts(Fact *left, Fact *right) {
  while (left && right && left != right) {
    if (left->depth >= right->depth)
      left = left->older;
    else
      right = right->older;
  }
  return left == right ? left : NULL;
}

void adopt_facts(Builder *b, Fact *facts) {
  const Fact *shared = shared_facts(b->state.facts, facts);
  for (const Fact *fact = b->state.facts; fact != shared; fact = fact->older)
    *entry_of(b, fact) = fact->hidden;
  Fact *oldest = NULL;
  for (Fact *fact = facts; fact != shared; oldest = fact, fact = fact->older)
    fact->newer = oldest;
  for (const Fact *fact = oldest; fact; fact = fact->newer)
    *entry_of(b, fact) = fact;
  b->state.facts = facts;
}
