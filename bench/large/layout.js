// Typesets a generated book for two editions: cascades a style sheet over its elements, breaks
// paragraphs into lines, builds boxes, fills pages, and paints them. Lengths are integers, in
// tenths of a point. The size is the number of sections.

"use strict";

function generate(count, make) {
  const items = [];
  for (let i = 0; i < count; i++) items.push(make(i));
  return items;
}

class Random {
  constructor(seed) {
    this.seed = seed;
  }

  below(limit) {
    this.seed = (this.seed * 1599 + 1598) % 1048573;
    return this.seed % limit;
  }

  between(low, high) { return low + this.below(high - low + 1); }
  chance(percent) { return this.below(100) < percent; }
  pick(items) { return items[this.below(items.length)]; }
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function mixText(checksum, text) {
  let result = checksum;
  for (let i = 0; i < text.length; i++) result = mix(result, text.charCodeAt(i));
  return result;
}

function sumOf(items, measure) {
  return items.reduce((total, item) => total + measure(item), 0);
}

function largestOf(items, measure) {
  return items.reduce((most, item) => Math.max(most, measure(item)), 0);
}

// Fonts

function glyphWidth(code) {
  if (code === 105 || code === 106 || code === 108 || code === 116) return 280;
  if (code === 109 || code === 119) return 780;
  return 440 + code % 5 * 25;
}

// Remembers the width of each piece of text that it has measured.
class Font {
  constructor(points) {
    this.points = points;
    this.widths = new Map();
  }

  advance(code) { return glyphWidth(code); }
  lineHeight() { return this.points * 12; }
  spaceWidth() { return this.points * 3; }

  widthOf(text) {
    const known = this.widths.get(text);
    if (known !== undefined) return known;
    let units = 0;
    for (let i = 0; i < text.length; i++) units += this.advance(text.charCodeAt(i));
    const width = Math.trunc(units * this.points / 100);
    this.widths.set(text, width);
    return width;
  }
}

class BoldFont extends Font {
  advance(code) { return super.advance(code) + 45; }
}

class FixedFont extends Font {
  advance(code) { return 600; }
  spaceWidth() { return this.points * 6; }
}

class FontCache {
  constructor() {
    this.fonts = new Map();
  }

  load(face, points) {
    if (face === "bold") return new BoldFont(points);
    return face === "fixed" ? new FixedFont(points) : new Font(points);
  }

  fontFor(style) {
    const key = `${style.face} ${style.points}`;
    if (!this.fonts.has(key)) this.fonts.set(key, this.load(style.face, style.points));
    return this.fonts.get(key);
  }
}

// Styles

class Style {
  constructor(face, points, alignment) {
    this.face = face;
    this.points = points;
    this.alignment = alignment;
    this.spaceAbove = 0;
    this.inset = 0;
    this.firstIndent = 0;
    this.keepsWithNext = false;
    this.font = null;
  }

  inherited() { return new Style(this.face, this.points, this.alignment); }
}

// An alignment says where a line starts and how much each space grows, given the room left over.
class Alignment {
  offset(slack) { return 0; }
  growth(slack, spaces) { return 0; }
}

class Centred extends Alignment {
  offset(slack) { return Math.trunc(Math.max(0, slack) / 2); }
}

class FlushRight extends Alignment {
  offset(slack) { return Math.max(0, slack); }
}

class Justified extends Alignment {
  growth(slack, spaces) { return spaces === 0 ? 0 : Math.trunc(Math.max(0, slack) / spaces); }
}

class Selector {
  inside(ancestor) { return new DescendantSelector(ancestor, this); }
  where(test) { return new FilteredSelector(this, test); }
}

class TagSelector extends Selector {
  constructor(tag) {
    super();
    this.tag = tag;
  }

  specificity() { return 1; }
  matches(element) { return element.tag === this.tag; }
}

class FilteredSelector extends Selector {
  constructor(subject, test) {
    super();
    this.subject = subject;
    this.test = test;
  }

  specificity() { return this.subject.specificity() + 10; }
  matches(element) { return this.subject.matches(element) && this.test(element); }
}

class DescendantSelector extends Selector {
  constructor(ancestor, subject) {
    super();
    this.ancestor = ancestor;
    this.subject = subject;
  }

  specificity() { return this.ancestor.specificity() + this.subject.specificity(); }

