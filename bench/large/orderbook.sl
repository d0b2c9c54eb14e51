// An exchange's trading day: an opening auction, continuous matching by price and time, a closing
// auction and the reports. Traders of four kinds send eight kinds of order through risk checks, and
// listeners keep the accounts and the statistics. The size is the number of ticks in a day.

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
List.removeLast = function (self) { return pop(self.items); };
List.range = function (self, from, to) { return List:of(slice(self.items, from, to)); };
List.from = function (self, index) { return self:range(index, self:size()); };

List.insertAt = function (self, index, item) {
  self:add(item);
  for (i = self:size() - 1; i > index; i = i - 1) { self:put(i, self:at(i - 1)); }
  self:put(index, item);
};

List.removeAt = function (self, index) {
  for (i = index + 1; i < self:size(); i = i + 1) { self:put(i - 1, self:at(i)); }
  self:removeLast();
};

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

function min(a, b) {
  if (a < b) { return a; }
  return b;
}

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

// Prices are in cents. A side is also the sign of the change that it makes to a position.
BUY = 1;
SELL = -1;
HIGHEST_PRICE = 1000000;
SYMBOLS = List:of(["ACME", "BOLT", "CRUX", "DYNE", "EMBR", "FLUX"]);

// Orders

Order = new();

Order.create = function (class, trader, side, quantity, price) {
  self = new(class);
  self.id = 0;
  self.trader = trader;
  self.side = side;
  self.remaining = quantity;
  self.price = price;
  self.level = null;
  self.ahead = null;
  self.behind = null;
  return self;
};

Order.isFilled = function (self) { return self.remaining == 0; };
Order.isResting = function (self) { return self.level != null; };
Order.hasLimit = function (self) { return true; };
Order.joinsAuctions = function (self) { return false; };
Order.visible = function (self) { return self.remaining; };
Order.accepts = function (self, price) { return (self.price - price) * self.side >= 0; };
Order.fill = function (self, quantity) { self.remaining = self.remaining - quantity; };
Order.replenish = function (self) { return false; };

Order.execute = function (self, book) {
  book:match(self);
  if (!self:isFilled()) { self:handleRest(book); }
};

Order.handleRest = function (self, book) { book:expire(self); };

LimitOrder = new(Order);
LimitOrder.kind = function (self) { return "limit"; };
LimitOrder.joinsAuctions = function (self) { return true; };
LimitOrder.handleRest = function (self, book) { book:rest(self); };

MarketOrder = new(Order);
MarketOrder.create = function (class, trader, side, quantity) {
  return Order.create(class, trader, side, quantity, 0);
};

MarketOrder.kind = function (self) { return "market"; };
MarketOrder.hasLimit = function (self) { return false; };
MarketOrder.accepts = function (self, price) { return true; };

ImmediateOrder = new(Order);
ImmediateOrder.kind = function (self) { return "immediate or cancel"; };

FillOrKillOrder = new(ImmediateOrder);
FillOrKillOrder.kind = function (self) { return "fill or kill"; };

FillOrKillOrder.execute = function (self, book) {
  if (book:sideOf(-self.side):volumeWithin(self.price) >= self.remaining) {
    ImmediateOrder.execute(self, book);
  } else {
    book:expire(self);
  }
};

// Never takes liquidity: it steps back from a price at which it would trade.
PostOnlyOrder = new(LimitOrder);
PostOnlyOrder.kind = function (self) { return "post only"; };

PostOnlyOrder.execute = function (self, book) {
  best = book:sideOf(-self.side):best();
  if (best != null && self:accepts(best.price)) { self.price = best.price - self.side; }
  book:rest(self);
};

// Shows a part at a time. Each new part goes to the back of the queue.
IcebergOrder = new(LimitOrder);
IcebergOrder.create = function (class, trader, side, quantity, price, peak) {
  self = LimitOrder.create(class, trader, side, quantity, price);
  self.peak = peak;
  self.shown = peak;
  return self;
};

IcebergOrder.kind = function (self) { return "iceberg"; };
IcebergOrder.visible = function (self) { return min(self.shown, self.remaining); };

IcebergOrder.fill = function (self, quantity) {
  LimitOrder.fill(self, quantity);
  if (self:isResting()) { self.shown = max(0, self.shown - quantity); }
};

IcebergOrder.replenish = function (self) {
  if (self.shown > 0) { return false; }
  self.shown = self.peak;
  return true;
};

