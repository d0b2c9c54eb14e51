// Plays a tournament of English draughts. The players search with alpha-beta, iterative deepening
// and a transposition table, and judge positions with evaluators put together from small strategy
// objects. The size is the number of moves played in a round.

"use strict";

const generate = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);
const count = (items, test) => items.reduce((found, item) => (test(item) ? found + 1 : found), 0);

// The first of the items that score highest.
function bestOf(items, measure) {
  let winner = null;
  let highest = 0;
  for (const item of items) {
    const score = measure(item);
    if (winner === null || score > highest) {
      winner = item;
      highest = score;
    }
  }
  return winner;
}

// An insertion sort, since the lists are short.
function sort(items, isBefore) {
  for (let i = 1; i < items.length; i++) {
    const item = items[i];
    let j = i;
    for (; j > 0 && isBefore(item, items[j - 1]); j--) items[j] = items[j - 1];
    items[j] = item;
  }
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

  hashKey() { return this.below(32768) * 32768 + this.below(32768); }
}

// The board. Two rows take nine cells, one of them off the board, so that every diagonal step
// adds 4 or 5 and needs no test for the edge.

const CELLS = 47;
const FIRST_SQUARE = 6;
const SQUARES = generate(32, (i) => FIRST_SQUARE + i + Math.floor((i + 4) / 8));
const DIAGONALS = [4, 5, -4, -5];
const KEYS = new Random(2024);
const TURN_KEY = KEYS.hashKey();

const rowOf = (square) => Math.floor(2 * (square - FIRST_SQUARE) / 9);
const columnOf = (square) => 2 * (square - FIRST_SQUARE) % 9;

class Side {
  constructor(index, homeRow, forward) {
    this.index = index;
    this.homeRow = homeRow;
    this.forward = forward;
  }

  progress(square) { return Math.abs(rowOf(square) - this.homeRow); }
}

const BLACK = new Side(0, 0, [4, 5]);
const WHITE = new Side(1, 7, [-4, -5]);
BLACK.opponent = WHITE;
WHITE.opponent = BLACK;

// What a cell holds.
class Occupant {
  constructor(side) {
    this.side = side;
    this.hashKeys = generate(CELLS, () => KEYS.hashKey());
  }

  isKing() { return false; }
}

class Piece extends Occupant {
  addSteps(board, from, moves) {
    for (const direction of this.directions()) {
      if (board.isFree(from + direction)) moves.push(new Step(this, from, from + direction));
    }
  }

  canCapture(board, square, direction) {
    return board.at(square + direction).side === this.side.opponent
      && board.isFree(square + 2 * direction);
  }

  // Follows every chain of jumps. A captured piece stays until the move ends, but is taken once.
  addJumps(board, from, square, taken, moves) {
    let hasEnded = true;
    for (const direction of this.directions()) {
      if (this.canCapture(board, square, direction) && !taken.includes(square + direction)) {
        hasEnded = false;
        taken.push(square + direction);
        this.addJumps(board, from, square + 2 * direction, taken, moves);
        taken.pop();
      }
    }
    if (hasEnded && taken.length > 0) moves.push(new Jump(this, from, square, taken.slice()));
  }
}

class Man extends Piece {
  get symbol() { return "m"; }
  directions() { return this.side.forward; }
  arrivingAt(square) { return this.side.progress(square) === 7 ? this.side.king : this; }
}

class King extends Piece {
  get symbol() { return "k"; }
  isKing() { return true; }
  directions() { return DIAGONALS; }
  arrivingAt(square) { return this; }
}

const EMPTY = new Occupant(null);
const BORDER = new Occupant(null);
BLACK.man = new Man(BLACK);
BLACK.king = new King(BLACK);
WHITE.man = new Man(WHITE);
WHITE.king = new King(WHITE);

class Move {
  constructor(piece, from, to) {
    this.piece = piece;
    this.from = from;
    this.to = to;
    this.priority = 0;
  }

  id() { return this.from * CELLS + this.to; }

  apply(board) {
    board.remove(this.from);
    board.put(this.to, this.piece.arrivingAt(this.to));
    board.passTurn();
  }

  undo(board) {
    board.passTurn();
    board.remove(this.to);
    board.put(this.from, this.piece);
  }

  toText() { return this.piece.symbol + this.from + this.separator + this.to; }
}

class Step extends Move {
  get separator() { return "-"; }
  captures() { return 0; }
  isReversible() { return this.piece.isKing(); }
}

class Jump extends Move {
  constructor(piece, from, to, taken) {
    super(piece, from, to);
    this.taken = taken;
    this.victims = [];
  }

  get separator() { return "x"; }
  captures() { return this.taken.length; }
  isReversible() { return false; }