  matches(element) {
    if (!this.subject.matches(element)) return false;
    return element.hasAncestor((outer) => this.ancestor.matches(outer));
  }
}

class StyleRule {
  constructor(selector, order, declare) {
    this.selector = selector;
    this.rank = selector.specificity() * 1000 + order;
    this.declare = declare;
  }
}

class StyleSheet {
  constructor() {
    this.rules = [];
    this.fonts = new FontCache();
  }

  rule(selector, declare) { this.rules.push(new StyleRule(selector, this.rules.length, declare)); }

  styleFor(element, outerStyle) {
    const style = outerStyle.inherited();
    const matching = this.rules.filter((rule) => rule.selector.matches(element));
    matching.sort((a, b) => a.rank - b.rank);
    for (const rule of matching) rule.declare(style);
    style.font = this.fonts.fontFor(style);
    return style;
  }
}

function tagged(tag) {
  return new TagSelector(tag);
}

function houseStyle() {
  const sheet = new StyleSheet();
  const opening = tagged("paragraph").where((element) => element.follows("heading"));
  const firstRow = tagged("row").where((element) => element.previous === null);
  sheet.rule(opening, (style) => { style.firstIndent = 0; });
  sheet.rule(tagged("paragraph"), (style) => { style.firstIndent = 15 * style.points; });
  sheet.rule(tagged("heading"), (style) => {
    style.face = "bold";
    style.points += 4;
    style.spaceAbove = 180;
    style.alignment = new Centred();
    style.keepsWithNext = true;
  });
  sheet.rule(tagged("quote"), (style) => {
    style.face = "italic";
    style.points--;
    style.inset = 240;
    style.spaceAbove = 60;
  });
  sheet.rule(tagged("emphasis").inside(tagged("quote")), (style) => { style.face = "roman"; });
  sheet.rule(tagged("emphasis"), (style) => { style.face = "italic"; });
  sheet.rule(tagged("code"), (style) => { style.face = "fixed"; });
  sheet.rule(tagged("list"), (style) => { style.inset = 180; });
  sheet.rule(tagged("paragraph").inside(tagged("list")), (style) => { style.firstIndent = 0; });
  sheet.rule(tagged("table"), (style) => { style.spaceAbove = 90; });
  sheet.rule(tagged("cell"), (style) => { style.alignment = new FlushRight(); });
  sheet.rule(tagged("cell").inside(firstRow), (style) => { style.face = "bold"; });
  return sheet;
}

// What a paragraph is made of

const FORBIDDEN = 10000;

class Item {
  constructor(width) {
    this.width = width;
  }

  isSpace() { return false; }
  penalty() { return FORBIDDEN; }
  widthAtBreak() { return 0; }
  height() { return 0; }
  paint(painter, x, y) { return; }
}

class Fragment extends Item {
  constructor(text, font) {
    super(font.widthOf(text));
    this.text = text;
    this.font = font;
  }

  height() { return this.font.lineHeight(); }
  paint(painter, x, y) { painter.drawText(x, y, this.text, this.font); }
}

class Space extends Item {
  isSpace() { return true; }
  penalty() { return 0; }
}

class SoftHyphen extends Item {
  constructor(font) {
    super(0);
    this.hyphen = new Fragment("-", font);
  }

  penalty() { return 50; }
  widthAtBreak() { return this.hyphen.width; }
}

class Anchor extends Item {
  constructor(label) {
    super(0);
    this.label = label;
  }

  paint(painter, x, y) { painter.mark(this.label); }
}

function isVowel(code) {
  return code === 97 || code === 101 || code === 105 || code === 111 || code === 117;
}

// A word may break before a consonant that stands between two vowels.
function syllablesOf(word) {
  const syllables = [];
  let start = 0;
  for (let i = 2; i < word.length - 2; i++) {
    const isBetweenVowels = isVowel(word.charCodeAt(i - 1)) && isVowel(word.charCodeAt(i + 1));
    if (isBetweenVowels && !isVowel(word.charCodeAt(i))) {
      syllables.push(word.substring(start, i));
      start = i;
    }
  }
  syllables.push(word.substring(start, word.length));
  return syllables;
}

// Line breaking

// A place where a line may end, with the paragraph's width up to it and up to the next line.
class Breakpoint {
  constructor(place, item, before) {
    this.place = place;
    this.cost = item.penalty() * item.penalty();
    this.lineEnd = before + item.widthAtBreak();
    this.nextStart = before + item.width;
    this.previous = null;
    this.demerits = 0;
  }

