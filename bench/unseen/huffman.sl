// Builds a Huffman code for skewed random bytes, packs them into words, and unpacks them again.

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

function newNode(weight, symbol, left, right) {
  node = new();
  node.weight = weight;
  node.symbol = symbol;
  node.left = left;
  node.right = right;
  return node;
}

function takeLightest(nodes) {
  best = 0;
  for (i = 1; i < length(nodes); i = i + 1) {
    if (nodes[i].weight < nodes[best].weight) { best = i; }
  }
  node = nodes[best];
  nodes[best] = nodes[length(nodes) - 1];
  pop(nodes);
  return node;
}

function buildTree(bytes) {
  counts = newArray(64, 1);
  for (i = 0; i < length(bytes); i = i + 1) { counts[bytes[i]] = counts[bytes[i]] + 1; }
  nodes = [];
  for (i = 0; i < 64; i = i + 1) { push(nodes, newNode(counts[i], i, null, null)); }
  while (length(nodes) > 1) {
    a = takeLightest(nodes);
    b = takeLightest(nodes);
    push(nodes, newNode(a.weight + b.weight, -1, a, b));
  }
  return nodes[0];
}

function assignCodes(node, bits, size, codes) {
  if (node.symbol >= 0) {
    codes[node.symbol] = [bits, size];
    return;
  }
  assignCodes(node.left, bits, size + 1, codes);
  assignCodes(node.right, bits | 1 << size, size + 1, codes);
}

function write(stream, bits, size) {
  stream.pending = stream.pending | bits << stream.size;
  stream.size = stream.size + size;
  if (stream.size >= 32) {
    push(stream.words, stream.pending & 4294967295);
    stream.pending = stream.pending >> 32;
    stream.size = stream.size - 32;
  }
}

function readBit(stream) {
  at = stream.position;
  stream.position = at + 1;
  return stream.words[at >> 5] >> (at & 31) & 1;
}

function readSymbol(stream, node) {
  while (node.symbol < 0) {
    if (readBit(stream) == 0) { node = node.left; } else { node = node.right; }
  }
  return node.symbol;
}

function main() {
  random = newRandom();
  checksum = 0;
  for (block = 0; block < 10; block = block + 1) {
    bytes = [];
    for (i = 0; i < 15000; i = i + 1) { push(bytes, random:below(1 + random:below(64))); }
    tree = buildTree(bytes);
    codes = newArray(64, null);
    assignCodes(tree, 0, 0, codes);
    stream = new();
    stream.words = [];
    stream.pending = stream.size = stream.position = 0;
    for (i = 0; i < length(bytes); i = i + 1) {
      code = codes[bytes[i]];
      write(stream, code[0], code[1]);
    }
    push(stream.words, stream.pending);
    for (i = 0; i < length(bytes); i = i + 1) {
      if (readSymbol(stream, tree) == bytes[i]) { checksum = checksum + 1; }
    }
    checksum = checksum + length(stream.words);
  }
  println("result " + checksum);
}
