// Searches text with regular expressions, which are built of closures and match by backtracking.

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

// Each takes what must follow it, and gives a function of the text and a position.
function range(low, high) {
  return function (next) {
    return function (text, at) {
      if (at >= length(text)) { return false; }
      code = charCode(text, at);
      return code >= charCode(low, 0) && code <= charCode(high, 0) && next(text, at + 1);
    };
  };
}

function letter(c) { return range(c, c); }

function sequence(parts) {
  return function (next) {
    for (i = length(parts) - 1; i >= 0; i = i - 1) { next = parts[i](next); }
    return next;
  };
}

function either(a, b) {
  return function (next) {
    first = a(next);
    second = b(next);
    return function (text, at) { return first(text, at) || second(text, at); };
  };
}

function many(part) {
  return function (next) {
    again = null;
    loop = function (text, at) { return again(text, at) || next(text, at); };
    again = part(loop);
    return loop;
  };
}

function countMatches(pattern, text) {
  matches = pattern(function (text, at) { return true; });
  count = 0;
  for (at = 0; at < length(text); at = at + 1) {
    if (matches(text, at)) { count = count + 1; }
  }
  return count;
}

function main() {
  random = newRandom();
  patterns = [
    sequence([letter("a"), many(range("b", "e")), letter("f")]),
    sequence([many(either(letter("a"), letter("b"))), letter("c"), letter("d")]),
    sequence([range("a", "c"), either(sequence([letter("d"), letter("e")]), letter("g"))]),
    sequence([letter("h"), many(range("a", "g")), letter("h")])];
  checksum = 0;
  for (line = 0; line < 700; line = line + 1) {
    text = "";
    for (i = 0; i < 80; i = i + 1) { text = text + fromCharCode(97 + random:below(8)); }
    for (i = 0; i < length(patterns); i = i + 1) {
      checksum = (checksum * 31 + countMatches(patterns[i], text)) % 1000003;
    }
  }
  println("result " + checksum);
}