  apply(board) {
    this.taken.forEach((square) => this.victims.push(board.remove(square)));
    super.apply(board);
  }

  undo(board) {
    super.undo(board);
    for (let i = this.taken.length - 1; i >= 0; i--) board.put(this.taken[i], this.victims.pop());
  }
}

class Board {
  constructor() {
    this.cells = new Array(CELLS).fill(BORDER);
    this.counts = [0, 0];
    this.turn = BLACK;
    this.hash = 0;
    for (const square of SQUARES) {
      this.cells[square] = EMPTY;
      if (rowOf(square) < 3) this.put(square, BLACK.man);
      if (rowOf(square) > 4) this.put(square, WHITE.man);
    }
  }

  at(square) { return this.cells[square]; }
  isFree(square) { return this.at(square) === EMPTY; }
  population() { return this.counts[0] + this.counts[1]; }

  put(square, piece) {
    this.cells[square] = piece;
    this.counts[piece.side.index]++;
    this.hash ^= piece.hashKeys[square];
  }

  remove(square) {
    const piece = this.at(square);
    this.cells[square] = EMPTY;
    this.counts[piece.side.index]--;
    this.hash ^= piece.hashKeys[square];
    return piece;
  }

  passTurn() {
    this.turn = this.turn.opponent;
    this.hash ^= TURN_KEY;
  }

  eachPiece(side, action) {
    SQUARES.forEach((square) => {
      const piece = this.at(square);
      if (piece.side === side) action(piece, square);
    });
  }

  jumps() {
    const moves = [];
    const taken = [];
    this.eachPiece(this.turn, (piece, square) => {
      this.cells[square] = EMPTY; // A king may come round to where it started.
      piece.addJumps(this, square, square, taken, moves);
      this.cells[square] = piece;
    });
    return moves;
  }

  // A player who can jump must.
  legalMoves() {
    const moves = this.jumps();
    if (moves.length === 0) {
      this.eachPiece(this.turn, (piece, square) => piece.addSteps(this, square, moves));
    }
    return moves;
  }

  after(move, measure) {
    move.apply(this);
    const result = measure();
    move.undo(this);
    return result;
  }

  countLines(depth) {
    if (depth === 0) return 1;
    return sum(this.legalMoves(), (move) => this.after(move, () => this.countLines(depth - 1)));
  }
}

// Evaluators. Each scores a position for the side to move.

// One that adds up a score for each piece.
class Feature {
  constructor(weight) {
    this.weight = weight;
  }

  total(board, side) {
    let total = 0;
    board.eachPiece(side, (piece, square) => { total += this.score(board, piece, square); });
    return total;
  }

  evaluate(board) {
    return this.weight * (this.total(board, board.turn) - this.total(board, board.turn.opponent));
  }
}

class Material extends Feature {
  score(board, piece, square) { return piece.isKing() ? 14 : 10; }
}

class Advancement extends Feature {
  score(board, piece, square) { return piece.isKing() ? 7 : piece.side.progress(square); }
}

class Centre extends Feature {
  score(board, piece, square) {
    return Math.min(rowOf(square), 7 - rowOf(square))
      + Math.min(columnOf(square), 7 - columnOf(square));
  }
}

class HomeGuard extends Feature {
  score(board, piece, square) {
    return !piece.isKing() && piece.side.progress(square) === 0 ? 1 : 0;
  }
}

class Mobility extends Feature {
  score(board, piece, square) {
    return count(piece.directions(), (direction) => board.isFree(square + direction));
  }
}

class Cohesion extends Feature {
  score(board, piece, square) {
    const { side } = piece;
    return count(side.forward, (direction) => board.at(square - direction).side === side);
  }
}

// The side that is ahead gains by exchanging pieces.
class Exchange extends Feature {
  total(board, side) { return board.counts[side.index] * (24 - board.population()); }
}

// Kings close in on the nearest enemy.
class Pursuit extends Feature {
  score(board, piece, square) {
    if (!piece.isKing()) return 0;
    let nearest = 7;
    board.eachPiece(piece.side.opponent, (enemy, other) => {
      const rows = Math.abs(rowOf(square) - rowOf(other));
      nearest = Math.min(nearest, Math.max(rows, Math.abs(columnOf(square) - columnOf(other))));
    });
    return 7 - nearest;
  }
}

class Blend {
  constructor(parts) {
    this.parts = parts;
  }

  evaluate(board) { return sum(this.parts, (part) => part.evaluate(board)); }
}

class Phased {
  constructor(threshold, opening, ending) {
    this.threshold = threshold;
    this.opening = opening;
    this.ending = ending;
  }

