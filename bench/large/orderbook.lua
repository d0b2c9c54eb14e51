-- An exchange's trading day: an opening auction, continuous matching by price and time, a closing
-- auction and the reports. Traders of four kinds send eight kinds of order through risk checks, and
-- listeners keep the accounts and the statistics. The size is the number of ticks in a day.

local ffi = require("ffi")

local abs, floor, max, min = math.abs, math.floor, math.max, math.min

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

local function find(items, test)
  for _, item in ipairs(items) do
    if test(item) then return item end
  end
  return nil
end

local function slice(items, first, last)
  local results = {}
  for i = first, last or #items do results[#results + 1] = items[i] end
  return results
end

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

-- Prices are in cents. A side is also the sign of the change that it makes to a position.
local BUY = 1
local SELL = -1
local HIGHEST_PRICE = 1000000
local SYMBOLS = {"ACME", "BOLT", "CRUX", "DYNE", "EMBR", "FLUX"}

-- Orders

local Order = class()

function Order.new(cls, trader, side, quantity, price)
  local self = setmetatable({}, cls)
  self.id = 0
  self.trader = trader
  self.side = side
  self.remaining = quantity
  self.price = price
  self.level = nil
  self.ahead = nil
  self.behind = nil
  return self
end

function Order:isFilled() return self.remaining == 0 end
function Order:isResting() return self.level ~= nil end
function Order:hasLimit() return true end
function Order:joinsAuctions() return false end
function Order:visible() return self.remaining end
function Order:accepts(price) return (self.price - price) * self.side >= 0 end
function Order:fill(quantity) self.remaining = self.remaining - quantity end
function Order:replenish() return false end

function Order:execute(book)
  book:match(self)
  if not self:isFilled() then self:handleRest(book) end
end

function Order:handleRest(book) book:expire(self) end

local LimitOrder = class(Order)
function LimitOrder:kind() return "limit" end
function LimitOrder:joinsAuctions() return true end
function LimitOrder:handleRest(book) book:rest(self) end

local MarketOrder = class(Order)

function MarketOrder.new(cls, trader, side, quantity)
  return Order.new(cls, trader, side, quantity, 0)
end

function MarketOrder:kind() return "market" end
function MarketOrder:hasLimit() return false end
function MarketOrder:accepts(price) return true end

local ImmediateOrder = class(Order)
function ImmediateOrder:kind() return "immediate or cancel" end

local FillOrKillOrder = class(ImmediateOrder)

function FillOrKillOrder:kind() return "fill or kill" end

function FillOrKillOrder:execute(book)
  if book:sideOf(-self.side):volumeWithin(self.price) >= self.remaining then
    ImmediateOrder.execute(self, book)
  else
    book:expire(self)
  end
end

-- Never takes liquidity: it steps back from a price at which it would trade.
local PostOnlyOrder = class(LimitOrder)

function PostOnlyOrder:kind() return "post only" end

function PostOnlyOrder:execute(book)
  local best = book:sideOf(-self.side):best()
  if best ~= nil and self:accepts(best.price) then self.price = best.price - self.side end
  book:rest(self)
end

-- Shows a part at a time. Each new part goes to the back of the queue.
local IcebergOrder = class(LimitOrder)

function IcebergOrder.new(cls, trader, side, quantity, price, peak)
  local self = LimitOrder.new(cls, trader, side, quantity, price)
  self.peak = peak
  self.shown = peak
  return self
end

function IcebergOrder:kind() return "iceberg" end
function IcebergOrder:visible() return min(self.shown, self.remaining) end

function IcebergOrder:fill(quantity)
  LimitOrder.fill(self, quantity)
  if self:isResting() then self.shown = max(0, self.shown - quantity) end
end

function IcebergOrder:replenish()
  if self.shown > 0 then return false end
  self.shown = self.peak
  return true
end

