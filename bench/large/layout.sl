// Typesets a generated book for two editions: cascades a style sheet over its elements, breaks
// paragraphs into lines, builds boxes, fills pages, and paints them. Lengths are integers, in
// tenths of a point. The size is the number of sections.

// Collections

List = new();
List.create = function (class) { return class:of([]); };

List.of = function (class, items) {
  self = new(class);
  self.items = items;
  return self;
};

List.generate = function (class, count, make) {
  self = class:create();
  for (i = 0; i < count; i = i + 1) { self:add(make(i)); }
  return self;
};

List.size = function (self) { return length(self.items); };
List.at = function (self, index) { return self.items[index]; };
List.last = function (self) { return self:at(self:size() - 1); };
List.put = function (self, index, item) { self.items[index] = item; };
List.add = function (self, item) { push(self.items, item); };
List.range = function (self, from, to) { return List:of(slice(self.items, from, to)); };
List.from = function (self, index) { return self:range(index, self:size()); };

List.each = function (self, action) {
  for (i = 0; i < self:size(); i = i + 1) { action(self:at(i)); }
};

List.map = function (self, change) {
  results = List:create();
  self:each(function (item) { results:add(change(item)); });
  return results;
};

List.filter = function (self, test) {
  results = List:create();
  self:each(function (item) { if (test(item)) { results:add(item); } });
  return results;
};

List.fold = function (self, total, combine) {
  self:each(function (item) { total = combine(total, item); });
  return total;
};

List.find = function (self, test) {
  for (i = 0; i < self:size(); i = i + 1) {
    if (test(self:at(i))) { return self:at(i); }
  }
  return null;
};

List.some = function (self, test) { return self:find(test) != null; };

List.includes = function (self, wanted) {
  return self:some(function (item) { return item == wanted; });
};

List.join = function (self, separator) {
  text = "";
  for (i = 0; i < self:size(); i = i + 1) {
    if (i > 0) { text = text + separator; }
    text = text + self:at(i);
  }
  return text;
};

List.reverse = function (self) {
  for (i = 0; i < self:size() / 2; i = i + 1) {
    item = self:at(i);
    self:put(i, self:at(self:size() - 1 - i));
    self:put(self:size() - 1 - i, item);
  }
};

// An insertion sort, since the lists are short.
List.sort = function (self, isBefore) {
  for (i = 1; i < self:size(); i = i + 1) {
    item = self:at(i);
    for (j = i; j > 0 && isBefore(item, self:at(j - 1)); j = j - 1) { self:put(j, self:at(j - 1)); }
    self:put(j, item);
  }
};

Map = new();

Map.create = function (class) {
  self = new(class);
  self.entries = new();
  return self;
};

Map.has = function (self, key) { return has(self.entries, key); };
Map.set = function (self, key, value) { self.entries[key] = value; };

Map.get = function (self, key) {
  if (self:has(key)) { return self.entries[key]; }
  return null;
};

function max(a, b) {
  if (a > b) { return a; }
  return b;
}

Random = new();

Random.create = function (class, seed) {
  self = new(class);
  self.seed = seed;
  return self;
};

Random.below = function (self, limit) {
  self.seed = (self.seed * 1599 + 1598) % 1048573;
  return self.seed % limit;
};

Random.between = function (self, low, high) { return low + self:below(high - low + 1); };
Random.chance = function (self, percent) { return self:below(100) < percent; };
Random.pick = function (self, items) { return items:at(self:below(items:size())); };

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function mixText(checksum, text) {
  result = checksum;
  for (i = 0; i < length(text); i = i + 1) { result = mix(result, charCode(text, i)); }
  return result;
}

function sumOf(items, measure) {
  return items:fold(0, function (total, item) { return total + measure(item); });
}

function largestOf(items, measure) {
  return items:fold(0, function (most, item) { return max(most, measure(item)); });
}

// Fonts

function glyphWidth(code) {
  if (code == 105 || code == 106 || code == 108 || code == 116) { return 280; }
  if (code == 109 || code == 119) { return 780; }
  return 440 + code % 5 * 25;
}

// Remembers the width of each piece of text that it has measured.
Font = new();