  widthFrom(start) { return this.lineEnd - start.nextStart; }
}

class LineBreaker {
  // The chosen breakpoints, in order. Each links to the one before it.
  breakLines(items, width) {
    const points = [];
    let before = 0;
    for (let i = 0; i < items.length; i++) {
      if (items[i].penalty() < FORBIDDEN) points.push(new Breakpoint(i, items[i], before));
      before += items[i].width;
    }
    this.link(new Breakpoint(-1, new Space(0), 0), points, width);
    const chosen = [];
    let point = points[points.length - 1];
    while (point.previous !== null) {
      chosen.push(point);
      point = point.previous;
    }
    chosen.reverse();
    return chosen;
  }
}

class FirstFitBreaker extends LineBreaker {
  link(origin, points, width) {
    let start = origin;
    let latest = origin;
    for (const point of points) {
      if (point.widthFrom(start) > width) start = latest;
      point.previous = start;
      latest = point;
    }
  }
}

// Finds the breaks with the least demerits over the whole paragraph, as Knuth and Plass do.
class TotalFitBreaker extends LineBreaker {
  badness(slack, width) {
    const looseness = Math.trunc(100 * Math.abs(slack) / width);
    return looseness * looseness * looseness;
  }

  link(origin, points, width) {
    const final = points[points.length - 1];
    let active = [origin];
    for (const point of points) {
      while (active.length > 1 && point.widthFrom(active[0]) > width) active = active.slice(1);
      for (const start of active) {
        let demerits = start.demerits + point.cost + 100;
        if (point !== final) demerits += this.badness(width - point.widthFrom(start), width);
        if (point.previous === null || demerits < point.demerits) {
          point.previous = start;
          point.demerits = demerits;
        }
      }
      active.push(point);
    }
  }
}

// Boxes, which are stacked to make pages

class Box {
  constructor(left, height) {
    this.left = left;
    this.height = height;
    this.keepsWithNext = false;
  }

  isDiscardable() { return false; }
}

class Gap extends Box {
  isDiscardable() { return true; }
  paint(painter, x, y) { return; }
}

class LineBox extends Box {
  constructor(left, items) {
    super(left, largestOf(items, (item) => item.height()));
    this.items = items;
    this.growth = 0;
  }

  align(alignment, slack, isLast) {
    const spaces = this.items.filter((item) => item.isSpace()).length;
    this.left += alignment.offset(slack);
    if (!isLast) this.growth = alignment.growth(slack, spaces);
  }

  paint(painter, x, y) {
    let pen = x + this.left;
    for (const item of this.items) {
      item.paint(painter, pen, y);
      pen += item.width;
      if (item.isSpace()) pen += this.growth;
    }
  }
}

class Stack extends Box {
  constructor(boxes) {
    super(0, sumOf(boxes, (box) => box.height));
    this.boxes = boxes;
  }

  paint(painter, x, y) {
    let top = y;
    for (const box of this.boxes) {
      box.paint(painter, x, top);
      top += box.height;
    }
  }
}

class RowBox extends Box {
  constructor(left, width, cells) {
    super(left, largestOf(cells, (cell) => cell.height) + 40);
    this.width = width;
    this.cells = cells;
  }

  paint(painter, x, y) {
    painter.drawFrame(x + this.left, y, this.width, this.height);
    for (const cell of this.cells) cell.paint(painter, x, y + 20);
  }
}

// A strip of the page, and the boxes that have been set in it.
class Column {
  constructor(breaker, left, width, boxes) {
    this.breaker = breaker;
    this.left = left;
    this.width = width;
    this.boxes = boxes;
  }

  place(box) { this.boxes.push(box); }
  narrowed(by) { return new Column(this.breaker, this.left + by, this.width - by, this.boxes); }
  part(offset, width) { return new Column(this.breaker, this.left + offset, width, []); }
}

// The document

class Element {
  constructor(tag, children) {
    this.tag = tag;
    this.children = children;
    this.parent = null;
    this.previous = null;
    this.style = null;
    let previous = null;
    for (const child of children) {
      child.parent = this;
      child.previous = previous;
      previous = child;
    }
  }

  follows(tag) { return this.previous !== null && this.previous.tag === tag; }

  hasAncestor(test) {
    return this.parent !== null && (test(this.parent) || this.parent.hasAncestor(test));
  }

  cascade(sheet, outerStyle) {
    this.style = sheet.styleFor(this, outerStyle);
    for (const child of this.children) child.cascade(sheet, this.style);
  }

  collect(items) {
    for (const child of this.children) child.collect(items);
  }

  letterCount() { return sumOf(this.children, (child) => child.letterCount()); }
}

class Text extends Element {
  constructor(words) {
    super("text", []);
    this.words = words;
  }

