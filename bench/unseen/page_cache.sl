// A cache that evicts the least recently used page: a table with string keys, and a linked list.

// A linear congruential generator.
Random = new();
Random.below = function (self, limit) {
  self.seed = self.seed * 48271 % 2147483647;
  return self.seed % limit;
};

function newRandom() {
  random = new(Random);
  random.seed = 1;
  return random;
}

Cache = new();
Cache.unlink = function (self, entry) {
  entry.before.after = entry.after;
  entry.after.before = entry.before;
};
Cache.putFirst = function (self, entry) {
  entry.after = self.ring.after;
  entry.before = self.ring;
  self.ring.after.before = entry;
  self.ring.after = entry;
};
Cache.evict = function (self) {
  oldest = self.ring.before;
  self:unlink(oldest);
  self.table[oldest.key] = null;
  self.count = self.count - 1;
};
Cache.fetch = function (self, key, load) {
  entry = null;
  if (has(self.table, key)) { entry = self.table[key]; }
  if (isNull(entry)) {
    if (self.count == self.capacity) { self:evict(); }
    entry = self.table[key] = newEntry(key, load(key));
    self.count = self.count + 1;
    self.misses = self.misses + 1;
  } else {
    self:unlink(entry);
  }
  self:putFirst(entry);
  return entry.value;
};

function newEntry(key, value) {
  entry = new();
  entry.key = key;
  entry.value = value;
  entry.before = entry.after = entry;
  return entry;
}

function main() {
  random = newRandom();
  cache = new(Cache);
  cache.table = new();
  cache.ring = newEntry("", "");
  cache.capacity = 500;
  cache.count = cache.misses = 0;
  folders = ["/news/", "/shop/", "/help/"];
  render = function (path) { return "<h1>" + path + "</h1>"; };
  sent = 0;
  for (request = 0; request < 70000; request = request + 1) {
    path = folders[random:below(3)] + random:below(1 + random:below(600));
    sent = sent + length(cache:fetch(path, render));
  }
  println("result " + (sent + cache.misses));
}