Font.create = function (class, points) {
  self = new(class);
  self.points = points;
  self.widths = Map:create();
  return self;
};

Font.advance = function (self, code) { return glyphWidth(code); };
Font.lineHeight = function (self) { return self.points * 12; };
Font.spaceWidth = function (self) { return self.points * 3; };

Font.widthOf = function (self, text) {
  known = self.widths:get(text);
  if (known != null) { return known; }
  units = 0;
  for (i = 0; i < length(text); i = i + 1) { units = units + self:advance(charCode(text, i)); }
  width = units * self.points / 100;
  self.widths:set(text, width);
  return width;
};

BoldFont = new(Font);
BoldFont.advance = function (self, code) { return Font.advance(self, code) + 45; };

FixedFont = new(Font);
FixedFont.advance = function (self, code) { return 600; };
FixedFont.spaceWidth = function (self) { return self.points * 6; };

FontCache = new();

FontCache.create = function (class) {
  self = new(class);
  self.fonts = Map:create();
  return self;
};

FontCache.load = function (self, face, points) {
  if (face == "bold") { return BoldFont:create(points); }
  if (face == "fixed") { return FixedFont:create(points); }
  return Font:create(points);
};

FontCache.fontFor = function (self, style) {
  key = style.face + " " + style.points;
  if (!self.fonts:has(key)) { self.fonts:set(key, self:load(style.face, style.points)); }
  return self.fonts:get(key);
};

// Styles

Style = new();

Style.create = function (class, face, points, alignment) {
  self = new(class);
  self.face = face;
  self.points = points;
  self.alignment = alignment;
  self.spaceAbove = 0;
  self.inset = 0;
  self.firstIndent = 0;
  self.keepsWithNext = false;
  self.font = null;
  return self;
};

Style.inherited = function (self) { return Style:create(self.face, self.points, self.alignment); };

// An alignment says where a line starts and how much each space grows, given the room left over.
Alignment = new();
Alignment.create = function (class) { return new(class); };
Alignment.offset = function (self, slack) { return 0; };
Alignment.growth = function (self, slack, spaces) { return 0; };

Centred = new(Alignment);
Centred.offset = function (self, slack) { return max(0, slack) / 2; };

FlushRight = new(Alignment);
FlushRight.offset = function (self, slack) { return max(0, slack); };

Justified = new(Alignment);
Justified.growth = function (self, slack, spaces) {
  if (spaces == 0) { return 0; }
  return max(0, slack) / spaces;
};

Selector = new();
Selector.create = function (class) { return new(class); };
Selector.inside = function (self, ancestor) { return DescendantSelector:create(ancestor, self); };
Selector.where = function (self, test) { return FilteredSelector:create(self, test); };

TagSelector = new(Selector);
TagSelector.create = function (class, tag) {
  self = Selector.create(class);
  self.tag = tag;
  return self;
};

TagSelector.specificity = function (self) { return 1; };
TagSelector.matches = function (self, element) { return element.tag == self.tag; };

FilteredSelector = new(Selector);
FilteredSelector.create = function (class, subject, test) {
  self = Selector.create(class);
  self.subject = subject;
  self.test = test;
  return self;
};

FilteredSelector.specificity = function (self) { return self.subject:specificity() + 10; };

FilteredSelector.matches = function (self, element) {
  return self.subject:matches(element) && self.test(element);
};

DescendantSelector = new(Selector);
DescendantSelector.create = function (class, ancestor, subject) {
  self = Selector.create(class);
  self.ancestor = ancestor;
  self.subject = subject;
  return self;
};

DescendantSelector.specificity = function (self) {
  return self.ancestor:specificity() + self.subject:specificity();
};

DescendantSelector.matches = function (self, element) {
  if (!self.subject:matches(element)) { return false; }
  return element:hasAncestor(function (outer) { return self.ancestor:matches(outer); });
};

StyleRule = new();

StyleRule.create = function (class, selector, order, declare) {
  self = new(class);
  self.selector = selector;
  self.rank = selector:specificity() * 1000 + order;
  self.declare = declare;
  return self;
};

StyleSheet = new();

StyleSheet.create = function (class) {
  self = new(class);
  self.rules = List:create();
  self.fonts = FontCache:create();
  return self;
};