  cascade(sheet, outerStyle) { this.style = outerStyle; }
  letterCount() { return sumOf(this.words, (word) => word.length); }

  collect(items) {
    const font = this.style.font;
    for (const word of this.words) {
      let isFirst = true;
      for (const syllable of syllablesOf(word)) {
        if (!isFirst) items.push(new SoftHyphen(font));
        items.push(new Fragment(syllable, font));
        isFirst = false;
      }
      items.push(new Space(font.spaceWidth()));
    }
  }
}

// Is never hyphenated, and goes into the index.
class Code extends Element {
  constructor(word) {
    super("code", []);
    this.word = word;
  }

  letterCount() { return this.word.length; }

  collect(items) {
    items.push(new Anchor(this.word));
    items.push(new Fragment(this.word, this.style.font));
    items.push(new Space(this.style.font.spaceWidth()));
  }
}

class Block extends Element {
  layOut(column) {
    if (this.style.spaceAbove > 0) column.place(new Gap(0, this.style.spaceAbove));
    this.layOutContent(column.narrowed(this.style.inset));
  }

  layOutContent(column) {
    for (const child of this.children) child.layOut(column);
  }
}

class Paragraph extends Block {
  leadingItems() { return [new Item(this.style.firstIndent)]; }

  layOutContent(column) {
    const items = this.leadingItems();
    this.collect(items);
    const points = column.breaker.breakLines(items, column.width);
    let number = 0;
    for (const point of points) {
      const shown = items.slice(point.previous.place + 1, point.place);
      if (point.cost > 0) shown.push(items[point.place].hyphen);
      const line = new LineBox(column.left, shown);
      number++;
      const following = points.length - number;
      const slack = column.width - point.widthFrom(point.previous);
      line.align(this.style.alignment, slack, following === 0);
      // Neither the first line nor the last may be alone on its page.
      const guardsEdge = following === 1 || (number === 1 && following > 0);
      line.keepsWithNext = this.style.keepsWithNext || guardsEdge;
      column.place(line);
    }
  }
}

class NumberedParagraph extends Paragraph {
  constructor(tag, number, children) {
    super(tag, children);
    this.number = number;
  }

  leadingItems() { return [new Fragment(`${this.number}.`, this.style.font), new Item(60)]; }
}

class Heading extends NumberedParagraph {
  leadingItems() {
    const items = super.leadingItems();
    items.push(new Anchor(`section ${this.number}`));
    return items;
  }
}

// Shares its width among the columns by how much text each has.
class Grid extends Block {
  layOutContent(column) {
    const weights = generate(this.children[0].children.length, (i) => {
      return 20 + largestOf(this.children, (row) => row.children[i].letterCount());
    });
    const total = sumOf(weights, (weight) => weight);
    const widths = weights.map((weight) => Math.trunc(column.width * weight / total));
    for (const row of this.children) column.place(this.rowBox(row, column, widths));
  }

  rowBox(row, column, widths) {
    const cells = [];
    let offset = 0;
    for (let i = 0; i < widths.length; i++) {
      const part = column.part(offset, widths[i] - 40);
      row.children[i].layOut(part);
      cells.push(new Stack(part.boxes));
      offset += widths[i];
    }
    return new RowBox(column.left, column.width, cells);
  }
}

// Pages

class Paginator {
  constructor(height) {
    this.height = height;
    this.pages = [];
    this.boxes = [];
    this.used = 0;
  }

  turnPage() {
    this.pages.push(new Stack(this.boxes));
    this.boxes = [];
    this.used = 0;
  }

  placeTogether(group) {
    const needed = sumOf(group, (box) => box.height);
    if (this.used > 0 && this.used + needed > this.height) this.turnPage();
    for (const box of group) {
      if (this.used > 0 || !box.isDiscardable()) {
        this.boxes.push(box);
        this.used += box.height;
      }
    }
  }

  paginate(boxes) {
    let group = [];
    for (const box of boxes) {
      group.push(box);
      if (!box.keepsWithNext && !box.isDiscardable()) {
        this.placeTogether(group);
        group = [];
      }
    }
    this.placeTogether(group);
    this.turnPage();
    return this.pages;
  }
}

class Painter {
  constructor() {
    this.pageNumber = 0;
  }

  drawText(x, y, text, font) { return; }
  drawFrame(x, y, width, height) { return; }
  mark(label) { return; }