// Waits outside the book until a trade reaches its price.
StopOrder = new(Order);
StopOrder.kind = function (self) { return "stop"; };
StopOrder.execute = function (self, book) { book.stops:add(self); };

StopOrder.isTriggered = function (self, lastPrice) {
  return (lastPrice - self.price) * self.side >= 0;
};

StopOrder.activate = function (self) {
  return MarketOrder:create(self.trader, self.side, self.remaining);
};

StopLimitOrder = new(StopOrder);
StopLimitOrder.kind = function (self) { return "stop limit"; };

StopLimitOrder.activate = function (self) {
  return LimitOrder:create(self.trader, self.side, self.remaining, self.price + 3 * self.side);
};

// The book

// The orders at one price, oldest first.
Level = new();

Level.create = function (class, price) {
  self = new(class);
  self.price = price;
  self.first = null;
  self.last = null;
  self.volume = 0;
  return self;
};

Level.isEmpty = function (self) { return self.first == null; };

Level.append = function (self, order) {
  order.level = self;
  order.ahead = self.last;
  order.behind = null;
  if (self:isEmpty()) {
    self.first = order;
  } else {
    self.last.behind = order;
  }
  self.last = order;
  self.volume = self.volume + order.remaining;
};

Level.unlink = function (self, order) {
  if (order.ahead == null) {
    self.first = order.behind;
  } else {
    order.ahead.behind = order.behind;
  }
  if (order.behind == null) {
    self.last = order.ahead;
  } else {
    order.behind.ahead = order.ahead;
  }
  order.level = null;
  self.volume = self.volume - order.remaining;
};

Level.eachOrder = function (self, action) {
  order = self.first;
  while (order != null) {
    action(order);
    order = order.behind;
  }
};

Level.shownVolume = function (self) {
  total = 0;
  self:eachOrder(function (order) { total = total + order:visible(); });
  return total;
};

// Its levels are sorted with the best last, where most changes are.
BookSide = new();

BookSide.create = function (class, side) {
  self = new(class);
  self.side = side;
  self.levels = List:create();
  return self;
};

BookSide.best = function (self) {
  if (self.levels:size() == 0) { return null; }
  return self.levels:last();
};

BookSide.top = function (self, count) {
  return self.levels:from(max(0, self.levels:size() - count));
};