StyleSheet.rule = function (self, selector, declare) {
  self.rules:add(StyleRule:create(selector, self.rules:size(), declare));
};

StyleSheet.styleFor = function (self, element, outerStyle) {
  style = outerStyle:inherited();
  matching = self.rules:filter(function (rule) { return rule.selector:matches(element); });
  matching:sort(function (a, b) { return a.rank < b.rank; });
  matching:each(function (rule) { rule.declare(style); });
  style.font = self.fonts:fontFor(style);
  return style;
};

function tagged(tag) {
  return TagSelector:create(tag);
}

function houseStyle() {
  sheet = StyleSheet:create();
  opening = tagged("paragraph"):where(function (element) { return element:follows("heading"); });
  firstRow = tagged("row"):where(function (element) { return element.previous == null; });
  sheet:rule(opening, function (style) { style.firstIndent = 0; });
  sheet:rule(tagged("paragraph"), function (style) { style.firstIndent = 15 * style.points; });
  sheet:rule(tagged("heading"), function (style) {
    style.face = "bold";
    style.points = style.points + 4;
    style.spaceAbove = 180;
    style.alignment = Centred:create();
    style.keepsWithNext = true;
  });
  sheet:rule(tagged("quote"), function (style) {
    style.face = "italic";
    style.points = style.points - 1;
    style.inset = 240;
    style.spaceAbove = 60;
  });
  sheet:rule(tagged("emphasis"):inside(tagged("quote")), function (style) {
    style.face = "roman";
  });
  sheet:rule(tagged("emphasis"), function (style) { style.face = "italic"; });
  sheet:rule(tagged("code"), function (style) { style.face = "fixed"; });
  sheet:rule(tagged("list"), function (style) { style.inset = 180; });
  sheet:rule(tagged("paragraph"):inside(tagged("list")), function (style) {
    style.firstIndent = 0;
  });
  sheet:rule(tagged("table"), function (style) { style.spaceAbove = 90; });
  sheet:rule(tagged("cell"), function (style) { style.alignment = FlushRight:create(); });
  sheet:rule(tagged("cell"):inside(firstRow), function (style) { style.face = "bold"; });
  return sheet;
}

// What a paragraph is made of

FORBIDDEN = 10000;

Item = new();

Item.create = function (class, width) {
  self = new(class);
  self.width = width;
  return self;
};

Item.isSpace = function (self) { return false; };
Item.penalty = function (self) { return FORBIDDEN; };
Item.widthAtBreak = function (self) { return 0; };
Item.height = function (self) { return 0; };
Item.paint = function (self, painter, x, y) {};

Fragment = new(Item);
Fragment.create = function (class, text, font) {
  self = Item.create(class, font:widthOf(text));
  self.text = text;
  self.font = font;
  return self;
};

Fragment.height = function (self) { return self.font:lineHeight(); };
Fragment.paint = function (self, painter, x, y) { painter:drawText(x, y, self.text, self.font); };

Space = new(Item);
Space.isSpace = function (self) { return true; };
Space.penalty = function (self) { return 0; };

SoftHyphen = new(Item);
SoftHyphen.create = function (class, font) {
  self = Item.create(class, 0);
  self.hyphen = Fragment:create("-", font);
  return self;
};

SoftHyphen.penalty = function (self) { return 50; };
SoftHyphen.widthAtBreak = function (self) { return self.hyphen.width; };

Anchor = new(Item);
Anchor.create = function (class, label) {
  self = Item.create(class, 0);
  self.label = label;
  return self;
};

Anchor.paint = function (self, painter, x, y) { painter:mark(self.label); };

function isVowel(code) {
  return code == 97 || code == 101 || code == 105 || code == 111 || code == 117;
}

// A word may break before a consonant that stands between two vowels.
function syllablesOf(word) {
  syllables = List:create();
  start = 0;
  for (i = 2; i < length(word) - 2; i = i + 1) {
    isBetweenVowels = isVowel(charCode(word, i - 1)) && isVowel(charCode(word, i + 1));
    if (isBetweenVowels && !isVowel(charCode(word, i))) {
      syllables:add(substring(word, start, i));
      start = i;
    }
  }
  syllables:add(substring(word, start, length(word)));
  return syllables;
}