  paintAll(pages) {
    for (const page of pages) {
      this.pageNumber++;
      page.paint(this, 360 + this.pageNumber % 2 * 180, 540);
    }
    return this.digest();
  }
}

// Stands for a printer: everything that it is told goes into a checksum.
class Plotter extends Painter {
  constructor() {
    super();
    this.checksum = 0;
  }

  plot(x, y, detail) { this.checksum = mix(this.checksum, x + 3 * y + detail); }
  drawText(x, y, text, font) { this.plot(x, y, text.charCodeAt(0) + font.points); }
  drawFrame(x, y, width, height) { this.plot(x, y, width + height); }
  digest() { return mix(this.checksum, this.pageNumber); }
}

class Indexer extends Painter {
  constructor() {
    super();
    this.pagesByLabel = new Map();
    this.labels = [];
  }

  mark(label) {
    if (!this.pagesByLabel.has(label)) {
      this.pagesByLabel.set(label, []);
      this.labels.push(label);
    }
    const numbers = this.pagesByLabel.get(label);
    if (!numbers.includes(this.pageNumber)) numbers.push(this.pageNumber);
  }

  entryFor(label) { return `${label}: ${this.pagesByLabel.get(label).join(", ")}`; }
  digest() { return this.labels.map((label) => this.entryFor(label)).reduce(mixText, 0); }
}

class Edition {
  constructor(width, height, style, breaker) {
    this.width = width;
    this.height = height;
    this.style = style;
    this.breaker = breaker;
  }

  typeset(book) {
    book.cascade(houseStyle(), this.style);
    const column = new Column(this.breaker, 0, this.width, []);
    book.layOut(column);
    const pages = new Paginator(this.height).paginate(column.boxes);
    return mix(new Plotter().paintAll(pages), new Indexer().paintAll(pages));
  }
}

// Writing the book

const ONSETS = ["b", "c", "d", "f", "l", "m", "n", "p", "r", "s", "t", "w", "st", "th", "gr"];
const RIMES = ["a", "e", "i", "o", "u", "a", "e", "an", "er", "ing", "ou", "est"];

class Author {
  constructor(random) {
    this.random = random;
    this.vocabulary = generate(600, () => this.coinWord());
  }

  several(low, high, make) { return generate(this.random.between(low, high), make); }

  coinWord() {
    const syllable = () => `${this.random.pick(ONSETS)}${this.random.pick(RIMES)}`;
    return this.several(1, 4, syllable).join("");
  }

  // The first words of the vocabulary are the commonest.
  anyWord() { return this.vocabulary[this.random.below(this.random.between(1, 600))]; }
  phrase(longest) { return new Text(this.several(1, longest, () => this.anyWord())); }

  inline() {
    const choice = this.random.below(10);
    if (choice < 7) return this.phrase(16);
    return choice < 9 ? new Element("emphasis", [this.phrase(3)]) : new Code(this.anyWord());
  }

  prose(longest) { return this.several(2, longest, () => this.inline()); }
  paragraph() { return new Paragraph("paragraph", this.prose(14)); }

  grid() {
    const columns = this.random.between(2, 4);
    const cell = () => new Paragraph("cell", [this.phrase(4)]);
    return new Grid("table", this.several(2, 6, () => new Element("row", generate(columns, cell))));
  }

  listEntry(number, depth) {
    const entry = new NumberedParagraph("paragraph", number, this.prose(3));
    if (depth >= 2 || this.random.chance(80)) return entry;
    return new Block("entry", [entry, this.block(depth + 1)]);
  }

  block(depth) {
    const choice = this.random.below(100);
    if (choice < 62) return this.paragraph();
    if (choice < 74) return new Block("quote", this.several(1, 2, () => this.paragraph()));
    if (choice < 85) return this.grid();
    return new Block("list", this.several(2, 5, (i) => this.listEntry(i + 1, depth)));
  }

  section(number) {
    const blocks = [new Heading("heading", number, [this.phrase(6)])];
    for (const block of this.several(4, 9, () => this.block(0))) blocks.push(block);
    return new Block("section", blocks);
  }
}

function run(size, seed) {
  const author = new Author(new Random(seed));
  const book = new Block("book", generate(size, (i) => author.section(i + 1)));
  const editions = [
    new Edition(3400, 5600, new Style("roman", 10, new Justified()), new TotalFitBreaker()),
    new Edition(2600, 4000, new Style("roman", 12, new Alignment()), new FirstFitBreaker()),
  ];
  return editions.reduce((total, edition) => mix(total, edition.typeset(book)), seed);
}

function main() {
  const size = Number(process.argv[2]) || 38;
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