-- Waits outside the book until a trade reaches its price.
local StopOrder = class(Order)
function StopOrder:kind() return "stop" end
function StopOrder:execute(book) book.stops[#book.stops + 1] = self end
function StopOrder:isTriggered(lastPrice) return (lastPrice - self.price) * self.side >= 0 end
function StopOrder:activate() return MarketOrder:new(self.trader, self.side, self.remaining) end

local StopLimitOrder = class(StopOrder)

function StopLimitOrder:kind() return "stop limit" end

function StopLimitOrder:activate()
  return LimitOrder:new(self.trader, self.side, self.remaining, self.price + 3 * self.side)
end

-- The book

-- The orders at one price, oldest first.
local Level = class()

function Level.new(cls, price)
  local self = setmetatable({}, cls)
  self.price = price
  self.first = nil
  self.last = nil
  self.volume = 0
  return self
end

function Level:isEmpty() return self.first == nil end

function Level:append(order)
  order.level = self
  order.ahead = self.last
  order.behind = nil
  if self:isEmpty() then
    self.first = order
  else
    self.last.behind = order
  end
  self.last = order
  self.volume = self.volume + order.remaining
end

function Level:unlink(order)
  if order.ahead == nil then
    self.first = order.behind
  else
    order.ahead.behind = order.behind
  end
  if order.behind == nil then
    self.last = order.ahead
  else
    order.behind.ahead = order.ahead
  end
  order.level = nil
  self.volume = self.volume - order.remaining
end

function Level:eachOrder(action)
  local order = self.first
  while order ~= nil do
    action(order)
    order = order.behind
  end
end

function Level:shownVolume()
  local total = 0
  self:eachOrder(function(order) total = total + order:visible() end)
  return total
end

-- Its levels are sorted with the best last, where most changes are.
local BookSide = class()

function BookSide.new(cls, side)
  local self = setmetatable({}, cls)
  self.side = side
  self.levels = {}
  return self
end

function BookSide:best()
  if #self.levels == 0 then return nil end
  return self.levels[#self.levels]
end

function BookSide:top(count) return slice(self.levels, max(0, #self.levels - count) + 1) end

function BookSide:placeOf(price)
  local low = 0
  local high = #self.levels
  while low < high do
    local middle = floor((low + high) / 2)
    if (self.levels[middle + 1].price - price) * self.side < 0 then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

function BookSide:enter(order)
  local place = self:placeOf(order.price)
  if place == #self.levels or self.levels[place + 1].price ~= order.price then
    table.insert(self.levels, place + 1, Level:new(order.price))
  end
  self.levels[place + 1]:append(order)
end

function BookSide:withdraw(order)
  local level = order.level
  level:unlink(order)
  if level:isEmpty() then table.remove(self.levels, self:placeOf(level.price) + 1) end
end

function BookSide:consume(order, quantity)
  local level = order.level
  order:fill(quantity)
  level.volume = level.volume - quantity
  if order:isFilled() then
    self:withdraw(order)
  elseif order:replenish() then
    level:unlink(order)
    level:append(order)
  end
end

function BookSide:volumeWithin(price)
  return sumOf(slice(self.levels, self:placeOf(price) + 1), function(level) return level.volume end)
end

local Trade = class()

function Trade.new(cls, book, taker, maker, price, quantity)
  local self = setmetatable({}, cls)
  self.book = book
  self.taker = taker
  self.maker = maker
  self.price = price
  self.quantity = quantity
  return self
end

function Trade:value() return self.price * self.quantity end

local Book = class()

function Book.new(cls, exchange, symbol, price)
  local self = setmetatable({}, cls)
  self.exchange = exchange
  self.symbol = symbol
  self.lastPrice = price
  self.bids = BookSide:new(BUY)
  self.asks = BookSide:new(SELL)
  self.stops = {}
  return self
end

function Book:sideOf(side) return side == BUY and self.bids or self.asks end

function Book:midPrice()
  local bid = self.bids:best()
  local ask = self.asks:best()
  if bid == nil or ask == nil then return self.lastPrice end
  return floor((bid.price + ask.price) / 2)
end

function Book:rest(order)
  self:sideOf(order.side):enter(order)
  self.exchange:publish(function(listener) return listener:onRest(self, order) end)
end

function Book:expire(order)
  self.exchange:publish(function(listener) return listener:onCancel(self, order) end)
end

function Book:cancel(order)
  if not order:isResting() then return end
  self:sideOf(order.side):withdraw(order)
  self:expire(order)
end

function Book:record(taker, maker, price, quantity)
  local trade = Trade:new(self, taker, maker, price, quantity)
  self.lastPrice = price
  self.exchange:publish(function(listener) return listener:onTrade(trade) end)
end

function Book:match(order)
  local opposite = self:sideOf(-order.side)
  while not order:isFilled() do
    local level = opposite:best()
    if level == nil or not order:accepts(level.price) then break end
    local maker = level.first
    if maker.trader == order.trader then
      self:cancel(maker)
    else
      local quantity = min(order.remaining, maker:visible())
      order:fill(quantity)
      opposite:consume(maker, quantity)
      self:record(order, maker, level.price, quantity)
    end
  end
end

function Book:releaseStops()
  local price = self.lastPrice
  local due = filter(self.stops, function(order) return order:isTriggered(price) end)
  if #due == 0 then return end
  self.stops = filter(self.stops, function(order) return not order:isTriggered(price) end)
  for _, order in ipairs(due) do self.exchange:submit(self, order:activate()) end
end

-- Trades all crossing orders at the one price that trades the most.
function Book:uncross()
  local price = self.lastPrice
  local volume = 0
  for _, level in ipairs(self.bids.levels) do
    local demand = self.bids:volumeWithin(level.price)
    local tradable = min(demand, self.asks:volumeWithin(level.price))
    if tradable > volume then
      volume = tradable
      price = level.price
    end
  end
  while volume > 0 do
    local buyer = self.bids:best().first
    local seller = self.asks:best().first
    local quantity = min(buyer.remaining, seller.remaining)
    self.bids:consume(buyer, quantity)
    self.asks:consume(seller, quantity)
    self:record(buyer, seller, price, quantity)
    volume = volume - quantity
  end
end

-- Sessions

local AuctionSession = class()
function AuctionSession.new(cls) return setmetatable({}, cls) end
function AuctionSession:admits(order) return order:joinsAuctions() end
function AuctionSession:handle(book, order) book:rest(order) end
function AuctionSession:afterTick(book) end
function AuctionSession:finish(book) book:uncross() end

local ContinuousSession = class()
function ContinuousSession.new(cls) return setmetatable({}, cls) end

function ContinuousSession:admits(order) return true end
function ContinuousSession:handle(book, order) order:execute(book) end
function ContinuousSession:afterTick(book) book:releaseStops() end

function ContinuousSession:finish(book)
  for _, order in ipairs(book.stops) do book:expire(order) end
  book.stops = {}
end

-- Risk checks

local Rule = class()

function Rule.new(cls, reason, limit)
  local self = setmetatable({}, cls)
  self.reason = reason
  self.limit = limit
  return self
end

function Rule:forbids(book, order) return self:measure(book, order) > self.limit end

local SizeRule = class(Rule)
function SizeRule:measure(book, order) return order.remaining * book.lastPrice end

local PriceBandRule = class(Rule)

function PriceBandRule:forbids(book, order)
  return order:hasLimit() and Rule.forbids(self, book, order)
end

function PriceBandRule:measure(book, order) return abs(order.price - book.lastPrice) end

local PositionRule = class(Rule)

function PositionRule:measure(book, order)
  return order.trader.account:positionIn(book).shares * order.side + order.remaining
end

-- Accounts

local Position = class()

function Position.new(cls, book)
  local self = setmetatable({}, cls)
  self.book = book
  self.shares = 0
  return self
end

function Position:value() return self.shares * self.book.lastPrice end

local Account = class()

function Account.new(cls, feeFor)
  local self = setmetatable({}, cls)
  self.feeFor = feeFor
  self.cash = 0
  self.bySymbol = {}
  self.positions = {}
  return self
end

function Account:positionIn(book)
  local position = self.bySymbol[book.symbol]
  if position == nil then
    position = Position:new(book)
    self.bySymbol[book.symbol] = position
    self.positions[#self.positions + 1] = position
  end
  return position
end

function Account:settle(trade, order)
  local fee = self.feeFor(trade, order == trade.maker)
  local position = self:positionIn(trade.book)
  position.shares = position.shares + order.side * trade.quantity
  self.cash = self.cash - (order.side * trade:value() + fee)
  return fee
end

function Account:worth()
  return self.cash + sumOf(self.positions, function(position) return position:value() end)
end

local function flatFee(cents)
  return function(trade, isMaker) return cents end
end

local function proportionalFee(basisPoints)
  return function(trade, isMaker) return floor(trade:value() * basisPoints / 10000) end
end

local function rebatedFee(trade, isMaker)
  return isMaker and -floor(trade.quantity / 5) or floor(trade.quantity / 3)
end

-- Listeners

local Listener = class()
function Listener.new(cls) return setmetatable({}, cls) end
function Listener:onAccept(book, order) end
function Listener:onReject(order, reason) end
function Listener:onRest(book, order) end
function Listener:onCancel(book, order) end
function Listener:onTrade(trade) end
function Listener:onTick(time) end

local ClearingHouse = class(Listener)

function ClearingHouse.new(cls)
  local self = Listener.new(cls)
  self.fees = 0
  self.turnover = 0
  return self
end

function ClearingHouse:onTrade(trade)
  for _, order in ipairs({trade.taker, trade.maker}) do
    self.fees = self.fees + order.trader.account:settle(trade, order)
    order.trader:onFill(trade, order)
  end
  self.turnover = self.turnover + trade:value()
end

function ClearingHouse:report() return {"turnover " .. self.turnover .. ", fees " .. self.fees} end

local Tally = class(Listener)

function Tally.new(cls)
  local self = Listener.new(cls)
  self.counts = {}
  self.labels = {}
  return self
end

function Tally:bump(label)
  local count = self.counts[label]
  if count == nil then
    self.labels[#self.labels + 1] = label
    self.counts[label] = 1
  else
    self.counts[label] = count + 1
  end
end

function Tally:report()
  return map(self.labels, function(label) return label .. ": " .. self.counts[label] end)
end

local OrderStatistics = class(Tally)
function OrderStatistics:onAccept(book, order) self:bump(order:kind()) end
function OrderStatistics:onReject(order, reason) self:bump(reason) end

-- Notes large orders that are cancelled, and trades far from the middle of the book.
local Surveillance = class(Tally)

function Surveillance:onCancel(book, order)
  if order.remaining > 400 then self:bump(order.trader.name .. " pulled " .. book.symbol) end
end

function Surveillance:onTrade(trade)
  if abs(trade.price - trade.book:midPrice()) > 6 then self:bump(trade.taker.trader.name) end
end

local Candle = class()

function Candle.new(cls, price)
  local self = setmetatable({}, cls)
  self.open = price
  self.high = price
  self.low = price
  self.close = price
  self.volume = 0
  return self
end

function Candle:include(trade)
  self.high = max(self.high, trade.price)
  self.low = min(self.low, trade.price)
  self.close = trade.price
  self.volume = self.volume + trade.quantity
end

function Candle:describe()
  return self.open .. " " .. self.high .. " " .. self.low .. " " .. self.close .. " x" ..
    self.volume
end

local Chart = class(Listener)

function Chart.new(cls, book, period)
  local self = Listener.new(cls)
  self.book = book
  self.period = period
  self.current = Candle:new(book.lastPrice)
  self.candles = {}
  return self
end

function Chart:onTrade(trade)
  if trade.book == self.book then self.current:include(trade) end
end

function Chart:onTick(time)
  if time % self.period ~= 0 then return end
  self.candles[#self.candles + 1] = self.current
  self.current = Candle:new(self.current.close)
end

function Chart:report()
  return map(filter(self.candles, function(candle)
    return candle.volume > 0
  end), function(candle)
    return candle:describe()
  end)
end

-- Stands for the market data that is sent out: every change, and now and then the top levels.
local DepthFeed = class(Listener)

function DepthFeed.new(cls, books)
  local self = Listener.new(cls)
  self.books = books
  self.digest = 0
  return self
end

function DepthFeed:send(price, quantity) self.digest = mix(mix(self.digest, price), quantity) end
function DepthFeed:onRest(book, order) self:send(order.price, order:visible()) end
function DepthFeed:onCancel(book, order) self:send(order.id, order.remaining) end
function DepthFeed:onTrade(trade) self:send(trade.price, trade.quantity) end

function DepthFeed:onTick(time)
  local book = self.books[time % #self.books + 1]
  for _, side in ipairs({book.bids, book.asks}) do
    for _, level in ipairs(side:top(5)) do self:send(level.price, level:shownVolume()) end
  end
end

function DepthFeed:report() return {"feed " .. self.digest} end

-- Traders

local Trader = class()

function Trader.new(cls, name, exchange, feeFor)
  local self = setmetatable({}, cls)
  self.name = name
  self.exchange = exchange
  self.random = exchange.random
  self.account = Account:new(feeFor)
  return self
end

function Trader:anyBook() return self.random:pick(self.exchange.books) end
function Trader:anySide() return self.random:chance(50) and BUY or SELL end
function Trader:onFill(trade, order) end

function Trader:send(book, order)
  self.exchange:submit(book, order)
  return order
end

-- Quotes both sides of one book, and leans against its own position.
local MarketMaker = class(Trader)

function MarketMaker.new(cls, name, exchange, book)
  local self = Trader.new(cls, name, exchange, rebatedFee)
  self.book = book
  self.quotes = {}
  return self
end

function MarketMaker:act()
  if self.random:chance(60) then return end
  for _, quote in ipairs(self.quotes) do self.book:cancel(quote) end
  local shares = self.account:positionIn(self.book).shares
  local centre = self.book:midPrice()
  if abs(shares) > 1500 then centre = centre - floor(shares / abs(shares)) end
  self.quotes = map({2, -2, 5, -5}, function(offset) return self:quoteAt(centre, offset) end)
end

function MarketMaker:quoteAt(centre, offset)
  local side = offset < 0 and BUY or SELL
  local quantity = 40 * abs(offset) + self.random:below(50)
  return self:send(self.book, PostOnlyOrder:new(self, side, quantity, centre + offset))
end

local RetailTrader = class(Trader)

function RetailTrader.new(cls, name, exchange)
  local self = Trader.new(cls, name, exchange, flatFee(95))
  self.cancellations = {}
  return self
end

function RetailTrader:act()
  local book = self:anyBook()
  local side = self:anySide()
  local quantity = 10 * self.random:between(1, 12)
  if self.random:chance(25) then
    self:send(book, MarketOrder:new(self, side, quantity))
    return
  end
  local price = book:midPrice() - side * self.random:between(-4, 26)
  local order = self:send(book, LimitOrder:new(self, side, quantity, price))
  self.cancellations[#self.cancellations + 1] = function() return book:cancel(order) end
  if #self.cancellations > 40 then
    for _, cancellation in ipairs(self.cancellations) do cancellation() end
    self.cancellations = {}
  end
end

-- Follows a moving average, and guards what it gets with stop orders.
local TrendFollower = class(Trader)

function TrendFollower.new(cls, name, exchange, book)
  local self = Trader.new(cls, name, exchange, proportionalFee(2))
  self.book = book
  self.prices = generate(8, function() return book.lastPrice end)
  self.unguarded = {}
  return self
end

function TrendFollower:onFill(trade, order)
  if order:kind() == "immediate or cancel" then self.unguarded[#self.unguarded + 1] = trade end
end

function TrendFollower:guard(trade)
  local side = -trade.taker.side
  local price = trade.price + side * self.random:between(3, 8)
  if self.random:chance(50) then return StopOrder:new(self, side, trade.quantity, price) end
  return StopLimitOrder:new(self, side, trade.quantity, price)
end

function TrendFollower:act()
  local price = self.book.lastPrice
  self.prices[self.exchange.time % 8 + 1] = price
  local trend = 8 * price - sumOf(self.prices, function(past) return past end)
  if abs(trend) > 16 then
    local side = trend > 0 and BUY or SELL
    self:send(self.book, ImmediateOrder:new(self, side, 60, price + 2 * side))
  end
  if #self.unguarded > 0 and #self.book.stops < 12 then
    self:send(self.book, self:guard(table.remove(self.unguarded)))
  end
end

local Institution = class(Trader)

function Institution.new(cls, name, exchange)
  local self = Trader.new(cls, name, exchange, proportionalFee(1))
  self.book = self:anyBook()
  self.working = nil
  return self
end

function Institution:act()
  if self.random:chance(75) then return end
  if self.working ~= nil then self.book:cancel(self.working) end
  self.book = self:anyBook()
  local side = self:anySide()
  local quantity = 100 * self.random:between(2, 15)
  local price = self.book:midPrice() + side * self.random:below(5)
  if self.random:chance(40) then
    self.working = self:send(self.book, FillOrKillOrder:new(self, side, quantity, price))
  else
    self.working = self:send(self.book, IcebergOrder:new(self, side, quantity, price, 100))
  end
end

-- The exchange

local Exchange = class()

function Exchange.new(cls, random)
  local self = setmetatable({}, cls)
  self.random = random
  self.time = 0
  self.orderCount = 0
  self.session = nil
  self.books = map(SYMBOLS, function(symbol)
    return Book:new(self, symbol, random:between(8000, 12000))
  end)
  self.rules = {
    SizeRule:new("too large", 14000000),
    PriceBandRule:new("outside the band", 28),
    PositionRule:new("over the position limit", 9000),
  }
  self.listeners = {ClearingHouse:new(), OrderStatistics:new(), Surveillance:new()}
  self.listeners[#self.listeners + 1] = DepthFeed:new(self.books)
  for _, book in ipairs(slice(self.books, 5)) do
    self.listeners[#self.listeners + 1] = Chart:new(book, 30)
  end
  self.traders = generate(8, function(i) return RetailTrader:new("retail " .. (i - 1), self) end)
  for _, book in ipairs(self.books) do
    self.traders[#self.traders + 1] = MarketMaker:new("maker " .. book.symbol, self, book)
    self.traders[#self.traders + 1] = TrendFollower:new("follower " .. book.symbol, self, book)
  end
  for _, name in ipairs({"pension", "insurer"}) do
    self.traders[#self.traders + 1] = Institution:new(name, self)
  end
  return self
end

function Exchange:publish(notify)
  for _, listener in ipairs(self.listeners) do notify(listener) end
end

function Exchange:objection(book, order)
  if not self.session:admits(order) then return "not in this session" end
  if order.price < 0 or order.price > HIGHEST_PRICE then return "no such price" end
  local broken = find(self.rules, function(rule) return rule:forbids(book, order) end)
  if broken == nil then return nil end
  return broken.reason
end

function Exchange:submit(book, order)
  local reason = self:objection(book, order)
  if reason ~= nil then
    self:publish(function(listener) return listener:onReject(order, reason) end)
    return
  end
  self.orderCount = self.orderCount + 1
  order.id = self.orderCount
  self:publish(function(listener) return listener:onAccept(book, order) end)
  self.session:handle(book, order)
end

function Exchange:tick()
  self.time = self.time + 1
  for _, trader in ipairs(self.traders) do trader:act() end
  for _, book in ipairs(self.books) do self.session:afterTick(book) end
  self:publish(function(listener) return listener:onTick(self.time) end)
end

function Exchange:hold(session, ticks)
  self.session = session
  for _ = 1, ticks do self:tick() end
  for _, book in ipairs(self.books) do session:finish(book) end
end

function Exchange:ranking()
  local traders = filter(self.traders, function(trader) return #trader.account.positions > 0 end)
  local gains = map(traders, function(trader) return trader.account:worth() end)
  table.sort(gains, function(a, b) return b < a end)
  return map(gains, function(gain) return tostring(gain) end)
end

local function run(size, seed)
  local exchange = Exchange:new(Random:new(seed))
  local auctionTicks = floor(size / 20) + 1
  exchange:hold(AuctionSession:new(), auctionTicks)
  exchange:hold(ContinuousSession:new(), size)
  exchange:hold(AuctionSession:new(), auctionTicks)
  local reports = map(exchange.listeners, function(listener) return listener:report() end)
  reports[#reports + 1] = exchange:ranking()
  return fold(reports, seed, function(total, report) return fold(report, total, mixText) end)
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
  local size = tonumber(arg[1]) or 1700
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
