// An exchange's trading day: an opening auction, continuous matching by price and time, a closing
// auction and the reports. Traders of four kinds send eight kinds of order through risk checks, and
// listeners keep the accounts and the statistics. The size is the number of ticks in a day.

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

// Prices are in cents. A side is also the sign of the change that it makes to a position.
const BUY = 1;
const SELL = -1;
const HIGHEST_PRICE = 1000000;
const SYMBOLS = ["ACME", "BOLT", "CRUX", "DYNE", "EMBR", "FLUX"];

// Orders

class Order {
  constructor(trader, side, quantity, price) {
    this.id = 0;
    this.trader = trader;
    this.side = side;
    this.remaining = quantity;
    this.price = price;
    this.level = null;
    this.ahead = null;
    this.behind = null;
  }

  isFilled() { return this.remaining === 0; }
  isResting() { return this.level !== null; }
  hasLimit() { return true; }
  joinsAuctions() { return false; }
  visible() { return this.remaining; }
  accepts(price) { return (this.price - price) * this.side >= 0; }
  fill(quantity) { this.remaining -= quantity; }
  replenish() { return false; }

  execute(book) {
    book.match(this);
    if (!this.isFilled()) this.handleRest(book);
  }

  handleRest(book) { book.expire(this); }
}

class LimitOrder extends Order {
  kind() { return "limit"; }
  joinsAuctions() { return true; }
  handleRest(book) { book.rest(this); }
}

class MarketOrder extends Order {
  constructor(trader, side, quantity) {
    super(trader, side, quantity, 0);
  }

  kind() { return "market"; }
  hasLimit() { return false; }
  accepts(price) { return true; }
}

class ImmediateOrder extends Order {
  kind() { return "immediate or cancel"; }
}

class FillOrKillOrder extends ImmediateOrder {
  kind() { return "fill or kill"; }

  execute(book) {
    if (book.sideOf(-this.side).volumeWithin(this.price) >= this.remaining) {
      super.execute(book);
    } else {
      book.expire(this);
    }
  }
}

// Never takes liquidity: it steps back from a price at which it would trade.
class PostOnlyOrder extends LimitOrder {
  kind() { return "post only"; }

  execute(book) {
    const best = book.sideOf(-this.side).best();
    if (best !== null && this.accepts(best.price)) this.price = best.price - this.side;
    book.rest(this);
  }
}

// Shows a part at a time. Each new part goes to the back of the queue.
class IcebergOrder extends LimitOrder {
  constructor(trader, side, quantity, price, peak) {
    super(trader, side, quantity, price);
    this.peak = peak;
    this.shown = peak;
  }

  kind() { return "iceberg"; }
  visible() { return Math.min(this.shown, this.remaining); }

  fill(quantity) {
    super.fill(quantity);
    if (this.isResting()) this.shown = Math.max(0, this.shown - quantity);
  }

  replenish() {
    if (this.shown > 0) return false;
    this.shown = this.peak;
    return true;
  }
}

// Waits outside the book until a trade reaches its price.
class StopOrder extends Order {
  kind() { return "stop"; }
  execute(book) { book.stops.push(this); }
  isTriggered(lastPrice) { return (lastPrice - this.price) * this.side >= 0; }
  activate() { return new MarketOrder(this.trader, this.side, this.remaining); }
}

class StopLimitOrder extends StopOrder {
  kind() { return "stop limit"; }

  activate() {
    return new LimitOrder(this.trader, this.side, this.remaining, this.price + 3 * this.side);
  }
}

// The book

// The orders at one price, oldest first.
class Level {
  constructor(price) {
    this.price = price;
    this.first = null;
    this.last = null;
    this.volume = 0;
  }

  isEmpty() { return this.first === null; }

  append(order) {
    order.level = this;
    order.ahead = this.last;
    order.behind = null;
    if (this.isEmpty()) {
      this.first = order;
    } else {
      this.last.behind = order;
    }
    this.last = order;
    this.volume += order.remaining;
  }

  unlink(order) {
    if (order.ahead === null) {
      this.first = order.behind;
    } else {
      order.ahead.behind = order.behind;
    }
    if (order.behind === null) {
      this.last = order.ahead;
    } else {
      order.behind.ahead = order.ahead;
    }
    order.level = null;
    this.volume -= order.remaining;
  }