// Line breaking

// A place where a line may end, with the paragraph's width up to it and up to the next line.
Breakpoint = new();

Breakpoint.create = function (class, place, item, before) {
  self = new(class);
  self.place = place;
  self.cost = item:penalty() * item:penalty();
  self.lineEnd = before + item:widthAtBreak();
  self.nextStart = before + item.width;
  self.previous = null;
  self.demerits = 0;
  return self;
};

Breakpoint.widthFrom = function (self, start) { return self.lineEnd - start.nextStart; };

LineBreaker = new();
LineBreaker.create = function (class) { return new(class); };

// The chosen breakpoints, in order. Each links to the one before it.
LineBreaker.breakLines = function (self, items, width) {
  points = List:create();
  before = 0;
  for (i = 0; i < items:size(); i = i + 1) {
    if (items:at(i):penalty() < FORBIDDEN) {
      points:add(Breakpoint:create(i, items:at(i), before));
    }
    before = before + items:at(i).width;
  }
  self:link(Breakpoint:create(-1, Space:create(0), 0), points, width);
  chosen = List:create();
  point = points:last();
  while (point.previous != null) {
    chosen:add(point);
    point = point.previous;
  }
  chosen:reverse();
  return chosen;
};

FirstFitBreaker = new(LineBreaker);
FirstFitBreaker.link = function (self, origin, points, width) {
  start = origin;
  latest = origin;
  points:each(function (point) {
    if (point:widthFrom(start) > width) { start = latest; }
    point.previous = start;
    latest = point;
  });
};

// Finds the breaks with the least demerits over the whole paragraph, as Knuth and Plass do.
TotalFitBreaker = new(LineBreaker);
TotalFitBreaker.badness = function (self, slack, width) {
  looseness = 100 * abs(slack) / width;
  return looseness * looseness * looseness;
};

TotalFitBreaker.link = function (self, origin, points, width) {
  final = points:last();
  active = List:of([origin]);
  points:each(function (point) {
    while (active:size() > 1 && point:widthFrom(active:at(0)) > width) { active = active:from(1); }
    active:each(function (start) {
      demerits = start.demerits + point.cost + 100;
      if (point != final) {
        demerits = demerits + self:badness(width - point:widthFrom(start), width);
      }
      if (point.previous == null || demerits < point.demerits) {
        point.previous = start;
        point.demerits = demerits;
      }
    });
    active:add(point);
  });
};

// Boxes, which are stacked to make pages

Box = new();

Box.create = function (class, left, height) {
  self = new(class);
  self.left = left;
  self.height = height;
  self.keepsWithNext = false;
  return self;
};

Box.isDiscardable = function (self) { return false; };

Gap = new(Box);
Gap.isDiscardable = function (self) { return true; };
Gap.paint = function (self, painter, x, y) {};

LineBox = new(Box);
LineBox.create = function (class, left, items) {
  self = Box.create(class, left, largestOf(items, function (item) { return item:height(); }));
  self.items = items;
  self.growth = 0;
  return self;
};

LineBox.align = function (self, alignment, slack, isLast) {
  spaces = self.items:filter(function (item) { return item:isSpace(); }):size();
  self.left = self.left + alignment:offset(slack);
  if (!isLast) { self.growth = alignment:growth(slack, spaces); }
};

LineBox.paint = function (self, painter, x, y) {
  pen = x + self.left;
  self.items:each(function (item) {
    item:paint(painter, pen, y);
    pen = pen + item.width;
    if (item:isSpace()) { pen = pen + self.growth; }
  });
};

Stack = new(Box);
Stack.create = function (class, boxes) {
  self = Box.create(class, 0, sumOf(boxes, function (box) { return box.height; }));
  self.boxes = boxes;
  return self;
};

Stack.paint = function (self, painter, x, y) {
  top = y;
  self.boxes:each(function (box) {
    box:paint(painter, x, top);
    top = top + box.height;
  });
};

RowBox = new(Box);
RowBox.create = function (class, left, width, cells) {
  self = Box.create(class, left, largestOf(cells, function (cell) { return cell.height; }) + 40);
  self.width = width;
  self.cells = cells;
  return self;
};