BookSide.placeOf = function (self, price) {
  low = 0;
  high = self.levels:size();
  while (low < high) {
    middle = (low + high) / 2;
    if ((self.levels:at(middle).price - price) * self.side < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
};

BookSide.enter = function (self, order) {
  place = self:placeOf(order.price);
  if (place == self.levels:size() || self.levels:at(place).price != order.price) {
    self.levels:insertAt(place, Level:create(order.price));
  }
  self.levels:at(place):append(order);
};

BookSide.withdraw = function (self, order) {
  level = order.level;
  level:unlink(order);
  if (level:isEmpty()) { self.levels:removeAt(self:placeOf(level.price)); }
};

BookSide.consume = function (self, order, quantity) {
  level = order.level;
  order:fill(quantity);
  level.volume = level.volume - quantity;
  if (order:isFilled()) {
    self:withdraw(order);
  } else if (order:replenish()) {
    level:unlink(order);
    level:append(order);
  }
};

BookSide.volumeWithin = function (self, price) {
  return sumOf(self.levels:from(self:placeOf(price)), function (level) { return level.volume; });
};

Trade = new();

Trade.create = function (class, book, taker, maker, price, quantity) {
  self = new(class);
  self.book = book;
  self.taker = taker;
  self.maker = maker;
  self.price = price;
  self.quantity = quantity;
  return self;
};

Trade.value = function (self) { return self.price * self.quantity; };

Book = new();

Book.create = function (class, exchange, symbol, price) {
  self = new(class);
  self.exchange = exchange;
  self.symbol = symbol;
  self.lastPrice = price;
  self.bids = BookSide:create(BUY);
  self.asks = BookSide:create(SELL);
  self.stops = List:create();
  return self;
};

Book.sideOf = function (self, side) {
  if (side == BUY) { return self.bids; }
  return self.asks;
};

Book.midPrice = function (self) {
  bid = self.bids:best();
  ask = self.asks:best();
  if (bid == null || ask == null) { return self.lastPrice; }
  return (bid.price + ask.price) / 2;
};

Book.rest = function (self, order) {
  self:sideOf(order.side):enter(order);
  self.exchange:publish(function (listener) { return listener:onRest(self, order); });
};

Book.expire = function (self, order) {
  self.exchange:publish(function (listener) { return listener:onCancel(self, order); });
};

Book.cancel = function (self, order) {
  if (!order:isResting()) { return; }
  self:sideOf(order.side):withdraw(order);
  self:expire(order);
};

Book.record = function (self, taker, maker, price, quantity) {
  trade = Trade:create(self, taker, maker, price, quantity);
  self.lastPrice = price;
  self.exchange:publish(function (listener) { return listener:onTrade(trade); });
};

Book.match = function (self, order) {
  opposite = self:sideOf(-order.side);
  while (!order:isFilled()) {
    level = opposite:best();
    if (level == null || !order:accepts(level.price)) { break; }
    maker = level.first;
    if (maker.trader == order.trader) {
      self:cancel(maker);
    } else {
      quantity = min(order.remaining, maker:visible());
      order:fill(quantity);
      opposite:consume(maker, quantity);
      self:record(order, maker, level.price, quantity);
    }
  }
};

Book.releaseStops = function (self) {
  price = self.lastPrice;
  due = self.stops:filter(function (order) { return order:isTriggered(price); });
  if (due:size() == 0) { return; }
  self.stops = self.stops:filter(function (order) { return !order:isTriggered(price); });
  due:each(function (order) { self.exchange:submit(self, order:activate()); });
};

// Trades all crossing orders at the one price that trades the most.
Book.uncross = function (self) {
  price = self.lastPrice;
  volume = 0;
  self.bids.levels:each(function (level) {
    demand = self.bids:volumeWithin(level.price);
    tradable = min(demand, self.asks:volumeWithin(level.price));
    if (tradable > volume) {
      volume = tradable;
      price = level.price;
    }
  });
  while (volume > 0) {
    buyer = self.bids:best().first;
    seller = self.asks:best().first;
    quantity = min(buyer.remaining, seller.remaining);
    self.bids:consume(buyer, quantity);
    self.asks:consume(seller, quantity);
    self:record(buyer, seller, price, quantity);
    volume = volume - quantity;
  }
};

// Sessions

AuctionSession = new();
AuctionSession.create = function (class) { return new(class); };
AuctionSession.admits = function (self, order) { return order:joinsAuctions(); };
AuctionSession.handle = function (self, book, order) { book:rest(order); };
AuctionSession.afterTick = function (self, book) {};
AuctionSession.finish = function (self, book) { book:uncross(); };

ContinuousSession = new();
ContinuousSession.create = function (class) { return new(class); };

ContinuousSession.admits = function (self, order) { return true; };
ContinuousSession.handle = function (self, book, order) { order:execute(book); };
ContinuousSession.afterTick = function (self, book) { book:releaseStops(); };

ContinuousSession.finish = function (self, book) {
  book.stops:each(function (order) { book:expire(order); });
  book.stops = List:create();
};

// Risk checks

Rule = new();

Rule.create = function (class, reason, limit) {
  self = new(class);
  self.reason = reason;
  self.limit = limit;
  return self;
};

Rule.forbids = function (self, book, order) { return self:measure(book, order) > self.limit; };

SizeRule = new(Rule);
SizeRule.measure = function (self, book, order) { return order.remaining * book.lastPrice; };

PriceBandRule = new(Rule);
PriceBandRule.forbids = function (self, book, order) {
  return order:hasLimit() && Rule.forbids(self, book, order);
};

PriceBandRule.measure = function (self, book, order) { return abs(order.price - book.lastPrice); };

PositionRule = new(Rule);
PositionRule.measure = function (self, book, order) {
  return order.trader.account:positionIn(book).shares * order.side + order.remaining;
};

// Accounts

Position = new();

Position.create = function (class, book) {
  self = new(class);
  self.book = book;
  self.shares = 0;
  return self;
};

Position.value = function (self) { return self.shares * self.book.lastPrice; };

Account = new();

Account.create = function (class, feeFor) {
  self = new(class);
  self.feeFor = feeFor;
  self.cash = 0;
  self.bySymbol = Map:create();
  self.positions = List:create();
  return self;
};

Account.positionIn = function (self, book) {
  position = self.bySymbol:get(book.symbol);
  if (position == null) {
    position = Position:create(book);
    self.bySymbol:set(book.symbol, position);
    self.positions:add(position);
  }
  return position;
};

Account.settle = function (self, trade, order) {
  fee = self.feeFor(trade, order == trade.maker);
  position = self:positionIn(trade.book);
  position.shares = position.shares + order.side * trade.quantity;
  self.cash = self.cash - (order.side * trade:value() + fee);
  return fee;
};

Account.worth = function (self) {
  return self.cash + sumOf(self.positions, function (position) { return position:value(); });
};

function flatFee(cents) {
  return function (trade, isMaker) { return cents; };
}

function proportionalFee(basisPoints) {
  return function (trade, isMaker) { return trade:value() * basisPoints / 10000; };
}

function rebatedFee(trade, isMaker) {
  if (isMaker) { return -(trade.quantity / 5); }
  return trade.quantity / 3;
}

// Listeners

Listener = new();
Listener.create = function (class) { return new(class); };
Listener.onAccept = function (self, book, order) {};
Listener.onReject = function (self, order, reason) {};
Listener.onRest = function (self, book, order) {};
Listener.onCancel = function (self, book, order) {};
Listener.onTrade = function (self, trade) {};
Listener.onTick = function (self, time) {};

ClearingHouse = new(Listener);
ClearingHouse.create = function (class) {
  self = Listener.create(class);
  self.fees = 0;
  self.turnover = 0;
  return self;
};

ClearingHouse.onTrade = function (self, trade) {
  List:of([trade.taker, trade.maker]):each(function (order) {
    self.fees = self.fees + order.trader.account:settle(trade, order);
    order.trader:onFill(trade, order);
  });
  self.turnover = self.turnover + trade:value();
};

ClearingHouse.report = function (self) {
  return List:of(["turnover " + self.turnover + ", fees " + self.fees]);
};

Tally = new(Listener);
Tally.create = function (class) {
  self = Listener.create(class);
  self.counts = Map:create();
  self.labels = List:create();
  return self;
};

Tally.bump = function (self, label) {
  count = self.counts:get(label);
  if (count == null) {
    self.labels:add(label);
    self.counts:set(label, 1);
  } else {
    self.counts:set(label, count + 1);
  }
};

Tally.report = function (self) {
  return self.labels:map(function (label) { return label + ": " + self.counts:get(label); });
};

OrderStatistics = new(Tally);
OrderStatistics.onAccept = function (self, book, order) { self:bump(order:kind()); };
OrderStatistics.onReject = function (self, order, reason) { self:bump(reason); };

// Notes large orders that are cancelled, and trades far from the middle of the book.
Surveillance = new(Tally);
Surveillance.onCancel = function (self, book, order) {
  if (order.remaining > 400) { self:bump(order.trader.name + " pulled " + book.symbol); }
};

Surveillance.onTrade = function (self, trade) {
  if (abs(trade.price - trade.book:midPrice()) > 6) { self:bump(trade.taker.trader.name); }
};

Candle = new();

Candle.create = function (class, price) {
  self = new(class);
  self.open = price;
  self.high = price;
  self.low = price;
  self.close = price;
  self.volume = 0;
  return self;
};

Candle.include = function (self, trade) {
  self.high = max(self.high, trade.price);
  self.low = min(self.low, trade.price);
  self.close = trade.price;
  self.volume = self.volume + trade.quantity;
};

Candle.describe = function (self) {
  return self.open + " " + self.high + " " + self.low + " " + self.close + " x" + self.volume;
};

Chart = new(Listener);
Chart.create = function (class, book, period) {
  self = Listener.create(class);
  self.book = book;
  self.period = period;
  self.current = Candle:create(book.lastPrice);
  self.candles = List:create();
  return self;
};

Chart.onTrade = function (self, trade) {
  if (trade.book == self.book) { self.current:include(trade); }
};

Chart.onTick = function (self, time) {
  if (time % self.period != 0) { return; }
  self.candles:add(self.current);
  self.current = Candle:create(self.current.close);
};

Chart.report = function (self) {
  return self.candles:filter(function (candle) {
    return candle.volume > 0;
  }):map(function (candle) {
    return candle:describe();
  });
};

// Stands for the market data that is sent out: every change, and now and then the top levels.
DepthFeed = new(Listener);
DepthFeed.create = function (class, books) {
  self = Listener.create(class);
  self.books = books;
  self.digest = 0;
  return self;
};

DepthFeed.send = function (self, price, quantity) {
  self.digest = mix(mix(self.digest, price), quantity);
};

DepthFeed.onRest = function (self, book, order) { self:send(order.price, order:visible()); };
DepthFeed.onCancel = function (self, book, order) { self:send(order.id, order.remaining); };
DepthFeed.onTrade = function (self, trade) { self:send(trade.price, trade.quantity); };

DepthFeed.onTick = function (self, time) {
  book = self.books:at(time % self.books:size());
  List:of([book.bids, book.asks]):each(function (side) {
    side:top(5):each(function (level) { self:send(level.price, level:shownVolume()); });
  });
};

DepthFeed.report = function (self) { return List:of(["feed " + self.digest]); };

// Traders

Trader = new();

Trader.create = function (class, name, exchange, feeFor) {
  self = new(class);
  self.name = name;
  self.exchange = exchange;
  self.random = exchange.random;
  self.account = Account:create(feeFor);
  return self;
};

Trader.anyBook = function (self) { return self.random:pick(self.exchange.books); };

Trader.anySide = function (self) {
  if (self.random:chance(50)) { return BUY; }
  return SELL;
};

Trader.onFill = function (self, trade, order) {};

Trader.send = function (self, book, order) {
  self.exchange:submit(book, order);
  return order;
};

// Quotes both sides of one book, and leans against its own position.
MarketMaker = new(Trader);
MarketMaker.create = function (class, name, exchange, book) {
  self = Trader.create(class, name, exchange, rebatedFee);
  self.book = book;
  self.quotes = List:create();
  return self;
};

MarketMaker.act = function (self) {
  if (self.random:chance(60)) { return; }
  self.quotes:each(function (quote) { self.book:cancel(quote); });
  shares = self.account:positionIn(self.book).shares;
  centre = self.book:midPrice();
  if (abs(shares) > 1500) { centre = centre - shares / abs(shares); }
  self.quotes = List:of([2, -2, 5, -5]):map(function (offset) {
    return self:quoteAt(centre, offset);
  });
};

MarketMaker.quoteAt = function (self, centre, offset) {
  side = SELL;
  if (offset < 0) { side = BUY; }
  quantity = 40 * abs(offset) + self.random:below(50);
  return self:send(self.book, PostOnlyOrder:create(self, side, quantity, centre + offset));
};

RetailTrader = new(Trader);
RetailTrader.create = function (class, name, exchange) {
  self = Trader.create(class, name, exchange, flatFee(95));
  self.cancellations = List:create();
  return self;
};

RetailTrader.act = function (self) {
  book = self:anyBook();
  side = self:anySide();
  quantity = 10 * self.random:between(1, 12);
  if (self.random:chance(25)) {
    self:send(book, MarketOrder:create(self, side, quantity));
    return;
  }
  price = book:midPrice() - side * self.random:between(-4, 26);
  order = self:send(book, LimitOrder:create(self, side, quantity, price));
  self.cancellations:add(function () { return book:cancel(order); });
  if (self.cancellations:size() > 40) {
    self.cancellations:each(function (cancellation) { cancellation(); });
    self.cancellations = List:create();
  }
};

// Follows a moving average, and guards what it gets with stop orders.
TrendFollower = new(Trader);
TrendFollower.create = function (class, name, exchange, book) {
  self = Trader.create(class, name, exchange, proportionalFee(2));
  self.book = book;
  self.prices = List:generate(8, function () { return book.lastPrice; });
  self.unguarded = List:create();
  return self;
};

TrendFollower.onFill = function (self, trade, order) {
  if (order:kind() == "immediate or cancel") { self.unguarded:add(trade); }
};

TrendFollower.guard = function (self, trade) {
  side = -trade.taker.side;
  price = trade.price + side * self.random:between(3, 8);
  if (self.random:chance(50)) { return StopOrder:create(self, side, trade.quantity, price); }
  return StopLimitOrder:create(self, side, trade.quantity, price);
};

TrendFollower.act = function (self) {
  price = self.book.lastPrice;
  self.prices:put(self.exchange.time % 8, price);
  trend = 8 * price - sumOf(self.prices, function (past) { return past; });
  if (abs(trend) > 16) {
    side = SELL;
    if (trend > 0) { side = BUY; }
    self:send(self.book, ImmediateOrder:create(self, side, 60, price + 2 * side));
  }
  if (self.unguarded:size() > 0 && self.book.stops:size() < 12) {
    self:send(self.book, self:guard(self.unguarded:removeLast()));
  }
};

Institution = new(Trader);
Institution.create = function (class, name, exchange) {
  self = Trader.create(class, name, exchange, proportionalFee(1));
  self.book = self:anyBook();
  self.working = null;
  return self;
};

Institution.act = function (self) {
  if (self.random:chance(75)) { return; }
  if (self.working != null) { self.book:cancel(self.working); }
  self.book = self:anyBook();
  side = self:anySide();
  quantity = 100 * self.random:between(2, 15);
  price = self.book:midPrice() + side * self.random:below(5);
  if (self.random:chance(40)) {
    self.working = self:send(self.book, FillOrKillOrder:create(self, side, quantity, price));
  } else {
    self.working = self:send(self.book, IcebergOrder:create(self, side, quantity, price, 100));
  }
};

// The exchange

Exchange = new();

Exchange.create = function (class, random) {
  self = new(class);
  self.random = random;
  self.time = 0;
  self.orderCount = 0;
  self.session = null;
  self.books = SYMBOLS:map(function (symbol) {
    return Book:create(self, symbol, random:between(8000, 12000));
  });
  self.rules = List:of([
    SizeRule:create("too large", 14000000),
    PriceBandRule:create("outside the band", 28),
    PositionRule:create("over the position limit", 9000)
  ]);
  self.listeners = List:of([ClearingHouse:create(), OrderStatistics:create(),
    Surveillance:create()]);
  self.listeners:add(DepthFeed:create(self.books));
  self.books:from(4):each(function (book) { self.listeners:add(Chart:create(book, 30)); });
  self.traders = List:generate(8, function (i) {
    return RetailTrader:create("retail " + i, self);
  });
  self.books:each(function (book) {
    self.traders:add(MarketMaker:create("maker " + book.symbol, self, book));
    self.traders:add(TrendFollower:create("follower " + book.symbol, self, book));
  });
  List:of(["pension", "insurer"]):each(function (name) {
    self.traders:add(Institution:create(name, self));
  });
  return self;
};

Exchange.publish = function (self, notify) {
  self.listeners:each(function (listener) { notify(listener); });
};

Exchange.objection = function (self, book, order) {
  if (!self.session:admits(order)) { return "not in this session"; }
  if (order.price < 0 || order.price > HIGHEST_PRICE) { return "no such price"; }
  broken = self.rules:find(function (rule) { return rule:forbids(book, order); });
  if (broken == null) { return null; }
  return broken.reason;
};

Exchange.submit = function (self, book, order) {
  reason = self:objection(book, order);
  if (reason != null) {
    self:publish(function (listener) { return listener:onReject(order, reason); });
    return;
  }
  self.orderCount = self.orderCount + 1;
  order.id = self.orderCount;
  self:publish(function (listener) { return listener:onAccept(book, order); });
  self.session:handle(book, order);
};

Exchange.tick = function (self) {
  self.time = self.time + 1;
  self.traders:each(function (trader) { trader:act(); });
  self.books:each(function (book) { self.session:afterTick(book); });
  self:publish(function (listener) { return listener:onTick(self.time); });
};

Exchange.hold = function (self, session, ticks) {
  self.session = session;
  for (i = 0; i < ticks; i = i + 1) { self:tick(); }
  self.books:each(function (book) { session:finish(book); });
};

Exchange.ranking = function (self) {
  traders = self.traders:filter(function (trader) { return trader.account.positions:size() > 0; });
  gains = traders:map(function (trader) { return trader.account:worth(); });
  gains:sort(function (a, b) { return b < a; });
  return gains:map(function (gain) { return "" + gain; });
};

function run(size, seed) {
  exchange = Exchange:create(Random:create(seed));
  auctionTicks = size / 20 + 1;
  exchange:hold(AuctionSession:create(), auctionTicks);
  exchange:hold(ContinuousSession:create(), size);
  exchange:hold(AuctionSession:create(), auctionTicks);
  reports = exchange.listeners:map(function (listener) { return listener:report(); });
  reports:add(exchange:ranking());
  return reports:fold(seed, function (total, report) { return report:fold(total, mixText); });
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
  size = wordOr(0, 1700);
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