  eachOrder(action) {
    let order = this.first;
    while (order !== null) {
      action(order);
      order = order.behind;
    }
  }

  shownVolume() {
    let total = 0;
    this.eachOrder((order) => { total += order.visible(); });
    return total;
  }
}

// Its levels are sorted with the best last, where most changes are.
class BookSide {
  constructor(side) {
    this.side = side;
    this.levels = [];
  }

  best() { return this.levels.length === 0 ? null : this.levels[this.levels.length - 1]; }
  top(count) { return this.levels.slice(Math.max(0, this.levels.length - count)); }

  placeOf(price) {
    let low = 0;
    let high = this.levels.length;
    while (low < high) {
      const middle = Math.trunc((low + high) / 2);
      if ((this.levels[middle].price - price) * this.side < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  enter(order) {
    const place = this.placeOf(order.price);
    if (place === this.levels.length || this.levels[place].price !== order.price) {
      this.levels.splice(place, 0, new Level(order.price));
    }
    this.levels[place].append(order);
  }

  withdraw(order) {
    const level = order.level;
    level.unlink(order);
    if (level.isEmpty()) this.levels.splice(this.placeOf(level.price), 1);
  }

  consume(order, quantity) {
    const level = order.level;
    order.fill(quantity);
    level.volume -= quantity;
    if (order.isFilled()) {
      this.withdraw(order);
    } else if (order.replenish()) {
      level.unlink(order);
      level.append(order);
    }
  }

  volumeWithin(price) {
    return sumOf(this.levels.slice(this.placeOf(price)), (level) => level.volume);
  }
}

class Trade {
  constructor(book, taker, maker, price, quantity) {
    this.book = book;
    this.taker = taker;
    this.maker = maker;
    this.price = price;
    this.quantity = quantity;
  }

  value() { return this.price * this.quantity; }
}

class Book {
  constructor(exchange, symbol, price) {
    this.exchange = exchange;
    this.symbol = symbol;
    this.lastPrice = price;
    this.bids = new BookSide(BUY);
    this.asks = new BookSide(SELL);
    this.stops = [];
  }

  sideOf(side) { return side === BUY ? this.bids : this.asks; }

  midPrice() {
    const bid = this.bids.best();
    const ask = this.asks.best();
    if (bid === null || ask === null) return this.lastPrice;
    return Math.trunc((bid.price + ask.price) / 2);
  }

  rest(order) {
    this.sideOf(order.side).enter(order);
    this.exchange.publish((listener) => listener.onRest(this, order));
  }

  expire(order) { this.exchange.publish((listener) => listener.onCancel(this, order)); }

  cancel(order) {
    if (!order.isResting()) return;
    this.sideOf(order.side).withdraw(order);
    this.expire(order);
  }

  record(taker, maker, price, quantity) {
    const trade = new Trade(this, taker, maker, price, quantity);
    this.lastPrice = price;
    this.exchange.publish((listener) => listener.onTrade(trade));
  }

  match(order) {
    const opposite = this.sideOf(-order.side);
    while (!order.isFilled()) {
      const level = opposite.best();
      if (level === null || !order.accepts(level.price)) break;
      const maker = level.first;
      if (maker.trader === order.trader) {
        this.cancel(maker);
      } else {
        const quantity = Math.min(order.remaining, maker.visible());
        order.fill(quantity);
        opposite.consume(maker, quantity);
        this.record(order, maker, level.price, quantity);
      }
    }
  }

  releaseStops() {
    const price = this.lastPrice;
    const due = this.stops.filter((order) => order.isTriggered(price));
    if (due.length === 0) return;
    this.stops = this.stops.filter((order) => !order.isTriggered(price));
    for (const order of due) this.exchange.submit(this, order.activate());
  }

  // Trades all crossing orders at the one price that trades the most.
  uncross() {
    let price = this.lastPrice;
    let volume = 0;
    for (const level of this.bids.levels) {
      const demand = this.bids.volumeWithin(level.price);
      const tradable = Math.min(demand, this.asks.volumeWithin(level.price));
      if (tradable > volume) {
        volume = tradable;
        price = level.price;
      }
    }
    while (volume > 0) {
      const buyer = this.bids.best().first;
      const seller = this.asks.best().first;
      const quantity = Math.min(buyer.remaining, seller.remaining);
      this.bids.consume(buyer, quantity);
      this.asks.consume(seller, quantity);
      this.record(buyer, seller, price, quantity);
      volume -= quantity;
    }
  }
}

// Sessions

class AuctionSession {
  admits(order) { return order.joinsAuctions(); }
  handle(book, order) { book.rest(order); }
  afterTick(book) { return; }
  finish(book) { book.uncross(); }
}

class ContinuousSession {
  admits(order) { return true; }
  handle(book, order) { order.execute(book); }
  afterTick(book) { book.releaseStops(); }

  finish(book) {
    for (const order of book.stops) book.expire(order);
    book.stops = [];
  }
}

// Risk checks

class Rule {
  constructor(reason, limit) {
    this.reason = reason;
    this.limit = limit;
  }

  forbids(book, order) { return this.measure(book, order) > this.limit; }
}

class SizeRule extends Rule {
  measure(book, order) { return order.remaining * book.lastPrice; }
}

class PriceBandRule extends Rule {
  forbids(book, order) { return order.hasLimit() && super.forbids(book, order); }
  measure(book, order) { return Math.abs(order.price - book.lastPrice); }
}

class PositionRule extends Rule {
  measure(book, order) {
    return order.trader.account.positionIn(book).shares * order.side + order.remaining;
  }
}

// Accounts

class Position {
  constructor(book) {
    this.book = book;
    this.shares = 0;
  }

  value() { return this.shares * this.book.lastPrice; }
}

class Account {
  constructor(feeFor) {
    this.feeFor = feeFor;
    this.cash = 0;
    this.bySymbol = new Map();
    this.positions = [];
  }

  positionIn(book) {
    let position = this.bySymbol.get(book.symbol);
    if (position === undefined) {
      position = new Position(book);
      this.bySymbol.set(book.symbol, position);
      this.positions.push(position);
    }
    return position;
  }

  settle(trade, order) {
    const fee = this.feeFor(trade, order === trade.maker);
    const position = this.positionIn(trade.book);
    position.shares += order.side * trade.quantity;
    this.cash -= order.side * trade.value() + fee;
    return fee;
  }

  worth() { return this.cash + sumOf(this.positions, (position) => position.value()); }
}

function flatFee(cents) {
  return (trade, isMaker) => cents;
}

function proportionalFee(basisPoints) {
  return (trade, isMaker) => Math.trunc(trade.value() * basisPoints / 10000);
}

function rebatedFee(trade, isMaker) {
  return isMaker ? -Math.trunc(trade.quantity / 5) : Math.trunc(trade.quantity / 3);
}

// Listeners

class Listener {
  onAccept(book, order) { return; }
  onReject(order, reason) { return; }
  onRest(book, order) { return; }
  onCancel(book, order) { return; }
  onTrade(trade) { return; }
  onTick(time) { return; }
}

class ClearingHouse extends Listener {
  constructor() {
    super();
    this.fees = 0;
    this.turnover = 0;
  }

  onTrade(trade) {
    for (const order of [trade.taker, trade.maker]) {
      this.fees += order.trader.account.settle(trade, order);
      order.trader.onFill(trade, order);
    }
    this.turnover += trade.value();
  }

  report() { return [`turnover ${this.turnover}, fees ${this.fees}`]; }
}

class Tally extends Listener {
  constructor() {
    super();
    this.counts = new Map();
    this.labels = [];
  }

  bump(label) {
    const count = this.counts.get(label);
    if (count === undefined) {
      this.labels.push(label);
      this.counts.set(label, 1);
    } else {
      this.counts.set(label, count + 1);
    }
  }

  report() { return this.labels.map((label) => `${label}: ${this.counts.get(label)}`); }
}

class OrderStatistics extends Tally {
  onAccept(book, order) { this.bump(order.kind()); }
  onReject(order, reason) { this.bump(reason); }
}

// Notes large orders that are cancelled, and trades far from the middle of the book.
class Surveillance extends Tally {
  onCancel(book, order) {
    if (order.remaining > 400) this.bump(`${order.trader.name} pulled ${book.symbol}`);
  }

  onTrade(trade) {
    if (Math.abs(trade.price - trade.book.midPrice()) > 6) this.bump(trade.taker.trader.name);
  }
}

class Candle {
  constructor(price) {
    this.open = price;
    this.high = price;
    this.low = price;
    this.close = price;
    this.volume = 0;
  }

  include(trade) {
    this.high = Math.max(this.high, trade.price);
    this.low = Math.min(this.low, trade.price);
    this.close = trade.price;
    this.volume += trade.quantity;
  }

  describe() { return `${this.open} ${this.high} ${this.low} ${this.close} x${this.volume}`; }
}

class Chart extends Listener {
  constructor(book, period) {
    super();
    this.book = book;
    this.period = period;
    this.current = new Candle(book.lastPrice);
    this.candles = [];
  }

  onTrade(trade) {
    if (trade.book === this.book) this.current.include(trade);
  }

  onTick(time) {
    if (time % this.period !== 0) return;
    this.candles.push(this.current);
    this.current = new Candle(this.current.close);
  }

  report() {
    return this.candles.filter((candle) => candle.volume > 0).map((candle) => candle.describe());
  }
}

// Stands for the market data that is sent out: every change, and now and then the top levels.
class DepthFeed extends Listener {
  constructor(books) {
    super();
    this.books = books;
    this.digest = 0;
  }

  send(price, quantity) { this.digest = mix(mix(this.digest, price), quantity); }
  onRest(book, order) { this.send(order.price, order.visible()); }
  onCancel(book, order) { this.send(order.id, order.remaining); }
  onTrade(trade) { this.send(trade.price, trade.quantity); }

  onTick(time) {
    const book = this.books[time % this.books.length];
    for (const side of [book.bids, book.asks]) {
      for (const level of side.top(5)) this.send(level.price, level.shownVolume());
    }
  }

  report() { return [`feed ${this.digest}`]; }
}

// Traders

class Trader {
  constructor(name, exchange, feeFor) {
    this.name = name;
    this.exchange = exchange;
    this.random = exchange.random;
    this.account = new Account(feeFor);
  }

  anyBook() { return this.random.pick(this.exchange.books); }
  anySide() { return this.random.chance(50) ? BUY : SELL; }
  onFill(trade, order) { return; }

  send(book, order) {
    this.exchange.submit(book, order);
    return order;
  }
}

// Quotes both sides of one book, and leans against its own position.
class MarketMaker extends Trader {
  constructor(name, exchange, book) {
    super(name, exchange, rebatedFee);
    this.book = book;
    this.quotes = [];
  }

  act() {
    if (this.random.chance(60)) return;
    for (const quote of this.quotes) this.book.cancel(quote);
    const shares = this.account.positionIn(this.book).shares;
    let centre = this.book.midPrice();
    if (Math.abs(shares) > 1500) centre -= Math.trunc(shares / Math.abs(shares));
    this.quotes = [2, -2, 5, -5].map((offset) => this.quoteAt(centre, offset));
  }

  quoteAt(centre, offset) {
    const side = offset < 0 ? BUY : SELL;
    const quantity = 40 * Math.abs(offset) + this.random.below(50);
    return this.send(this.book, new PostOnlyOrder(this, side, quantity, centre + offset));
  }
}

class RetailTrader extends Trader {
  constructor(name, exchange) {
    super(name, exchange, flatFee(95));
    this.cancellations = [];
  }

  act() {
    const book = this.anyBook();
    const side = this.anySide();
    const quantity = 10 * this.random.between(1, 12);
    if (this.random.chance(25)) {
      this.send(book, new MarketOrder(this, side, quantity));
      return;
    }
    const price = book.midPrice() - side * this.random.between(-4, 26);
    const order = this.send(book, new LimitOrder(this, side, quantity, price));
    this.cancellations.push(() => book.cancel(order));
    if (this.cancellations.length > 40) {
      for (const cancellation of this.cancellations) cancellation();
      this.cancellations = [];
    }
  }
}

// Follows a moving average, and guards what it gets with stop orders.
class TrendFollower extends Trader {
  constructor(name, exchange, book) {
    super(name, exchange, proportionalFee(2));
    this.book = book;
    this.prices = generate(8, () => book.lastPrice);
    this.unguarded = [];
  }

  onFill(trade, order) {
    if (order.kind() === "immediate or cancel") this.unguarded.push(trade);
  }

  guard(trade) {
    const side = -trade.taker.side;
    const price = trade.price + side * this.random.between(3, 8);
    if (this.random.chance(50)) return new StopOrder(this, side, trade.quantity, price);
    return new StopLimitOrder(this, side, trade.quantity, price);
  }

  act() {
    const price = this.book.lastPrice;
    this.prices[this.exchange.time % 8] = price;
    const trend = 8 * price - sumOf(this.prices, (past) => past);
    if (Math.abs(trend) > 16) {
      const side = trend > 0 ? BUY : SELL;
      this.send(this.book, new ImmediateOrder(this, side, 60, price + 2 * side));
    }
    if (this.unguarded.length > 0 && this.book.stops.length < 12) {
      this.send(this.book, this.guard(this.unguarded.pop()));
    }
  }
}

class Institution extends Trader {
  constructor(name, exchange) {
    super(name, exchange, proportionalFee(1));
    this.book = this.anyBook();
    this.working = null;
  }

  act() {
    if (this.random.chance(75)) return;
    if (this.working !== null) this.book.cancel(this.working);
    this.book = this.anyBook();
    const side = this.anySide();
    const quantity = 100 * this.random.between(2, 15);
    const price = this.book.midPrice() + side * this.random.below(5);
    if (this.random.chance(40)) {
      this.working = this.send(this.book, new FillOrKillOrder(this, side, quantity, price));
    } else {
      this.working = this.send(this.book, new IcebergOrder(this, side, quantity, price, 100));
    }
  }
}

// The exchange

class Exchange {
  constructor(random) {
    this.random = random;
    this.time = 0;
    this.orderCount = 0;
    this.session = null;
    this.books = SYMBOLS.map((symbol) => new Book(this, symbol, random.between(8000, 12000)));
    this.rules = [
      new SizeRule("too large", 14000000),
      new PriceBandRule("outside the band", 28),
      new PositionRule("over the position limit", 9000),
    ];
    this.listeners = [new ClearingHouse(), new OrderStatistics(), new Surveillance()];
    this.listeners.push(new DepthFeed(this.books));
    for (const book of this.books.slice(4)) this.listeners.push(new Chart(book, 30));
    this.traders = generate(8, (i) => new RetailTrader(`retail ${i}`, this));
    for (const book of this.books) {
      this.traders.push(new MarketMaker(`maker ${book.symbol}`, this, book));
      this.traders.push(new TrendFollower(`follower ${book.symbol}`, this, book));
    }
    for (const name of ["pension", "insurer"]) this.traders.push(new Institution(name, this));
  }

  publish(notify) {
    for (const listener of this.listeners) notify(listener);
  }

  objection(book, order) {
    if (!this.session.admits(order)) return "not in this session";
    if (order.price < 0 || order.price > HIGHEST_PRICE) return "no such price";
    const broken = this.rules.find((rule) => rule.forbids(book, order));
    return broken === undefined ? null : broken.reason;
  }

  submit(book, order) {
    const reason = this.objection(book, order);
    if (reason !== null) {
      this.publish((listener) => listener.onReject(order, reason));
      return;
    }
    this.orderCount++;
    order.id = this.orderCount;
    this.publish((listener) => listener.onAccept(book, order));
    this.session.handle(book, order);
  }

  tick() {
    this.time++;
    for (const trader of this.traders) trader.act();
    for (const book of this.books) this.session.afterTick(book);
    this.publish((listener) => listener.onTick(this.time));
  }

  hold(session, ticks) {
    this.session = session;
    for (let i = 0; i < ticks; i++) this.tick();
    for (const book of this.books) session.finish(book);
  }

  ranking() {
    const traders = this.traders.filter((trader) => trader.account.positions.length > 0);
    const gains = traders.map((trader) => trader.account.worth());
    gains.sort((a, b) => b - a);
    return gains.map((gain) => `${gain}`);
  }
}

function run(size, seed) {
  const exchange = new Exchange(new Random(seed));
  const auctionTicks = Math.trunc(size / 20) + 1;
  exchange.hold(new AuctionSession(), auctionTicks);
  exchange.hold(new ContinuousSession(), size);
  exchange.hold(new AuctionSession(), auctionTicks);
  const reports = exchange.listeners.map((listener) => listener.report());
  reports.push(exchange.ranking());
  return reports.reduce((total, report) => report.reduce(mixText, total), seed);
}

function main() {
  const size = Number(process.argv[2]) || 1700;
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