RowBox.paint = function (self, painter, x, y) {
  painter:drawFrame(x + self.left, y, self.width, self.height);
  self.cells:each(function (cell) { cell:paint(painter, x, y + 20); });
};

// A strip of the page, and the boxes that have been set in it.
Column = new();

Column.create = function (class, breaker, left, width, boxes) {
  self = new(class);
  self.breaker = breaker;
  self.left = left;
  self.width = width;
  self.boxes = boxes;
  return self;
};

Column.place = function (self, box) { self.boxes:add(box); };

Column.narrowed = function (self, by) {
  return Column:create(self.breaker, self.left + by, self.width - by, self.boxes);
};

Column.part = function (self, offset, width) {
  return Column:create(self.breaker, self.left + offset, width, List:create());
};

// The document

Element = new();

Element.create = function (class, tag, children) {
  self = new(class);
  self.tag = tag;
  self.children = children;
  self.parent = null;
  self.previous = null;
  self.style = null;
  previous = null;
  children:each(function (child) {
    child.parent = self;
    child.previous = previous;
    previous = child;
  });
  return self;
};

Element.follows = function (self, tag) {
  return self.previous != null && self.previous.tag == tag;
};

Element.hasAncestor = function (self, test) {
  return self.parent != null && (test(self.parent) || self.parent:hasAncestor(test));
};

Element.cascade = function (self, sheet, outerStyle) {
  self.style = sheet:styleFor(self, outerStyle);
  self.children:each(function (child) { child:cascade(sheet, self.style); });
};

Element.collect = function (self, items) {
  self.children:each(function (child) { child:collect(items); });
};

Element.letterCount = function (self) {
  return sumOf(self.children, function (child) { return child:letterCount(); });
};

Text = new(Element);
Text.create = function (class, words) {
  self = Element.create(class, "text", List:create());
  self.words = words;
  return self;
};

Text.cascade = function (self, sheet, outerStyle) { self.style = outerStyle; };

Text.letterCount = function (self) {
  return sumOf(self.words, function (word) { return length(word); });
};

Text.collect = function (self, items) {
  font = self.style.font;
  self.words:each(function (word) {
    isFirst = true;
    syllablesOf(word):each(function (syllable) {
      if (!isFirst) { items:add(SoftHyphen:create(font)); }
      items:add(Fragment:create(syllable, font));
      isFirst = false;
    });
    items:add(Space:create(font:spaceWidth()));
  });
};

// Is never hyphenated, and goes into the index.
Code = new(Element);
Code.create = function (class, word) {
  self = Element.create(class, "code", List:create());
  self.word = word;
  return self;
};

Code.letterCount = function (self) { return length(self.word); };

Code.collect = function (self, items) {
  items:add(Anchor:create(self.word));
  items:add(Fragment:create(self.word, self.style.font));
  items:add(Space:create(self.style.font:spaceWidth()));
};

Block = new(Element);
Block.layOut = function (self, column) {
  if (self.style.spaceAbove > 0) { column:place(Gap:create(0, self.style.spaceAbove)); }
  self:layOutContent(column:narrowed(self.style.inset));
};

Block.layOutContent = function (self, column) {
  self.children:each(function (child) { child:layOut(column); });
};

Paragraph = new(Block);
Paragraph.leadingItems = function (self) { return List:of([Item:create(self.style.firstIndent)]); };

Paragraph.layOutContent = function (self, column) {
  items = self:leadingItems();
  self:collect(items);
  points = column.breaker:breakLines(items, column.width);
  number = 0;
  points:each(function (point) {
    shown = items:range(point.previous.place + 1, point.place);
    if (point.cost > 0) { shown:add(items:at(point.place).hyphen); }
    line = LineBox:create(column.left, shown);
    number = number + 1;
    following = points:size() - number;
    slack = column.width - point:widthFrom(point.previous);
    line:align(self.style.alignment, slack, following == 0);
    // Neither the first line nor the last may be alone on its page.
    guardsEdge = following == 1 || (number == 1 && following > 0);
    line.keepsWithNext = self.style.keepsWithNext || guardsEdge;
    column:place(line);
  });
};

