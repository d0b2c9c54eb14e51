// Parses JSON by recursive descent, and walks what it built. The time goes to reading characters,
// cutting substrings, and making objects and arrays. An SL string cannot hold a double quote, so
// this dialect has single ones, and no escapes.

"use strict";

// A linear congruential generator.
function newRandom(seed) {
  return { seed };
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
  const cities = ["Lisbon", "Nairobi", "Osaka", "Quito", "Tallinn"];
  const flags = ["true", "false", "null"];
  let text = `{'id': ${id}, 'city': '${cities[randomBelow(random, 5)]}'`;
  text += `, 'paid': ${flags[randomBelow(random, 3)]}, 'lines': [`;
  for (let left = randomBelow(random, 4); left >= 0; left--) {
    text += `{'item': 'part number ${randomBelow(random, 100000)}'`;
    text += `, 'price': ${randomBelow(random, 500)}.25`;
    text += `, 'change': -${1 + randomBelow(random, 9)}, 'notes': []}`;
    if (left > 0) {
      text += ", ";
    }
  }
  return text + "]}";
}

function writeDocument(random) {
  const orders = [];
  for (let id = 0; id < 100; id++) {
    orders.push(writeOrder(random, id));
  }
  return ["[", orders.join(",  "), "]"].join("");
}

class Parser {
  constructor(text) {
    this.text = text;
    this.position = -1;
    this.code = -1;
    this.advance();
  }

  // Moves to the next character, whose code is -1 at the end of the text.
  advance() {
    this.position++;
    this.code = this.position < this.text.length ? this.text.charCodeAt(this.position) : -1;
  }

  fail() {
    throw new Error("bad JSON at " + this.position);
  }

  skipSpace() {
    while (this.code === 32 || this.code === 10 || this.code === 13 || this.code === 9) {
      this.advance();
    }
  }

  accept(code) {
    this.skipSpace();
    if (this.code !== code) {
      return false;
    }
    this.advance();
    return true;
  }

  expect(code) {
    if (!this.accept(code)) {
      this.fail();
    }
  }

  parseWord(word, value) {
    for (let i = 0; i < word.length; i++) {
      if (this.code !== word.charCodeAt(i)) {
        this.fail();
      }
      this.advance();
    }
    return value;
  }

  skipDigits() {
    const start = this.position;
    while (this.code >= 48 && this.code <= 57) { // 0 to 9
      this.advance();
    }
    if (this.position === start) {
      this.fail();
    }
  }

  parseNumber() {
    const start = this.position;
    if (this.code === 45) { // -
      this.advance();
    }
    this.skipDigits();
    if (this.code === 46) { // .
      this.advance();
      this.skipDigits();
    }
    return Number(this.text.substring(start, this.position));
  }

  parseString() {
    this.expect(39); // '
    const start = this.position;
    while (this.code !== 39) {
      if (this.code < 32) {
        this.fail();
      }
      this.advance();
    }
    this.advance();
    return this.text.substring(start, this.position - 1);
  }

  parseArray() {
    const array = [];
    if (this.accept(93)) { // ]
      return array;
    }
    do {
      array.push(this.parseValue());
    } while (this.accept(44)); // ,
    this.expect(93);
    return array;
  }

  parseMember(object) {
    const key = this.parseString();
    this.expect(58); // :
    object[key] = this.parseValue();
  }

  parseObject() {
    const object = {};
    if (this.accept(125)) { // }
      return object;
    }
    do {
      this.parseMember(object);
    } while (this.accept(44)); // ,
    this.expect(125);
    return object;
  }

  parseValue() {
    if (this.accept(123)) { // {
      return this.parseObject();
    } else if (this.accept(91)) { // [
      return this.parseArray();
    } else if (this.code === 39) { // '
      return this.parseString();
    } else if (this.code === 116) { // t
      return this.parseWord("true", true);
    } else if (this.code === 102) { // f
      return this.parseWord("false", false);
    } else if (this.code === 110) { // n
      return this.parseWord("null", null);
    }
    return this.parseNumber();
  }
}

function parse(text) {
  const parser = new Parser(text);
  const value = parser.parseValue();
  parser.expect(-1);
  return value;
}

function summarize(orders) {
  let checksum = 0;
  for (const order of orders) {
    checksum = mix(checksum, order.id + order.city.length);
    if (order.paid === true) {
      for (const line of order.lines) {
        checksum = mix(checksum, Math.floor(line.price * 4) - line.change + line.item.length);
      }
    }
  }
  return checksum;
}

function run(n, seed) {
  const text = writeDocument(newRandom(seed));
  let checksum = seed;
  for (let i = 0; i < n; i++) {
    checksum = mix(checksum, summarize(parse(text)));
  }
  return checksum;
}

function main() {
  const size = Number(process.argv[2]) || 100;
  const rounds = Number(process.argv[3]) || 20;
  let checksum = 1;
  for (let round = 0; round < rounds; round++) {
    const start = process.hrtime.bigint();
    checksum = mix(checksum, run(size, checksum));
    const elapsed = process.hrtime.bigint() - start;
    console.log("round " + elapsed / 1000n);
  }
  console.log("result " + checksum);
}

main();
