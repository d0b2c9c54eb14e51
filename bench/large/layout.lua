-- Typesets a generated book for two editions: cascades a style sheet over its elements, breaks
-- paragraphs into lines, builds boxes, fills pages, and paints them. Lengths are integers, in
-- tenths of a point. The size is the number of sections.

local ffi = require("ffi")

local abs, floor, max = math.abs, math.floor, math.max

local function class(parent)
  local methods = setmetatable({}, parent)
  methods.__index = methods
  return methods
end

local function generate(count, make)
  local items = {}
  for i = 1, count do items[i] = make(i) end
  return items
end

local function map(items, change)
  local results = {}
  for i, item in ipairs(items) do results[i] = change(item) end
  return results
end

local function filter(items, test)
  local results = {}
  for _, item in ipairs(items) do
    if test(item) then results[#results + 1] = item end
  end
  return results
end

local function fold(items, total, combine)
  for _, item in ipairs(items) do total = combine(total, item) end
  return total
end

local function includes(items, wanted)
  for _, item in ipairs(items) do
    if item == wanted then return true end
  end
  return false
end

local function slice(items, first, last)
  local results = {}
  for i = first, last or #items do results[#results + 1] = items[i] end
  return results
end

local function reverse(items)
  local count = #items
  for i = 1, count / 2 do items[i], items[count + 1 - i] = items[count + 1 - i], items[i] end
end

-- These are used above their definitions.
local FilteredSelector, DescendantSelector

local Random = class()

function Random.new(cls, seed)
  local self = setmetatable({}, cls)
  self.seed = seed
  return self
end

function Random:below(limit)
  self.seed = (self.seed * 1599 + 1598) % 1048573
  return self.seed % limit
end

function Random:between(low, high) return low + self:below(high - low + 1) end
function Random:chance(percent) return self:below(100) < percent end
function Random:pick(items) return items[self:below(#items) + 1] end

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local function mixText(checksum, text)
  local result = checksum
  for i = 1, #text do result = mix(result, text:byte(i)) end
  return result
end

local function sumOf(items, measure)
  return fold(items, 0, function(total, item) return total + measure(item) end)
end

local function largestOf(items, measure)
  return fold(items, 0, function(most, item) return max(most, measure(item)) end)
end

-- Fonts

local function glyphWidth(code)
  if code == 105 or code == 106 or code == 108 or code == 116 then return 280 end
  if code == 109 or code == 119 then return 780 end
  return 440 + code % 5 * 25
end

-- Remembers the width of each piece of text that it has measured.
local Font = class()

function Font.new(cls, points)
  local self = setmetatable({}, cls)
  self.points = points
  self.widths = {}
  return self
end

function Font:advance(code) return glyphWidth(code) end
function Font:lineHeight() return self.points * 12 end
function Font:spaceWidth() return self.points * 3 end

function Font:widthOf(text)
  local known = self.widths[text]
  if known ~= nil then return known end
  local units = 0
  for i = 1, #text do units = units + self:advance(text:byte(i)) end
  local width = floor(units * self.points / 100)
  self.widths[text] = width
  return width
end

local BoldFont = class(Font)
function BoldFont:advance(code) return Font.advance(self, code) + 45 end

local FixedFont = class(Font)
function FixedFont:advance(code) return 600 end
function FixedFont:spaceWidth() return self.points * 6 end

local FontCache = class()

function FontCache.new(cls)
  local self = setmetatable({}, cls)
  self.fonts = {}
  return self
end

function FontCache:load(face, points)
  if face == "bold" then return BoldFont:new(points) end
  return face == "fixed" and FixedFont:new(points) or Font:new(points)
end

function FontCache:fontFor(style)
  local key = style.face .. " " .. style.points
  if not self.fonts[key] then self.fonts[key] = self:load(style.face, style.points) end
  return self.fonts[key]
end

-- Styles

local Style = class()

function Style.new(cls, face, points, alignment)
  local self = setmetatable({}, cls)
  self.face = face
  self.points = points
  self.alignment = alignment
  self.spaceAbove = 0
  self.inset = 0
  self.firstIndent = 0
  self.keepsWithNext = false
  self.font = nil
  return self
end

function Style:inherited() return Style:new(self.face, self.points, self.alignment) end

-- An alignment says where a line starts and how much each space grows, given the room left over.
local Alignment = class()
function Alignment.new(cls) return setmetatable({}, cls) end
function Alignment:offset(slack) return 0 end
function Alignment:growth(slack, spaces) return 0 end

local Centred = class(Alignment)
function Centred:offset(slack) return floor(max(0, slack) / 2) end

local FlushRight = class(Alignment)
function FlushRight:offset(slack) return max(0, slack) end

local Justified = class(Alignment)

function Justified:growth(slack, spaces)
  return spaces == 0 and 0 or floor(max(0, slack) / spaces)
end

local Selector = class()
function Selector.new(cls) return setmetatable({}, cls) end
function Selector:inside(ancestor) return DescendantSelector:new(ancestor, self) end
function Selector:where(test) return FilteredSelector:new(self, test) end

local TagSelector = class(Selector)

function TagSelector.new(cls, tag)
  local self = Selector.new(cls)
  self.tag = tag
  return self
end

function TagSelector:specificity() return 1 end
function TagSelector:matches(element) return element.tag == self.tag end

FilteredSelector = class(Selector)

function FilteredSelector.new(cls, subject, test)
  local self = Selector.new(cls)
  self.subject = subject
  self.test = test
  return self
end

function FilteredSelector:specificity() return self.subject:specificity() + 10 end

function FilteredSelector:matches(element)
  return self.subject:matches(element) and self.test(element)
end

DescendantSelector = class(Selector)

function DescendantSelector.new(cls, ancestor, subject)
  local self = Selector.new(cls)
  self.ancestor = ancestor
  self.subject = subject
  return self
end

function DescendantSelector:specificity()
  return self.ancestor:specificity() + self.subject:specificity()
end

function DescendantSelector:matches(element)
  if not self.subject:matches(element) then return false end
  return element:hasAncestor(function(outer) return self.ancestor:matches(outer) end)
end

local StyleRule = class()

function StyleRule.new(cls, selector, order, declare)
  local self = setmetatable({}, cls)
  self.selector = selector
  self.rank = selector:specificity() * 1000 + order
  self.declare = declare
  return self
end

local StyleSheet = class()

function StyleSheet.new(cls)
  local self = setmetatable({}, cls)
  self.rules = {}
  self.fonts = FontCache:new()
  return self
end

function StyleSheet:rule(selector, declare)
  self.rules[#self.rules + 1] = StyleRule:new(selector, #self.rules, declare)
end

function StyleSheet:styleFor(element, outerStyle)
  local style = outerStyle:inherited()
  local matching = filter(self.rules, function(rule) return rule.selector:matches(element) end)
  table.sort(matching, function(a, b) return a.rank < b.rank end)
  for _, rule in ipairs(matching) do rule.declare(style) end
  style.font = self.fonts:fontFor(style)
  return style
end

local function tagged(tag)
  return TagSelector:new(tag)
end

local function houseStyle()
  local sheet = StyleSheet:new()
  local opening = tagged("paragraph"):where(function(element) return element:follows("heading") end)
  local firstRow = tagged("row"):where(function(element) return element.previous == nil end)
  sheet:rule(opening, function(style) style.firstIndent = 0 end)
  sheet:rule(tagged("paragraph"), function(style) style.firstIndent = 15 * style.points end)
  sheet:rule(tagged("heading"), function(style)
    style.face = "bold"
    style.points = style.points + 4
    style.spaceAbove = 180
    style.alignment = Centred:new()
    style.keepsWithNext = true
  end)
  sheet:rule(tagged("quote"), function(style)
    style.face = "italic"
    style.points = style.points - 1
    style.inset = 240
    style.spaceAbove = 60
  end)
  sheet:rule(tagged("emphasis"):inside(tagged("quote")), function(style) style.face = "roman" end)
  sheet:rule(tagged("emphasis"), function(style) style.face = "italic" end)
  sheet:rule(tagged("code"), function(style) style.face = "fixed" end)
  sheet:rule(tagged("list"), function(style) style.inset = 180 end)
  sheet:rule(tagged("paragraph"):inside(tagged("list")), function(style) style.firstIndent = 0 end)
  sheet:rule(tagged("table"), function(style) style.spaceAbove = 90 end)
  sheet:rule(tagged("cell"), function(style) style.alignment = FlushRight:new() end)
  sheet:rule(tagged("cell"):inside(firstRow), function(style) style.face = "bold" end)
  return sheet
end

-- What a paragraph is made of

local FORBIDDEN = 10000

local Item = class()

function Item.new(cls, width)
  local self = setmetatable({}, cls)
  self.width = width
  return self
end

function Item:isSpace() return false end
function Item:penalty() return FORBIDDEN end
function Item:widthAtBreak() return 0 end
function Item:height() return 0 end
function Item:paint(painter, x, y) end

local Fragment = class(Item)

function Fragment.new(cls, text, font)
  local self = Item.new(cls, font:widthOf(text))
  self.text = text
  self.font = font
  return self
end

function Fragment:height() return self.font:lineHeight() end
function Fragment:paint(painter, x, y) painter:drawText(x, y, self.text, self.font) end

local Space = class(Item)
function Space:isSpace() return true end
function Space:penalty() return 0 end

local SoftHyphen = class(Item)

function SoftHyphen.new(cls, font)
  local self = Item.new(cls, 0)
  self.hyphen = Fragment:new("-", font)
  return self
end

function SoftHyphen:penalty() return 50 end
function SoftHyphen:widthAtBreak() return self.hyphen.width end

local Anchor = class(Item)

function Anchor.new(cls, label)
  local self = Item.new(cls, 0)
  self.label = label
  return self
end

function Anchor:paint(painter, x, y) painter:mark(self.label) end

local function isVowel(code)
  return code == 97 or code == 101 or code == 105 or code == 111 or code == 117
end

-- A word may break before a consonant that stands between two vowels.
local function syllablesOf(word)
  local syllables = {}
  local start = 0
  for i = 3, #word - 2 do
    local isBetweenVowels = isVowel(word:byte(i - 1)) and isVowel(word:byte(i + 1))
    if isBetweenVowels and not isVowel(word:byte(i)) then
      syllables[#syllables + 1] = word:sub(start + 1, i - 1)
      start = i - 1
    end
  end
  syllables[#syllables + 1] = word:sub(start + 1, #word)
  return syllables
end

-- Line breaking

-- A place where a line may end, with the paragraph's width up to it and up to the next line.
local Breakpoint = class()

function Breakpoint.new(cls, place, item, before)
  local self = setmetatable({}, cls)
  self.place = place
  self.cost = item:penalty() * item:penalty()
  self.lineEnd = before + item:widthAtBreak()
  self.nextStart = before + item.width
  self.previous = nil
  self.demerits = 0
  return self
end

function Breakpoint:widthFrom(start) return self.lineEnd - start.nextStart end

local LineBreaker = class()
function LineBreaker.new(cls) return setmetatable({}, cls) end

-- The chosen breakpoints, in order. Each links to the one before it.
function LineBreaker:breakLines(items, width)
  local points = {}
  local before = 0
  for i = 1, #items do
    if items[i]:penalty() < FORBIDDEN then
      points[#points + 1] = Breakpoint:new(i - 1, items[i], before)
    end
    before = before + items[i].width
  end
  self:link(Breakpoint:new(-1, Space:new(0), 0), points, width)
  local chosen = {}
  local point = points[#points]
  while point.previous ~= nil do
    chosen[#chosen + 1] = point
    point = point.previous
  end
  reverse(chosen)
  return chosen
end

local FirstFitBreaker = class(LineBreaker)

function FirstFitBreaker:link(origin, points, width)
  local start = origin
  local latest = origin
  for _, point in ipairs(points) do
    if point:widthFrom(start) > width then start = latest end
    point.previous = start
    latest = point
  end
end

-- Finds the breaks with the least demerits over the whole paragraph, as Knuth and Plass do.
local TotalFitBreaker = class(LineBreaker)

function TotalFitBreaker:badness(slack, width)
  local looseness = floor(100 * abs(slack) / width)
  return looseness * looseness * looseness
end

function TotalFitBreaker:link(origin, points, width)
  local final = points[#points]
  local active = {origin}
  for _, point in ipairs(points) do
    while #active > 1 and point:widthFrom(active[1]) > width do active = slice(active, 2) end
    for _, start in ipairs(active) do
      local demerits = start.demerits + point.cost + 100
      if point ~= final then
        demerits = demerits + self:badness(width - point:widthFrom(start), width)
      end
      if point.previous == nil or demerits < point.demerits then
        point.previous = start
        point.demerits = demerits
      end
    end
    active[#active + 1] = point
  end
end

-- Boxes, which are stacked to make pages

local Box = class()

function Box.new(cls, left, height)
  local self = setmetatable({}, cls)
  self.left = left
  self.height = height
  self.keepsWithNext = false
  return self
end

function Box:isDiscardable() return false end

local Gap = class(Box)
function Gap:isDiscardable() return true end
function Gap:paint(painter, x, y) end

local LineBox = class(Box)

function LineBox.new(cls, left, items)
  local self = Box.new(cls, left, largestOf(items, function(item) return item:height() end))
  self.items = items
  self.growth = 0
  return self
end

function LineBox:align(alignment, slack, isLast)
  local spaces = #filter(self.items, function(item) return item:isSpace() end)
  self.left = self.left + alignment:offset(slack)
  if not isLast then self.growth = alignment:growth(slack, spaces) end
end

function LineBox:paint(painter, x, y)
  local pen = x + self.left
  for _, item in ipairs(self.items) do
    item:paint(painter, pen, y)
    pen = pen + item.width
    if item:isSpace() then pen = pen + self.growth end
  end
end

local Stack = class(Box)

function Stack.new(cls, boxes)
  local self = Box.new(cls, 0, sumOf(boxes, function(box) return box.height end))
  self.boxes = boxes
  return self
end

function Stack:paint(painter, x, y)
  local top = y
  for _, box in ipairs(self.boxes) do
    box:paint(painter, x, top)
    top = top + box.height
  end
end

local RowBox = class(Box)

function RowBox.new(cls, left, width, cells)
  local self = Box.new(cls, left, largestOf(cells, function(cell) return cell.height end) + 40)
  self.width = width
  self.cells = cells
  return self
end

function RowBox:paint(painter, x, y)
  painter:drawFrame(x + self.left, y, self.width, self.height)
  for _, cell in ipairs(self.cells) do cell:paint(painter, x, y + 20) end
end

-- A strip of the page, and the boxes that have been set in it.
local Column = class()

function Column.new(cls, breaker, left, width, boxes)
  local self = setmetatable({}, cls)
  self.breaker = breaker
  self.left = left
  self.width = width
  self.boxes = boxes
  return self
end

function Column:place(box) self.boxes[#self.boxes + 1] = box end

function Column:narrowed(by)
  return Column:new(self.breaker, self.left + by, self.width - by, self.boxes)
end

function Column:part(offset, width)
  return Column:new(self.breaker, self.left + offset, width, {})
end

-- The document

local Element = class()

function Element.new(cls, tag, children)
  local self = setmetatable({}, cls)
  self.tag = tag
  self.children = children
  self.parent = nil
  self.previous = nil
  self.style = nil
  local previous = nil
  for _, child in ipairs(children) do
    child.parent = self
    child.previous = previous
    previous = child
  end
  return self
end

function Element:follows(tag) return self.previous ~= nil and self.previous.tag == tag end

function Element:hasAncestor(test)
  return self.parent ~= nil and (test(self.parent) or self.parent:hasAncestor(test))
end

function Element:cascade(sheet, outerStyle)
  self.style = sheet:styleFor(self, outerStyle)
  for _, child in ipairs(self.children) do child:cascade(sheet, self.style) end
end

function Element:collect(items)
  for _, child in ipairs(self.children) do child:collect(items) end
end

function Element:letterCount()
  return sumOf(self.children, function(child) return child:letterCount() end)
end

local Text = class(Element)

function Text.new(cls, words)
  local self = Element.new(cls, "text", {})
  self.words = words
  return self
end

function Text:cascade(sheet, outerStyle) self.style = outerStyle end
function Text:letterCount() return sumOf(self.words, function(word) return #word end) end

function Text:collect(items)
  local font = self.style.font
  for _, word in ipairs(self.words) do
    local isFirst = true
    for _, syllable in ipairs(syllablesOf(word)) do
      if not isFirst then items[#items + 1] = SoftHyphen:new(font) end
      items[#items + 1] = Fragment:new(syllable, font)
      isFirst = false
    end
    items[#items + 1] = Space:new(font:spaceWidth())
  end
end

-- Is never hyphenated, and goes into the index.
local Code = class(Element)

function Code.new(cls, word)
  local self = Element.new(cls, "code", {})
  self.word = word
  return self
end

function Code:letterCount() return #self.word end

function Code:collect(items)
  items[#items + 1] = Anchor:new(self.word)
  items[#items + 1] = Fragment:new(self.word, self.style.font)
  items[#items + 1] = Space:new(self.style.font:spaceWidth())
end

local Block = class(Element)

function Block:layOut(column)
  if self.style.spaceAbove > 0 then column:place(Gap:new(0, self.style.spaceAbove)) end
  self:layOutContent(column:narrowed(self.style.inset))
end

function Block:layOutContent(column)
  for _, child in ipairs(self.children) do child:layOut(column) end
end

local Paragraph = class(Block)

function Paragraph:leadingItems() return {Item:new(self.style.firstIndent)} end

function Paragraph:layOutContent(column)
  local items = self:leadingItems()
  self:collect(items)
  local points = column.breaker:breakLines(items, column.width)
  local number = 0
  for _, point in ipairs(points) do
    local shown = slice(items, point.previous.place + 2, point.place)
    if point.cost > 0 then shown[#shown + 1] = items[point.place + 1].hyphen end
    local line = LineBox:new(column.left, shown)
    number = number + 1
    local following = #points - number
    local slack = column.width - point:widthFrom(point.previous)
    line:align(self.style.alignment, slack, following == 0)
    -- Neither the first line nor the last may be alone on its page.
    local guardsEdge = following == 1 or (number == 1 and following > 0)
    line.keepsWithNext = self.style.keepsWithNext or guardsEdge
    column:place(line)
  end
end

local NumberedParagraph = class(Paragraph)

function NumberedParagraph.new(cls, tag, number, children)
  local self = Paragraph.new(cls, tag, children)
  self.number = number
  return self
end

function NumberedParagraph:leadingItems()
  return {Fragment:new(self.number .. ".", self.style.font), Item:new(60)}
end

local Heading = class(NumberedParagraph)

function Heading:leadingItems()
  local items = NumberedParagraph.leadingItems(self)
  items[#items + 1] = Anchor:new("section " .. self.number)
  return items
end

-- Shares its width among the columns by how much text each has.
local Grid = class(Block)

function Grid:layOutContent(column)
  local weights = generate(#self.children[1].children, function(i)
    return 20 + largestOf(self.children, function(row) return row.children[i]:letterCount() end)
  end)
  local total = sumOf(weights, function(weight) return weight end)
  local widths = map(weights, function(weight) return floor(column.width * weight / total) end)
  for _, row in ipairs(self.children) do column:place(self:rowBox(row, column, widths)) end
end

function Grid:rowBox(row, column, widths)
  local cells = {}
  local offset = 0
  for i = 1, #widths do
    local part = column:part(offset, widths[i] - 40)
    row.children[i]:layOut(part)
    cells[#cells + 1] = Stack:new(part.boxes)
    offset = offset + widths[i]
  end
  return RowBox:new(column.left, column.width, cells)
end

-- Pages

local Paginator = class()

function Paginator.new(cls, height)
  local self = setmetatable({}, cls)
  self.height = height
  self.pages = {}
  self.boxes = {}
  self.used = 0
  return self
end

function Paginator:turnPage()
  self.pages[#self.pages + 1] = Stack:new(self.boxes)
  self.boxes = {}
  self.used = 0
end

function Paginator:placeTogether(group)
  local needed = sumOf(group, function(box) return box.height end)
  if self.used > 0 and self.used + needed > self.height then self:turnPage() end
  for _, box in ipairs(group) do
    if self.used > 0 or not box:isDiscardable() then
      self.boxes[#self.boxes + 1] = box
      self.used = self.used + box.height
    end
  end
end

function Paginator:paginate(boxes)
  local group = {}
  for _, box in ipairs(boxes) do
    group[#group + 1] = box
    if not box.keepsWithNext and not box:isDiscardable() then
      self:placeTogether(group)
      group = {}
    end
  end
  self:placeTogether(group)
  self:turnPage()
  return self.pages
end

local Painter = class()

function Painter.new(cls)
  local self = setmetatable({}, cls)
  self.pageNumber = 0
  return self
end

function Painter:drawText(x, y, text, font) end
function Painter:drawFrame(x, y, width, height) end
function Painter:mark(label) end

function Painter:paintAll(pages)
  for _, page in ipairs(pages) do
    self.pageNumber = self.pageNumber + 1
    page:paint(self, 360 + self.pageNumber % 2 * 180, 540)
  end
  return self:digest()
end

-- Stands for a printer: everything that it is told goes into a checksum.
local Plotter = class(Painter)

function Plotter.new(cls)
  local self = Painter.new(cls)
  self.checksum = 0
  return self
end

function Plotter:plot(x, y, detail) self.checksum = mix(self.checksum, x + 3 * y + detail) end
function Plotter:drawText(x, y, text, font) self:plot(x, y, text:byte(1) + font.points) end
function Plotter:drawFrame(x, y, width, height) self:plot(x, y, width + height) end
function Plotter:digest() return mix(self.checksum, self.pageNumber) end

local Indexer = class(Painter)

function Indexer.new(cls)
  local self = Painter.new(cls)
  self.pagesByLabel = {}
  self.labels = {}
  return self
end

function Indexer:mark(label)
  if not self.pagesByLabel[label] then
    self.pagesByLabel[label] = {}
    self.labels[#self.labels + 1] = label
  end
  local numbers = self.pagesByLabel[label]
  if not includes(numbers, self.pageNumber) then numbers[#numbers + 1] = self.pageNumber end
end

function Indexer:entryFor(label)
  return label .. ": " .. table.concat(self.pagesByLabel[label], ", ")
end

function Indexer:digest()
  return fold(map(self.labels, function(label) return self:entryFor(label) end), 0, mixText)
end

local Edition = class()

function Edition.new(cls, width, height, style, breaker)
  local self = setmetatable({}, cls)
  self.width = width
  self.height = height
  self.style = style
  self.breaker = breaker
  return self
end

function Edition:typeset(book)
  book:cascade(houseStyle(), self.style)
  local column = Column:new(self.breaker, 0, self.width, {})
  book:layOut(column)
  local pages = Paginator:new(self.height):paginate(column.boxes)
  return mix(Plotter:new():paintAll(pages), Indexer:new():paintAll(pages))
end

-- Writing the book

local ONSETS = {"b", "c", "d", "f", "l", "m", "n", "p", "r", "s", "t", "w", "st", "th", "gr"}
local RIMES = {"a", "e", "i", "o", "u", "a", "e", "an", "er", "ing", "ou", "est"}

local Author = class()

function Author.new(cls, random)
  local self = setmetatable({}, cls)
  self.random = random
  self.vocabulary = generate(600, function() return self:coinWord() end)
  return self
end

function Author:several(low, high, make) return generate(self.random:between(low, high), make) end

function Author:coinWord()
  local function syllable() return self.random:pick(ONSETS) .. self.random:pick(RIMES) end
  return table.concat(self:several(1, 4, syllable), "")
end

-- The first words of the vocabulary are the commonest.
function Author:anyWord()
  return self.vocabulary[self.random:below(self.random:between(1, 600)) + 1]
end

function Author:phrase(longest)
  return Text:new(self:several(1, longest, function() return self:anyWord() end))
end

function Author:inline()
  local choice = self.random:below(10)
  if choice < 7 then return self:phrase(16) end
  return choice < 9 and Element:new("emphasis", {self:phrase(3)}) or Code:new(self:anyWord())
end

function Author:prose(longest)
  return self:several(2, longest, function() return self:inline() end)
end

function Author:paragraph() return Paragraph:new("paragraph", self:prose(14)) end

function Author:grid()
  local columns = self.random:between(2, 4)
  local function cell() return Paragraph:new("cell", {self:phrase(4)}) end
  return Grid:new("table", self:several(2, 6, function()
    return Element:new("row", generate(columns, cell))
  end))
end

function Author:listEntry(number, depth)
  local entry = NumberedParagraph:new("paragraph", number, self:prose(3))
  if depth >= 2 or self.random:chance(80) then return entry end
  return Block:new("entry", {entry, self:block(depth + 1)})
end

function Author:block(depth)
  local choice = self.random:below(100)
  if choice < 62 then return self:paragraph() end
  if choice < 74 then
    return Block:new("quote", self:several(1, 2, function() return self:paragraph() end))
  end
  if choice < 85 then return self:grid() end
  return Block:new("list", self:several(2, 5, function(i) return self:listEntry(i, depth) end))
end

function Author:section(number)
  local blocks = {Heading:new("heading", number, {self:phrase(6)})}
  for _, block in ipairs(self:several(4, 9, function() return self:block(0) end)) do
    blocks[#blocks + 1] = block
  end
  return Block:new("section", blocks)
end

local function run(size, seed)
  local author = Author:new(Random:new(seed))
  local book = Block:new("book", generate(size, function(i) return author:section(i) end))
  local editions = {
    Edition:new(3400, 5600, Style:new("roman", 10, Justified:new()), TotalFitBreaker:new()),
    Edition:new(2600, 4000, Style:new("roman", 12, Alignment:new()), FirstFitBreaker:new()),
  }
  return fold(editions, seed, function(total, edition) return mix(total, edition:typeset(book)) end)
end

-- os.clock counts processor time, so read the monotonic clock as the other twins do.
ffi.cdef([[
  struct timespec { long seconds; long nanoseconds; };
  int clock_gettime(int clock, struct timespec *time);
]])

local function nanoTime()
  local CLOCK_MONOTONIC = ffi.os == "OSX" and 6 or 1
  local time = ffi.new("struct timespec")
  ffi.C.clock_gettime(CLOCK_MONOTONIC, time)
  return tonumber(time.seconds) * 1e9 + tonumber(time.nanoseconds)
end

local function main()
  local size = tonumber(arg[1]) or 38
  local rounds = tonumber(arg[2]) or 20
  local checksum = 1
  for _ = 1, rounds do
    local start = nanoTime()
    checksum = mix(checksum, run(size, checksum))
    local elapsed = nanoTime() - start
    print(string.format("round %d", elapsed / 1000))
  end
  print("result " .. checksum)
end

main()