NumberedParagraph = new(Paragraph);
NumberedParagraph.create = function (class, tag, number, children) {
  self = Paragraph.create(class, tag, children);
  self.number = number;
  return self;
};

NumberedParagraph.leadingItems = function (self) {
  return List:of([Fragment:create(self.number + ".", self.style.font), Item:create(60)]);
};

Heading = new(NumberedParagraph);
Heading.leadingItems = function (self) {
  items = NumberedParagraph.leadingItems(self);
  items:add(Anchor:create("section " + self.number));
  return items;
};

// Shares its width among the columns by how much text each has.
Grid = new(Block);
Grid.layOutContent = function (self, column) {
  weights = List:generate(self.children:at(0).children:size(), function (i) {
    return 20 + largestOf(self.children, function (row) {
      return row.children:at(i):letterCount();
    });
  });
  total = sumOf(weights, function (weight) { return weight; });
  widths = weights:map(function (weight) { return column.width * weight / total; });
  self.children:each(function (row) { column:place(self:rowBox(row, column, widths)); });
};

Grid.rowBox = function (self, row, column, widths) {
  cells = List:create();
  offset = 0;
  for (i = 0; i < widths:size(); i = i + 1) {
    part = column:part(offset, widths:at(i) - 40);
    row.children:at(i):layOut(part);
    cells:add(Stack:create(part.boxes));
    offset = offset + widths:at(i);
  }
  return RowBox:create(column.left, column.width, cells);
};

// Pages

Paginator = new();

Paginator.create = function (class, height) {
  self = new(class);
  self.height = height;
  self.pages = List:create();
  self.boxes = List:create();
  self.used = 0;
  return self;
};

Paginator.turnPage = function (self) {
  self.pages:add(Stack:create(self.boxes));
  self.boxes = List:create();
  self.used = 0;
};

Paginator.placeTogether = function (self, group) {
  needed = sumOf(group, function (box) { return box.height; });
  if (self.used > 0 && self.used + needed > self.height) { self:turnPage(); }
  group:each(function (box) {
    if (self.used > 0 || !box:isDiscardable()) {
      self.boxes:add(box);
      self.used = self.used + box.height;
    }
  });
};

Paginator.paginate = function (self, boxes) {
  group = List:create();
  boxes:each(function (box) {
    group:add(box);
    if (!box.keepsWithNext && !box:isDiscardable()) {
      self:placeTogether(group);
      group = List:create();
    }
  });
  self:placeTogether(group);
  self:turnPage();
  return self.pages;
};

Painter = new();

Painter.create = function (class) {
  self = new(class);
  self.pageNumber = 0;
  return self;
};

Painter.drawText = function (self, x, y, text, font) {};
Painter.drawFrame = function (self, x, y, width, height) {};
Painter.mark = function (self, label) {};

Painter.paintAll = function (self, pages) {
  pages:each(function (page) {
    self.pageNumber = self.pageNumber + 1;
    page:paint(self, 360 + self.pageNumber % 2 * 180, 540);
  });
  return self:digest();
};

// Stands for a printer: everything that it is told goes into a checksum.
Plotter = new(Painter);
Plotter.create = function (class) {
  self = Painter.create(class);
  self.checksum = 0;
  return self;
};

Plotter.plot = function (self, x, y, detail) {
  self.checksum = mix(self.checksum, x + 3 * y + detail);
};

Plotter.drawText = function (self, x, y, text, font) {
  self:plot(x, y, charCode(text, 0) + font.points);
};

Plotter.drawFrame = function (self, x, y, width, height) { self:plot(x, y, width + height); };
Plotter.digest = function (self) { return mix(self.checksum, self.pageNumber); };

Indexer = new(Painter);
Indexer.create = function (class) {
  self = Painter.create(class);
  self.pagesByLabel = Map:create();
  self.labels = List:create();
  return self;
};

Indexer.mark = function (self, label) {
  if (!self.pagesByLabel:has(label)) {
    self.pagesByLabel:set(label, List:create());
    self.labels:add(label);
  }
  numbers = self.pagesByLabel:get(label);
  if (!numbers:includes(self.pageNumber)) { numbers:add(self.pageNumber); }
};

