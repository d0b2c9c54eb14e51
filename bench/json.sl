// Parses JSON by recursive descent, and walks what it built. The time goes to reading characters,
// cutting substrings, and making objects and arrays. An SL string cannot hold a double quote, so
// this dialect has single ones, and no escapes.

// A linear congruential generator.
function newRandom(seed) {
  random = new();
  random.seed = seed;
  return random;
}

function randomBelow(random, limit) {
  random.seed = (random.seed * 1599 + 1598) % 1048573;
  return random.seed % limit;
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function writeOrder(random, id) {
  cities = ["Lisbon", "Nairobi", "Osaka", "Quito", "Tallinn"];
  flags = ["true", "false", "null"];
  text = "{'id': " + id + ", 'city': '" + cities[randomBelow(random, 5)] + "'";
  text = text + ", 'paid': " + flags[randomBelow(random, 3)] + ", 'lines': [";
  for (left = randomBelow(random, 4); left >= 0; left = left - 1) {
    text = text + "{'item': 'part number " + randomBelow(random, 100000) + "'";
    text = text + ", 'price': " + randomBelow(random, 500) + ".25";
    text = text + ", 'change': -" + (1 + randomBelow(random, 9)) + ", 'notes': []}";
    if (left > 0) {
      text = text + ", ";
    }
  }
  return text + "]}";
}

function writeDocument(random) {
  text = "[" + writeOrder(random, 0);
  for (id = 1; id < 100; id = id + 1) {
    text = text + ",  " + writeOrder(random, id);
  }
  return text + "]";
}

// Moves to the next character, whose code is -1 at the end of the text.
function advance(parser) {
  parser.position = parser.position + 1;
  if (parser.position < length(parser.text)) {
    parser.code = charCode(parser.text, parser.position);
  } else {
    parser.code = -1;
  }
}

function fail(parser) {
  println("bad JSON at " + parser.position);
  exit(1);
}

function skipSpace(parser) {
  while (parser.code == 32 || parser.code == 10 || parser.code == 13 || parser.code == 9) {
    advance(parser);
  }
}

function accept(parser, code) {
  skipSpace(parser);
  if (parser.code != code) {
    return false;
  }
  advance(parser);
  return true;
}

function expect(parser, code) {
  if (!accept(parser, code)) {
    fail(parser);
  }
}

function parseWord(parser, word, value) {
  for (i = 0; i < length(word); i = i + 1) {
    if (parser.code != charCode(word, i)) {
      fail(parser);
    }
    advance(parser);
  }
  return value;
}

function skipDigits(parser) {
  start = parser.position;
  while (parser.code >= 48 && parser.code <= 57) { // 0 to 9
    advance(parser);
  }
  if (parser.position == start) {
    fail(parser);
  }
}

function parseNumber(parser) {
  start = parser.position;
  if (parser.code == 45) { // -
    advance(parser);
  }
  skipDigits(parser);
  if (parser.code == 46) { // .
    advance(parser);
    skipDigits(parser);
  }
  return toNumber(substring(parser.text, start, parser.position));
}

function parseString(parser) {
  expect(parser, 39); // '
  start = parser.position;
  while (parser.code != 39) {
    if (parser.code < 32) {
      fail(parser);
    }
    advance(parser);
  }
  advance(parser);
  return substring(parser.text, start, parser.position - 1);
}

function parseArray(parser) {
  array = [];
  if (accept(parser, 93)) { // ]
    return array;
  }
  push(array, parseValue(parser));
  while (accept(parser, 44)) { // ,
    push(array, parseValue(parser));
  }
  expect(parser, 93);
  return array;
}

function parseMember(parser, object) {
  key = parseString(parser);
  expect(parser, 58); // :
  object[key] = parseValue(parser);
}

function parseObject(parser) {
  object = new();
  if (accept(parser, 125)) { // }
    return object;
  }
  parseMember(parser, object);
  while (accept(parser, 44)) { // ,
    parseMember(parser, object);
  }
  expect(parser, 125);
  return object;
}

function parseValue(parser) {
  if (accept(parser, 123)) { // {
    return parseObject(parser);
  } else if (accept(parser, 91)) { // [
    return parseArray(parser);
  } else if (parser.code == 39) { // '
    return parseString(parser);
  } else if (parser.code == 116) { // t
    return parseWord(parser, "true", true);
  } else if (parser.code == 102) { // f
    return parseWord(parser, "false", false);
  } else if (parser.code == 110) { // n
    return parseWord(parser, "null", null);
  }
  return parseNumber(parser);
}

function parse(text) {
  parser = new();
  parser.text = text;
  parser.position = -1;
  parser.code = -1;
  advance(parser);
  value = parseValue(parser);
  expect(parser, -1);
  return value;
}

function summarize(orders) {
  checksum = 0;
  for (i = 0; i < length(orders); i = i + 1) {
    order = orders[i];
    checksum = mix(checksum, order.id + length(order.city));
    if (order.paid == true) {
      for (j = 0; j < length(order.lines); j = j + 1) {
        line = order.lines[j];
        checksum = mix(checksum, floor(line.price * 4) - line.change + length(line.item));
      }
    }
  }
  return checksum;
}

function run(n, seed) {
  text = writeDocument(newRandom(seed));
  checksum = seed;
  for (i = 0; i < n; i = i + 1) {
    checksum = mix(checksum, summarize(parse(text)));
  }
  return checksum;
}

// The number that the command line gives at this index, if it gives one.
function wordOr(index, fallback) {
  words = arguments();
  if (index >= length(words) || isNull(toNumber(words[index]))) {
    return fallback;
  }
  return toNumber(words[index]);
}

function main() {
  size = wordOr(0, 100);
  rounds = wordOr(1, 20);
  checksum = 1;
  for (round = 0; round < rounds; round = round + 1) {
    start = nanoTime();
    checksum = mix(checksum, run(size, checksum));
    elapsed = nanoTime() - start;
    println("round " + elapsed / 1000);
  }
  println("result " + checksum);
}