  evaluate(board) {
    if (board.population() > this.threshold) return this.opening.evaluate(board);
    return this.ending.evaluate(board);
  }
}

// Search

const WIN = 100000;
const MAX_DEPTH = 12;
const TABLE_SIZE = 4096;

// What an earlier search learnt about a position.
class Entry {
  constructor(hash, depth, score, moveId) {
    this.hash = hash;
    this.depth = depth;
    this.score = score;
    this.moveId = moveId;
  }
}

class Exact extends Entry {
  settles(alpha, beta) { return true; }
}

class LowerBound extends Entry {
  settles(alpha, beta) { return this.score >= beta; }
}

class UpperBound extends Entry {
  settles(alpha, beta) { return this.score <= alpha; }
}

class TranspositionTable {
  constructor() {
    this.entries = new Array(TABLE_SIZE).fill(null);
  }

  find(hash) {
    const entry = this.entries[hash % TABLE_SIZE];
    return entry !== null && entry.hash === hash ? entry : null;
  }

  store(entry) {
    const known = this.find(entry.hash);
    if (known === null || known.depth <= entry.depth) this.entries[entry.hash % TABLE_SIZE] = entry;
  }
}

// Tries first the table's move, then long captures, then moves that caused cutoffs before.
class MoveOrder {
  constructor() {
    this.killers = new Array(MAX_DEPTH).fill(0);
    this.history = new Array(CELLS * CELLS).fill(0);
  }

  priorityOf(move, entry, ply) {
    if (entry !== null && entry.moveId === move.id()) return 1000000;
    if (move.captures() > 0) return 100000 * move.captures();
    if (this.killers[ply] === move.id()) return 50000;
    return this.history[move.id()];
  }

  arrange(moves, entry, ply) {
    moves.forEach((move) => { move.priority = this.priorityOf(move, entry, ply); });
    return sort(moves, (a, b) => a.priority > b.priority);
  }

  noteCutoff(move, depth, ply) {
    this.killers[ply] = move.id();
    this.history[move.id()] += depth * depth;
  }
}

class AlphaBeta {
  constructor(evaluator) {
    this.evaluator = evaluator;
    this.table = new TranspositionTable();
    this.order = new MoveOrder();
    this.nodes = 0;
    this.bestMove = null;
  }

  // Plays out the forced captures, so that no position is judged in the middle of an exchange.
  quiesce(board, alpha, beta) {
    this.nodes++;
    const jumps = board.jumps();
    if (jumps.length === 0) return this.evaluator.evaluate(board);
    let best = -WIN;
    for (const jump of jumps) {
      jump.apply(board);
      best = Math.max(best, -this.quiesce(board, -beta, -Math.max(alpha, best)));
      jump.undo(board);
      if (best >= beta) break;
    }
    return best;
  }

  scoreMove(board, isFirst, depth, ply, alpha, beta) {
    return -this.search(board, depth - 1, ply + 1, -beta, -alpha);
  }

  search(board, depth, ply, alpha, beta) {
    if (depth === 0) return this.quiesce(board, alpha, beta);
    this.nodes++;
    const entry = this.table.find(board.hash);
    if (ply > 0 && entry !== null && entry.depth >= depth && entry.settles(alpha, beta)) {
      return entry.score;
    }
    const moves = this.order.arrange(board.legalMoves(), entry, ply);
    if (moves.length === 0) return ply - WIN;
    let best = -2 * WIN;
    let bestMove = null;
    for (let i = 0; i < moves.length && best < beta; i++) {
      const move = moves[i];
      move.apply(board);
      const score = this.scoreMove(board, i === 0, depth, ply, Math.max(alpha, best), beta);
      move.undo(board);
      if (score > best) {
        best = score;
        bestMove = move;
      }
    }
    let Kind = Exact;
    if (best >= beta) {
      Kind = LowerBound;
      this.order.noteCutoff(bestMove, depth, ply);
    } else if (best <= alpha) {
      Kind = UpperBound;
    }
    this.table.store(new Kind(board.hash, depth, best, bestMove.id()));
    if (ply === 0) this.bestMove = bestMove;
    return best;
  }

  deepen(board, budget) {
    const limit = this.nodes + budget;
    for (let depth = 1; depth <= MAX_DEPTH && this.nodes < limit; depth++) {
      this.search(board, depth, 0, -2 * WIN, 2 * WIN);
    }
    return this.bestMove;
  }
}

// Expects the first move to be the best, and only checks that each other one is no better.
class PrincipalVariation extends AlphaBeta {
  scoreMove(board, isFirst, depth, ply, alpha, beta) {
    if (!isFirst) {
      const score = -this.search(board, depth - 1, ply + 1, -alpha - 1, -alpha);
      if (score <= alpha || score >= beta) return score;
    }
    return super.scoreMove(board, isFirst, depth, ply, alpha, beta);
  }
}