Indexer.entryFor = function (self, label) {
  return label + ": " + self.pagesByLabel:get(label):join(", ");
};

Indexer.digest = function (self) {
  return self.labels:map(function (label) { return self:entryFor(label); }):fold(0, mixText);
};

Edition = new();

Edition.create = function (class, width, height, style, breaker) {
  self = new(class);
  self.width = width;
  self.height = height;
  self.style = style;
  self.breaker = breaker;
  return self;
};

Edition.typeset = function (self, book) {
  book:cascade(houseStyle(), self.style);
  column = Column:create(self.breaker, 0, self.width, List:create());
  book:layOut(column);
  pages = Paginator:create(self.height):paginate(column.boxes);
  return mix(Plotter:create():paintAll(pages), Indexer:create():paintAll(pages));
};

// Writing the book

ONSETS = List:of(["b", "c", "d", "f", "l", "m", "n", "p", "r", "s", "t", "w", "st", "th", "gr"]);
RIMES = List:of(["a", "e", "i", "o", "u", "a", "e", "an", "er", "ing", "ou", "est"]);

Author = new();

Author.create = function (class, random) {
  self = new(class);
  self.random = random;
  self.vocabulary = List:generate(600, function () { return self:coinWord(); });
  return self;
};

Author.several = function (self, low, high, make) {
  return List:generate(self.random:between(low, high), make);
};

Author.coinWord = function (self) {
  syllable = function () { return self.random:pick(ONSETS) + self.random:pick(RIMES); };
  return self:several(1, 4, syllable):join("");
};

// The first words of the vocabulary are the commonest.
Author.anyWord = function (self) {
  return self.vocabulary:at(self.random:below(self.random:between(1, 600)));
};

Author.phrase = function (self, longest) {
  return Text:create(self:several(1, longest, function () { return self:anyWord(); }));
};

Author.inline = function (self) {
  choice = self.random:below(10);
  if (choice < 7) { return self:phrase(16); }
  if (choice < 9) { return Element:create("emphasis", List:of([self:phrase(3)])); }
  return Code:create(self:anyWord());
};

Author.prose = function (self, longest) {
  return self:several(2, longest, function () { return self:inline(); });
};

Author.paragraph = function (self) { return Paragraph:create("paragraph", self:prose(14)); };

Author.grid = function (self) {
  columns = self.random:between(2, 4);
  cell = function () { return Paragraph:create("cell", List:of([self:phrase(4)])); };
  return Grid:create("table", self:several(2, 6, function () {
    return Element:create("row", List:generate(columns, cell));
  }));
};

Author.listEntry = function (self, number, depth) {
  entry = NumberedParagraph:create("paragraph", number, self:prose(3));
  if (depth >= 2 || self.random:chance(80)) { return entry; }
  return Block:create("entry", List:of([entry, self:block(depth + 1)]));
};

Author.block = function (self, depth) {
  choice = self.random:below(100);
  if (choice < 62) { return self:paragraph(); }
  if (choice < 74) {
    return Block:create("quote", self:several(1, 2, function () { return self:paragraph(); }));
  }
  if (choice < 85) { return self:grid(); }
  return Block:create("list", self:several(2, 5, function (i) {
    return self:listEntry(i + 1, depth);
  }));
};

Author.section = function (self, number) {
  blocks = List:of([Heading:create("heading", number, List:of([self:phrase(6)]))]);
  self:several(4, 9, function () { return self:block(0); }):each(function (block) {
    blocks:add(block);
  });
  return Block:create("section", blocks);
};

function run(size, seed) {
  author = Author:create(Random:create(seed));
  book = Block:create("book", List:generate(size, function (i) { return author:section(i + 1); }));
  editions = List:of([
    Edition:create(3400, 5600, Style:create("roman", 10, Justified:create()),
      TotalFitBreaker:create()),
    Edition:create(2600, 4000, Style:create("roman", 12, Alignment:create()),
      FirstFitBreaker:create())
  ]);
  return editions:fold(seed, function (total, edition) {
    return mix(total, edition:typeset(book));
  });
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
  size = wordOr(0, 38);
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
