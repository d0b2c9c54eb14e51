// Plays a tournament of English draughts. The players search with alpha-beta, iterative deepening
// and a transposition table, and judge positions with evaluators put together from small strategy
// objects. The size is the number of moves played in a round.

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
List.isEmpty = function (self) { return self:size() == 0; };
List.at = function (self, index) { return self.items[index]; };
List.add = function (self, item) { push(self.items, item); };
List.removeLast = function (self) { return pop(self.items); };
List.copy = function (self) { return List:of(slice(self.items, 0, self:size())); };

List.each = function (self, action) {
  for (i = 0; i < self:size(); i = i + 1) { action(self:at(i)); }
};

List.some = function (self, test) {
  for (i = 0; i < self:size(); i = i + 1) {
    if (test(self:at(i))) { return true; }
  }
  return false;
};

List.fold = function (self, total, combine) {
  self:each(function (item) { total = combine(total, item); });
  return total;
};

List.sum = function (self, measure) {
  return self:fold(0, function (total, item) { return total + measure(item); });
};

List.count = function (self, test) {
  found = 0;
  self:each(function (item) { if (test(item)) { found = found + 1; } });
  return found;
};

List.filter = function (self, test) {
  results = List:create();
  self:each(function (item) { if (test(item)) { results:add(item); } });
  return results;
};

List.includes = function (self, wanted) {
  return self:some(function (item) { return item == wanted; });
};

// The first of the items that score highest.
List.best = function (self, measure) {
  winner = null;
  highest = 0;
  self:each(function (item) {
    score = measure(item);
    if (winner == null || score > highest) {
      winner = item;
      highest = score;
    }
  });
  return winner;
};