// Players

class Player {
  constructor(name) {
    this.name = name;
    this.points = 0;
  }

  effort() { return 0; }
  move(board, moves) { return moves.length === 1 ? moves[0] : this.choose(board, moves); }
}

// Plays at random, but gives nothing away if it can help it.
class CautiousPlayer extends Player {
  constructor(name, random) {
    super(name);
    this.random = random;
  }

  choose(board, moves) {
    let safe = moves.filter((move) => board.after(move, () => board.jumps().length === 0));
    if (safe.length === 0) safe = moves;
    return safe[this.random.below(safe.length)];
  }
}

class GreedyPlayer extends Player {
  constructor(name, evaluator) {
    super(name);
    this.evaluator = evaluator;
  }

  choose(board, moves) {
    return bestOf(moves, (move) => -board.after(move, () => this.evaluator.evaluate(board)));
  }
}

class SearchingPlayer extends Player {
  constructor(name, searcher, budget) {
    super(name);
    this.searcher = searcher;
    this.budget = budget;
  }

  effort() { return this.searcher.nodes; }
  choose(board, moves) { return this.searcher.deepen(board, this.budget); }
}

// The tournament

const OPENING_MOVES = 4;
const LONGEST_GAME = 90;
const QUIET_LIMIT = 12;

class Game {
  constructor(black, white) {
    this.players = [black, white];
    this.board = new Board();
    this.record = [];
    this.quietMoves = 0;
  }

  playerOf(side) { return this.players[side.index]; }

  play(opener, limit) {
    const { board, record } = this;
    while (record.length < limit && this.quietMoves < QUIET_LIMIT) {
      const moves = board.legalMoves();
      if (moves.length === 0) return this.award(board.turn, 0);
      const player = record.length < OPENING_MOVES ? opener : this.playerOf(board.turn);
      const move = player.move(board, moves);
      move.apply(board);
      record.push(move.toText());
      this.quietMoves = move.isReversible() ? this.quietMoves + 1 : 0;
    }
    const lead = new Material(1).evaluate(board);
    return this.award(board.turn, 1 + Math.sign(lead));
  }

  award(side, points) {
    this.playerOf(side).points += points;
    this.playerOf(side.opponent).points += 2 - points;
  }
}

function createPlayers(random) {
  const material = new Material(10);
  const attacking = new Blend([material, new Advancement(2), new Centre(1)]);
  const defending = new Blend([material, new HomeGuard(9), new Cohesion(3)]);
  const roaming = new Blend([material, new Mobility(3), new Exchange(1)]);
  const hunting = new Blend([material, new Pursuit(4), new Exchange(2)]);
  const patient = new Phased(14, defending, hunting);
  const restless = new Phased(10, roaming, hunting);
  return [
    new SearchingPlayer("counter", new AlphaBeta(material), 60),
    new SearchingPlayer("attacker", new PrincipalVariation(attacking), 50),
    new SearchingPlayer("defender", new AlphaBeta(patient), 50),
    new SearchingPlayer("rover", new PrincipalVariation(restless), 50),
    new GreedyPlayer("grabber", new Blend([attacking, defending])),
    new CautiousPlayer("drifter", random),
  ];
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function mixText(checksum, text) {
  for (let i = 0; i < text.length; i++) checksum = mix(checksum, text.charCodeAt(i));
  return checksum;
}

function run(size, seed) {
  const random = new Random(seed);
  const players = createPlayers(random);
  const opener = new CautiousPlayer("opener", random);
  let checksum = seed;
  let remaining = size;
  for (let number = 0; remaining > 0; number++) {
    const game = new Game(players[number % 6], players[(number + 3) % 6]);
    game.play(opener, Math.min(remaining, LONGEST_GAME));
    remaining -= game.record.length;
    checksum = game.record.reduce(mixText, checksum);
  }
  sort(players, (a, b) => a.points > b.points);
  return players.reduce(
    (total, player) => mixText(total, `${player.name} ${player.points} ${player.effort()}`),
    checksum);
}

function main() {
  const size = Number(process.argv[2]) || 400;
  const rounds = Number(process.argv[3]) || 20;
  let checksum = 1;
  for (let round = 0; round < rounds; round++) {
    const start = process.hrtime.bigint();
    checksum = mix(checksum, run(size, checksum));
    const elapsed = process.hrtime.bigint() - start;
    console.log("round " + elapsed / 1000n);
  }
  console.log("ways to play the first 5 moves: " + new Board().countLines(5));
  console.log("result " + checksum);
}

main();