// An insertion sort, since the lists are short.
List.sort = function (self, isBefore) {
  items = self.items;
  for (i = 1; i < length(items); i = i + 1) {
    item = items[i];
    for (j = i; j > 0 && isBefore(item, items[j - 1]); j = j - 1) { items[j] = items[j - 1]; }
    items[j] = item;
  }
  return self;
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

Random.hashKey = function (self) { return self:below(32768) * 32768 + self:below(32768); };

// The board. Two rows take nine cells, one of them off the board, so that every diagonal step
// adds 4 or 5 and needs no test for the edge.

CELLS = 47;
FIRST_SQUARE = 6;
SQUARES = List:generate(32, function (i) { return FIRST_SQUARE + i + (i + 4) / 8; });
DIAGONALS = List:of([4, 5, -4, -5]);
KEYS = Random:create(2024);
TURN_KEY = KEYS:hashKey();

function rowOf(square) { return 2 * (square - FIRST_SQUARE) / 9; }
function columnOf(square) { return 2 * (square - FIRST_SQUARE) % 9; }

Side = new();
Side.create = function (class, index, homeRow, forward) {
  self = new(class);
  self.index = index;
  self.homeRow = homeRow;
  self.forward = List:of(forward);
  return self;
};

Side.progress = function (self, square) { return abs(rowOf(square) - self.homeRow); };

BLACK = Side:create(0, 0, [4, 5]);
WHITE = Side:create(1, 7, [-4, -5]);
BLACK.opponent = WHITE;
WHITE.opponent = BLACK;

// What a cell holds.
Occupant = new();
Occupant.create = function (class, side) {
  self = new(class);
  self.side = side;
  self.hashKeys = List:generate(CELLS, function (square) { return KEYS:hashKey(); });
  return self;
};

Occupant.isKing = function (self) { return false; };

Piece = new(Occupant);
Piece.addSteps = function (self, board, from, moves) {
  self:directions():each(function (direction) {
    if (board:isFree(from + direction)) { moves:add(Step:create(self, from, from + direction)); }
  });
};

Piece.canCapture = function (self, board, square, direction) {
  return board:at(square + direction).side == self.side.opponent
    && board:isFree(square + 2 * direction);
};

// Follows every chain of jumps. A captured piece stays until the move ends, but is taken once.
Piece.addJumps = function (self, board, from, square, taken, moves) {
  hasEnded = true;
  self:directions():each(function (direction) {
    if (self:canCapture(board, square, direction) && !taken:includes(square + direction)) {
      hasEnded = false;
      taken:add(square + direction);
      self:addJumps(board, from, square + 2 * direction, taken, moves);
      taken:removeLast();
    }
  });
  if (hasEnded && !taken:isEmpty()) { moves:add(Jump:over(self, from, square, taken:copy())); }
};

Man = new(Piece);
Man.symbol = "m";
Man.directions = function (self) { return self.side.forward; };

Man.arrivingAt = function (self, square) {
  if (self.side:progress(square) == 7) { return self.side.king; }
  return self;
};

King = new(Piece);
King.symbol = "k";
King.isKing = function (self) { return true; };
King.directions = function (self) { return DIAGONALS; };
King.arrivingAt = function (self, square) { return self; };

EMPTY = Occupant:create(null);
BORDER = Occupant:create(null);
BLACK.man = Man:create(BLACK);
BLACK.king = King:create(BLACK);
WHITE.man = Man:create(WHITE);
WHITE.king = King:create(WHITE);

Move = new();
Move.create = function (class, piece, from, to) {
  self = new(class);
  self.piece = piece;
  self.from = from;
  self.to = to;
  self.priority = 0;
  return self;
};

Move.id = function (self) { return self.from * CELLS + self.to; };

Move.apply = function (self, board) {
  board:remove(self.from);
  board:put(self.to, self.piece:arrivingAt(self.to));
  board:passTurn();
};

Move.undo = function (self, board) {
  board:passTurn();
  board:remove(self.to);
  board:put(self.from, self.piece);
};

Move.toText = function (self) {
  return self.piece.symbol + self.from + self.separator + self.to;
};

Step = new(Move);
Step.separator = "-";
Step.captures = function (self) { return 0; };
Step.isReversible = function (self) { return self.piece:isKing(); };

Jump = new(Move);
Jump.separator = "x";

Jump.over = function (class, piece, from, to, taken) {
  self = class:create(piece, from, to);
  self.taken = taken;
  self.victims = List:create();
  return self;
};

Jump.captures = function (self) { return self.taken:size(); };
Jump.isReversible = function (self) { return false; };

Jump.apply = function (self, board) {
  self.taken:each(function (square) { self.victims:add(board:remove(square)); });
  Move.apply(self, board);
};

Jump.undo = function (self, board) {
  Move.undo(self, board);
  for (i = self.taken:size() - 1; i >= 0; i = i - 1) {
    board:put(self.taken:at(i), self.victims:removeLast());
  }
};

Board = new();
Board.create = function (class) {
  self = new(class);
  self.cells = newArray(CELLS, BORDER);
  self.counts = [0, 0];
  self.turn = BLACK;
  self.hash = 0;
  SQUARES:each(function (square) {
    self.cells[square] = EMPTY;
    if (rowOf(square) < 3) { self:put(square, BLACK.man); }
    if (rowOf(square) > 4) { self:put(square, WHITE.man); }
  });
  return self;
};

Board.at = function (self, square) { return self.cells[square]; };
Board.isFree = function (self, square) { return self:at(square) == EMPTY; };
Board.population = function (self) { return self.counts[0] + self.counts[1]; };

Board.put = function (self, square, piece) {
  self.cells[square] = piece;
  self.counts[piece.side.index] = self.counts[piece.side.index] + 1;
  self.hash = self.hash ^ piece.hashKeys:at(square);
};

Board.remove = function (self, square) {
  piece = self:at(square);
  self.cells[square] = EMPTY;
  self.counts[piece.side.index] = self.counts[piece.side.index] - 1;
  self.hash = self.hash ^ piece.hashKeys:at(square);
  return piece;
};

Board.passTurn = function (self) {
  self.turn = self.turn.opponent;
  self.hash = self.hash ^ TURN_KEY;
};

Board.eachPiece = function (self, side, action) {
  SQUARES:each(function (square) {
    piece = self:at(square);
    if (piece.side == side) { action(piece, square); }
  });
};

Board.jumps = function (self) {
  moves = List:create();
  taken = List:create();
  self:eachPiece(self.turn, function (piece, square) {
    self.cells[square] = EMPTY; // A king may come round to where it started.
    piece:addJumps(self, square, square, taken, moves);
    self.cells[square] = piece;
  });
  return moves;
};

// A player who can jump must.
Board.legalMoves = function (self) {
  moves = self:jumps();
  if (moves:isEmpty()) {
    self:eachPiece(self.turn, function (piece, square) { piece:addSteps(self, square, moves); });
  }
  return moves;
};

Board.after = function (self, move, measure) {
  move:apply(self);
  result = measure();
  move:undo(self);
  return result;
};

Board.countLines = function (self, depth) {
  if (depth == 0) { return 1; }
  return self:legalMoves():sum(function (move) {
    return self:after(move, function () { return self:countLines(depth - 1); });
  });
};

// Evaluators. Each scores a position for the side to move.

// One that adds up a score for each piece.
Feature = new();
Feature.create = function (class, weight) {
  self = new(class);
  self.weight = weight;
  return self;
};

Feature.total = function (self, board, side) {
  total = 0;
  board:eachPiece(side, function (piece, square) {
    total = total + self:score(board, piece, square);
  });
  return total;
};

Feature.evaluate = function (self, board) {
  return self.weight * (self:total(board, board.turn) - self:total(board, board.turn.opponent));
};

Material = new(Feature);
Material.score = function (self, board, piece, square) {
  if (piece:isKing()) { return 14; }
  return 10;
};

Advancement = new(Feature);
Advancement.score = function (self, board, piece, square) {
  if (piece:isKing()) { return 7; }
  return piece.side:progress(square);
};

Centre = new(Feature);
Centre.score = function (self, board, piece, square) {
  return min(rowOf(square), 7 - rowOf(square)) + min(columnOf(square), 7 - columnOf(square));
};

HomeGuard = new(Feature);
HomeGuard.score = function (self, board, piece, square) {
  if (!piece:isKing() && piece.side:progress(square) == 0) { return 1; }
  return 0;
};

Mobility = new(Feature);
Mobility.score = function (self, board, piece, square) {
  return piece:directions():count(function (direction) {
    return board:isFree(square + direction);
  });
};

Cohesion = new(Feature);
Cohesion.score = function (self, board, piece, square) {
  return piece.side.forward:count(function (direction) {
    return board:at(square - direction).side == piece.side;
  });
};

// The side that is ahead gains by exchanging pieces.
Exchange = new(Feature);
Exchange.total = function (self, board, side) {
  return board.counts[side.index] * (24 - board:population());
};

// Kings close in on the nearest enemy.
Pursuit = new(Feature);
Pursuit.score = function (self, board, piece, square) {
  if (!piece:isKing()) { return 0; }
  nearest = 7;
  board:eachPiece(piece.side.opponent, function (enemy, other) {
    rows = abs(rowOf(square) - rowOf(other));
    nearest = min(nearest, max(rows, abs(columnOf(square) - columnOf(other))));
  });
  return 7 - nearest;
};

Blend = new();
Blend.create = function (class, parts) {
  self = new(class);
  self.parts = List:of(parts);
  return self;
};

Blend.evaluate = function (self, board) {
  return self.parts:sum(function (part) { return part:evaluate(board); });
};

Phased = new();
Phased.create = function (class, threshold, opening, ending) {
  self = new(class);
  self.threshold = threshold;
  self.opening = opening;
  self.ending = ending;
  return self;
};

Phased.evaluate = function (self, board) {
  if (board:population() > self.threshold) { return self.opening:evaluate(board); }
  return self.ending:evaluate(board);
};

// Search

WIN = 100000;
MAX_DEPTH = 12;
TABLE_SIZE = 4096;

// What an earlier search learnt about a position.
Entry = new();
Entry.create = function (class, hash, depth, score, moveId) {
  self = new(class);
  self.hash = hash;
  self.depth = depth;
  self.score = score;
  self.moveId = moveId;
  return self;
};

Exact = new(Entry);
Exact.settles = function (self, alpha, beta) { return true; };

LowerBound = new(Entry);
LowerBound.settles = function (self, alpha, beta) { return self.score >= beta; };

UpperBound = new(Entry);
UpperBound.settles = function (self, alpha, beta) { return self.score <= alpha; };

TranspositionTable = new();
TranspositionTable.create = function (class) {
  self = new(class);
  self.entries = newArray(TABLE_SIZE, null);
  return self;
};

TranspositionTable.find = function (self, hash) {
  entry = self.entries[hash % TABLE_SIZE];
  if (entry != null && entry.hash == hash) { return entry; }
  return null;
};

TranspositionTable.store = function (self, entry) {
  known = self:find(entry.hash);
  if (known == null || known.depth <= entry.depth) {
    self.entries[entry.hash % TABLE_SIZE] = entry;
  }
};

// Tries first the table's move, then long captures, then moves that caused cutoffs before.
MoveOrder = new();
MoveOrder.create = function (class) {
  self = new(class);
  self.killers = newArray(MAX_DEPTH, 0);
  self.history = newArray(CELLS * CELLS, 0);
  return self;
};

MoveOrder.priorityOf = function (self, move, entry, ply) {
  if (entry != null && entry.moveId == move:id()) { return 1000000; }
  if (move:captures() > 0) { return 100000 * move:captures(); }
  if (self.killers[ply] == move:id()) { return 50000; }
  return self.history[move:id()];
};

MoveOrder.arrange = function (self, moves, entry, ply) {
  moves:each(function (move) { move.priority = self:priorityOf(move, entry, ply); });
  return moves:sort(function (a, b) { return a.priority > b.priority; });
};

MoveOrder.noteCutoff = function (self, move, depth, ply) {
  self.killers[ply] = move:id();
  self.history[move:id()] = self.history[move:id()] + depth * depth;
};

AlphaBeta = new();
AlphaBeta.create = function (class, evaluator) {
  self = new(class);
  self.evaluator = evaluator;
  self.table = TranspositionTable:create();
  self.order = MoveOrder:create();
  self.nodes = 0;
  self.bestMove = null;
  return self;
};

// Plays out the forced captures, so that no position is judged in the middle of an exchange.
AlphaBeta.quiesce = function (self, board, alpha, beta) {
  self.nodes = self.nodes + 1;
  jumps = board:jumps();
  if (jumps:isEmpty()) { return self.evaluator:evaluate(board); }
  best = -WIN;
  jumps:some(function (jump) {
    jump:apply(board);
    best = max(best, -self:quiesce(board, -beta, -max(alpha, best)));
    jump:undo(board);
    return best >= beta;
  });
  return best;
};

AlphaBeta.scoreMove = function (self, board, isFirst, depth, ply, alpha, beta) {
  return -self:search(board, depth - 1, ply + 1, -beta, -alpha);
};

AlphaBeta.search = function (self, board, depth, ply, alpha, beta) {
  if (depth == 0) { return self:quiesce(board, alpha, beta); }
  self.nodes = self.nodes + 1;
  entry = self.table:find(board.hash);
  if (ply > 0 && entry != null && entry.depth >= depth && entry:settles(alpha, beta)) {
    return entry.score;
  }
  moves = self.order:arrange(board:legalMoves(), entry, ply);
  if (moves:isEmpty()) { return ply - WIN; }
  best = -2 * WIN;
  bestMove = null;
  for (i = 0; i < moves:size() && best < beta; i = i + 1) {
    move = moves:at(i);
    move:apply(board);
    score = self:scoreMove(board, i == 0, depth, ply, max(alpha, best), beta);
    move:undo(board);
    if (score > best) {
      best = score;
      bestMove = move;
    }
  }
  kind = Exact;
  if (best >= beta) {
    kind = LowerBound;
    self.order:noteCutoff(bestMove, depth, ply);
  } else if (best <= alpha) {
    kind = UpperBound;
  }
  self.table:store(kind:create(board.hash, depth, best, bestMove:id()));
  if (ply == 0) { self.bestMove = bestMove; }
  return best;
};

AlphaBeta.deepen = function (self, board, budget) {
  limit = self.nodes + budget;
  for (depth = 1; depth <= MAX_DEPTH && self.nodes < limit; depth = depth + 1) {
    self:search(board, depth, 0, -2 * WIN, 2 * WIN);
  }
  return self.bestMove;
};

// Expects the first move to be the best, and only checks that each other one is no better.
PrincipalVariation = new(AlphaBeta);
PrincipalVariation.scoreMove = function (self, board, isFirst, depth, ply, alpha, beta) {
  if (!isFirst) {
    score = -self:search(board, depth - 1, ply + 1, -alpha - 1, -alpha);
    if (score <= alpha || score >= beta) { return score; }
  }
  return AlphaBeta.scoreMove(self, board, isFirst, depth, ply, alpha, beta);
};

// Players

Player = new();
Player.create = function (class, name) {
  self = new(class);
  self.name = name;
  self.points = 0;
  return self;
};

Player.effort = function (self) { return 0; };

Player.move = function (self, board, moves) {
  if (moves:size() == 1) { return moves:at(0); }
  return self:choose(board, moves);
};

// Plays at random, but gives nothing away if it can help it.
CautiousPlayer = new(Player);
CautiousPlayer.using = function (class, name, random) {
  self = class:create(name);
  self.random = random;
  return self;
};

CautiousPlayer.choose = function (self, board, moves) {
  safe = moves:filter(function (move) {
    return board:after(move, function () { return board:jumps():isEmpty(); });
  });
  if (safe:isEmpty()) { safe = moves; }
  return safe:at(self.random:below(safe:size()));
};

GreedyPlayer = new(Player);
GreedyPlayer.using = function (class, name, evaluator) {
  self = class:create(name);
  self.evaluator = evaluator;
  return self;
};

GreedyPlayer.choose = function (self, board, moves) {
  return moves:best(function (move) {
    return -board:after(move, function () { return self.evaluator:evaluate(board); });
  });
};

SearchingPlayer = new(Player);
SearchingPlayer.using = function (class, name, searcher, budget) {
  self = class:create(name);
  self.searcher = searcher;
  self.budget = budget;
  return self;
};

SearchingPlayer.effort = function (self) { return self.searcher.nodes; };

SearchingPlayer.choose = function (self, board, moves) {
  return self.searcher:deepen(board, self.budget);
};

// The tournament

OPENING_MOVES = 4;
LONGEST_GAME = 90;
QUIET_LIMIT = 12;

Game = new();
Game.create = function (class, black, white) {
  self = new(class);
  self.players = [black, white];
  self.board = Board:create();
  self.record = List:create();
  self.quietMoves = 0;
  return self;
};

Game.playerOf = function (self, side) { return self.players[side.index]; };

Game.play = function (self, opener, limit) {
  board = self.board;
  while (self.record:size() < limit && self.quietMoves < QUIET_LIMIT) {
    moves = board:legalMoves();
    if (moves:isEmpty()) { return self:award(board.turn, 0); }
    player = self:playerOf(board.turn);
    if (self.record:size() < OPENING_MOVES) { player = opener; }
    move = player:move(board, moves);
    move:apply(board);
    self.record:add(move:toText());
    self.quietMoves = self.quietMoves + 1;
    if (!move:isReversible()) { self.quietMoves = 0; }
  }
  lead = Material:create(1):evaluate(board);
  return self:award(board.turn, 1 + max(-1, min(1, lead)));
};

Game.award = function (self, side, points) {
  player = self:playerOf(side);
  rival = self:playerOf(side.opponent);
  player.points = player.points + points;
  rival.points = rival.points + 2 - points;
};

function createPlayers(random) {
  material = Material:create(10);
  attacking = Blend:create([material, Advancement:create(2), Centre:create(1)]);
  defending = Blend:create([material, HomeGuard:create(9), Cohesion:create(3)]);
  roaming = Blend:create([material, Mobility:create(3), Exchange:create(1)]);
  hunting = Blend:create([material, Pursuit:create(4), Exchange:create(2)]);
  patient = Phased:create(14, defending, hunting);
  restless = Phased:create(10, roaming, hunting);
  return List:of([
    SearchingPlayer:using("counter", AlphaBeta:create(material), 60),
    SearchingPlayer:using("attacker", PrincipalVariation:create(attacking), 50),
    SearchingPlayer:using("defender", AlphaBeta:create(patient), 50),
    SearchingPlayer:using("rover", PrincipalVariation:create(restless), 50),
    GreedyPlayer:using("grabber", Blend:create([attacking, defending])),
    CautiousPlayer:using("drifter", random)
  ]);
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function mixText(checksum, text) {
  for (i = 0; i < length(text); i = i + 1) { checksum = mix(checksum, charCode(text, i)); }
  return checksum;
}

function run(size, seed) {
  random = Random:create(seed);
  players = createPlayers(random);
  opener = CautiousPlayer:using("opener", random);
  checksum = seed;
  remaining = size;
  for (number = 0; remaining > 0; number = number + 1) {
    game = Game:create(players:at(number % 6), players:at((number + 3) % 6));
    game:play(opener, min(remaining, LONGEST_GAME));
    remaining = remaining - game.record:size();
    checksum = game.record:fold(checksum, mixText);
  }
  players:sort(function (a, b) { return a.points > b.points; });
  return players:fold(checksum, function (total, player) {
    return mixText(total, player.name + " " + player.points + " " + player:effort());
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
  size = wordOr(0, 400);
  rounds = wordOr(1, 20);
  checksum = 1;
  for (round = 0; round < rounds; round = round + 1) {
    start = nanoTime();
    checksum = mix(checksum, run(size, checksum));
    elapsed = nanoTime() - start;
    println("round " + elapsed / 1000);
  }
  println("ways to play the first 5 moves: " + Board:create():countLines(5));
  println("result " + checksum);
}
