-- Plays a tournament of English draughts. The players search with alpha-beta, iterative deepening
-- and a transposition table, and judge positions with evaluators put together from small strategy
-- objects. The size is the number of moves played in a round.

local bit = require("bit")
local ffi = require("ffi")
local abs, floor, max, min = math.abs, math.floor, math.max, math.min
local bxor = bit.bxor

local function class(parent)
  local result = setmetatable({}, parent)
  result.__index = result
  return result
end

-- Collections

local function generate(size, make)
  local items = {}
  for i = 1, size do items[i] = make(i) end
  return items
end

local function copy(items)
  local results = {}
  for i = 1, #items do results[i] = items[i] end
  return results
end

local function sum(items, measure)
  local total = 0
  for i = 1, #items do total = total + measure(items[i]) end
  return total
end

local function filter(items, test)
  local results = {}
  for _, item in ipairs(items) do
    if test(item) then results[#results + 1] = item end
  end
  return results
end

local function includes(items, wanted)
  for i = 1, #items do
    if items[i] == wanted then return true end
  end
  return false
end

-- The first of the items that score highest.
local function bestOf(items, measure)
  local winner, highest
  for _, item in ipairs(items) do
    local score = measure(item)
    if not winner or score > highest then winner, highest = item, score end
  end
  return winner
end

-- An insertion sort, since the lists are short.
local function sort(items, isBefore)
  for i = 2, #items do
    local item, j = items[i], i
    while j > 1 and isBefore(item, items[j - 1]) do
      items[j] = items[j - 1]
      j = j - 1
    end
    items[j] = item
  end
  return items
end

local Random = class()

function Random:new(seed) return setmetatable({ seed = seed }, self) end

function Random:below(limit)
  self.seed = (self.seed * 1599 + 1598) % 1048573
  return self.seed % limit
end

function Random:hashKey() return self:below(32768) * 32768 + self:below(32768) end

-- The board. Two rows take nine cells, one of them off the board, so that every diagonal step
-- adds 4 or 5 and needs no test for the edge.

local CELLS = 47
local FIRST_SQUARE = 6
local SQUARES = generate(32, function(i) return FIRST_SQUARE + i - 1 + floor((i + 3) / 8) end)
local DIAGONALS = { 4, 5, -4, -5 }
local KEYS = Random:new(2024)
local TURN_KEY = KEYS:hashKey()

local function rowOf(square) return floor(2 * (square - FIRST_SQUARE) / 9) end
local function columnOf(square) return 2 * (square - FIRST_SQUARE) % 9 end

local Side = class()

function Side:new(index, homeRow, forward)
  return setmetatable({ index = index, homeRow = homeRow, forward = forward }, self)
end

function Side:progress(square) return abs(rowOf(square) - self.homeRow) end

local BLACK = Side:new(1, 0, { 4, 5 })
local WHITE = Side:new(2, 7, { -4, -5 })
BLACK.opponent = WHITE
WHITE.opponent = BLACK

local Move = class()

function Move:new(piece, from, to)
  return setmetatable({ piece = piece, from = from, to = to, priority = 0 }, self)
end

function Move:id() return self.from * CELLS + self.to end

function Move:apply(board)
  board:remove(self.from)
  board:put(self.to, self.piece:arrivingAt(self.to))
  board:passTurn()
end

function Move:undo(board)
  board:passTurn()
  board:remove(self.to)
  board:put(self.from, self.piece)
end

function Move:toText() return self.piece.symbol .. self.from .. self.separator .. self.to end

local Step = class(Move)
Step.separator = "-"
function Step:captures() return 0 end
function Step:isReversible() return self.piece:isKing() end

local Jump = class(Move)
Jump.separator = "x"

function Jump:new(piece, from, to, taken)
  local jump = Move.new(self, piece, from, to)
  jump.taken, jump.victims = taken, {}
  return jump
end

function Jump:captures() return #self.taken end
function Jump:isReversible() return false end

function Jump:apply(board)
  for i, square in ipairs(self.taken) do self.victims[i] = board:remove(square) end
  Move.apply(self, board)
end

function Jump:undo(board)
  Move.undo(self, board)
  for i, square in ipairs(self.taken) do board:put(square, self.victims[i]) end
end

-- What a cell holds.
local Occupant = class()

function Occupant:new(side)
  local hashKeys = {}
  for square = 0, CELLS - 1 do hashKeys[square] = KEYS:hashKey() end
  return setmetatable({ side = side, hashKeys = hashKeys }, self)
end

function Occupant:isKing() return false end

local Piece = class(Occupant)

function Piece:addSteps(board, from, moves)
  for _, direction in ipairs(self:directions()) do
    local to = from + direction
    if board:isFree(to) then moves[#moves + 1] = Step:new(self, from, to) end
  end
end

function Piece:canCapture(board, square, direction)
  return board:at(square + direction).side == self.side.opponent
    and board:isFree(square + 2 * direction)
end

-- Follows every chain of jumps. A captured piece stays until the move ends, but is taken once.
function Piece:addJumps(board, from, square, taken, moves)
  local hasEnded = true
  for _, direction in ipairs(self:directions()) do
    if self:canCapture(board, square, direction) and not includes(taken, square + direction) then
      hasEnded = false
      taken[#taken + 1] = square + direction
      self:addJumps(board, from, square + 2 * direction, taken, moves)
      taken[#taken] = nil
    end
  end
  if hasEnded and #taken > 0 then moves[#moves + 1] = Jump:new(self, from, square, copy(taken)) end
end

local Man = class(Piece)
Man.symbol = "m"
function Man:directions() return self.side.forward end

function Man:arrivingAt(square)
  return self.side:progress(square) == 7 and self.side.king or self
end

local King = class(Piece)
King.symbol = "k"
function King:isKing() return true end
function King:directions() return DIAGONALS end
function King:arrivingAt(square) return self end

local EMPTY = Occupant:new(false)
local BORDER = Occupant:new(false)
BLACK.man = Man:new(BLACK)
BLACK.king = King:new(BLACK)
WHITE.man = Man:new(WHITE)
WHITE.king = King:new(WHITE)

local Board = class()

function Board:new()
  local cells = generate(CELLS, function() return BORDER end)
  local board = setmetatable({ cells = cells, counts = { 0, 0 }, turn = BLACK, hash = 0 }, self)
  for _, square in ipairs(SQUARES) do
    cells[square] = EMPTY
    if rowOf(square) < 3 then board:put(square, BLACK.man) end
    if rowOf(square) > 4 then board:put(square, WHITE.man) end
  end
  return board
end

function Board:at(square) return self.cells[square] end
function Board:isFree(square) return self:at(square) == EMPTY end
function Board:population() return self.counts[1] + self.counts[2] end

function Board:put(square, piece)
  self.cells[square] = piece
  self.counts[piece.side.index] = self.counts[piece.side.index] + 1
  self.hash = bxor(self.hash, piece.hashKeys[square])
end

function Board:remove(square)
  local piece = self:at(square)
  self.cells[square] = EMPTY
  self.counts[piece.side.index] = self.counts[piece.side.index] - 1
  self.hash = bxor(self.hash, piece.hashKeys[square])
  return piece
end

function Board:passTurn()
  self.turn = self.turn.opponent
  self.hash = bxor(self.hash, TURN_KEY)
end

function Board:eachPiece(side, action)
  for _, square in ipairs(SQUARES) do
    local piece = self:at(square)
    if piece.side == side then action(piece, square) end
  end
end

function Board:jumps()
  local moves, taken = {}, {}
  self:eachPiece(self.turn, function(piece, square)
    self.cells[square] = EMPTY -- A king may come round to where it started.
    piece:addJumps(self, square, square, taken, moves)
    self.cells[square] = piece
  end)
  return moves
end

-- A player who can jump must.
function Board:legalMoves()
  local moves = self:jumps()
  if #moves == 0 then
    self:eachPiece(self.turn, function(piece, square) piece:addSteps(self, square, moves) end)
  end
  return moves
end

function Board:after(move, measure)
  move:apply(self)
  local result = measure()
  move:undo(self)
  return result
end

function Board:countLines(depth)
  if depth == 0 then return 1 end
  return sum(self:legalMoves(), function(move)
    return self:after(move, function() return self:countLines(depth - 1) end)
  end)
end

-- Evaluators. Each scores a position for the side to move.

-- One that adds up a score for each piece.
local Feature = class()

function Feature:new(weight) return setmetatable({ weight = weight }, self) end

function Feature:total(board, side)
  local total = 0
  board:eachPiece(side, function(piece, square)
    total = total + self:score(board, piece, square)
  end)
  return total
end

function Feature:evaluate(board)
  return self.weight * (self:total(board, board.turn) - self:total(board, board.turn.opponent))
end

local Material = class(Feature)
function Material:score(board, piece, square) return piece:isKing() and 14 or 10 end

local Advancement = class(Feature)

function Advancement:score(board, piece, square)
  return piece:isKing() and 7 or piece.side:progress(square)
end

local Centre = class(Feature)

function Centre:score(board, piece, square)
  return min(rowOf(square), 7 - rowOf(square)) + min(columnOf(square), 7 - columnOf(square))
end

local HomeGuard = class(Feature)

function HomeGuard:score(board, piece, square)
  return not piece:isKing() and piece.side:progress(square) == 0 and 1 or 0
end

local Mobility = class(Feature)

function Mobility:score(board, piece, square)
  local free = 0
  for _, direction in ipairs(piece:directions()) do
    if board:isFree(square + direction) then free = free + 1 end
  end
  return free
end

local Cohesion = class(Feature)

function Cohesion:score(board, piece, square)
  local friends = 0
  for _, direction in ipairs(piece.side.forward) do
    if board:at(square - direction).side == piece.side then friends = friends + 1 end
  end
  return friends
end

-- The side that is ahead gains by exchanging pieces.
local Exchange = class(Feature)
function Exchange:total(board, side) return board.counts[side.index] * (24 - board:population()) end

-- Kings close in on the nearest enemy.
local Pursuit = class(Feature)

function Pursuit:score(board, piece, square)
  if not piece:isKing() then return 0 end
  local nearest = 7
  board:eachPiece(piece.side.opponent, function(enemy, other)
    local rows = abs(rowOf(square) - rowOf(other))
    nearest = min(nearest, max(rows, abs(columnOf(square) - columnOf(other))))
  end)
  return 7 - nearest
end

local Blend = class()

function Blend:new(parts) return setmetatable({ parts = parts }, self) end

function Blend:evaluate(board)
  local total = 0
  for _, part in ipairs(self.parts) do total = total + part:evaluate(board) end
  return total
end

local Phased = class()

function Phased:new(threshold, opening, ending)
  return setmetatable({ threshold = threshold, opening = opening, ending = ending }, self)
end

function Phased:evaluate(board)
  if board:population() > self.threshold then return self.opening:evaluate(board) end
  return self.ending:evaluate(board)
end

-- Search

local WIN = 100000
local MAX_DEPTH = 12
local TABLE_SIZE = 4096

-- What an earlier search learnt about a position.
local Entry = class()

function Entry:new(hash, depth, score, moveId)
  return setmetatable({ hash = hash, depth = depth, score = score, moveId = moveId }, self)
end

local Exact = class(Entry)
function Exact:settles(alpha, beta) return true end

local LowerBound = class(Entry)
function LowerBound:settles(alpha, beta) return self.score >= beta end

local UpperBound = class(Entry)
function UpperBound:settles(alpha, beta) return self.score <= alpha end

local TranspositionTable = class()

function TranspositionTable:new()
  return setmetatable({ entries = generate(TABLE_SIZE, function() return false end) }, self)
end

function TranspositionTable:find(hash)
  local entry = self.entries[hash % TABLE_SIZE + 1]
  return entry and entry.hash == hash and entry
end

function TranspositionTable:store(entry)
  local known = self:find(entry.hash)
  if not known or known.depth <= entry.depth then
    self.entries[entry.hash % TABLE_SIZE + 1] = entry
  end
end

-- Tries first the table's move, then long captures, then moves that caused cutoffs before.
local MoveOrder = class()

local function zero() return 0 end
local function hasPriority(a, b) return a.priority > b.priority end

function MoveOrder:new()
  local killers, history = generate(MAX_DEPTH, zero), generate(CELLS * CELLS, zero)
  return setmetatable({ killers = killers, history = history }, self)
end

function MoveOrder:priorityOf(move, entry, ply)
  if entry and entry.moveId == move:id() then return 1000000 end
  if move:captures() > 0 then return 100000 * move:captures() end
  if self.killers[ply + 1] == move:id() then return 50000 end
  return self.history[move:id()]
end

function MoveOrder:arrange(moves, entry, ply)
  for _, move in ipairs(moves) do move.priority = self:priorityOf(move, entry, ply) end
  return sort(moves, hasPriority)
end

function MoveOrder:noteCutoff(move, depth, ply)
  self.killers[ply + 1] = move:id()
  self.history[move:id()] = self.history[move:id()] + depth * depth
end

local AlphaBeta = class()

function AlphaBeta:new(evaluator)
  return setmetatable({
    evaluator = evaluator, table = TranspositionTable:new(), order = MoveOrder:new(), nodes = 0,
  }, self)
end

-- Plays out the forced captures, so that no position is judged in the middle of an exchange.
function AlphaBeta:quiesce(board, alpha, beta)
  self.nodes = self.nodes + 1
  local jumps = board:jumps()
  if #jumps == 0 then return self.evaluator:evaluate(board) end
  local best = -WIN
  for _, jump in ipairs(jumps) do
    jump:apply(board)
    best = max(best, -self:quiesce(board, -beta, -max(alpha, best)))
    jump:undo(board)
    if best >= beta then break end
  end
  return best
end

function AlphaBeta:scoreMove(board, isFirst, depth, ply, alpha, beta)
  return -self:search(board, depth - 1, ply + 1, -beta, -alpha)
end

function AlphaBeta:search(board, depth, ply, alpha, beta)
  if depth == 0 then return self:quiesce(board, alpha, beta) end
  self.nodes = self.nodes + 1
  local entry = self.table:find(board.hash)
  if ply > 0 and entry and entry.depth >= depth and entry:settles(alpha, beta) then
    return entry.score
  end
  local moves = self.order:arrange(board:legalMoves(), entry, ply)
  if #moves == 0 then return ply - WIN end
  local best, bestMove = -2 * WIN, nil
  for i, move in ipairs(moves) do
    move:apply(board)
    local score = self:scoreMove(board, i == 1, depth, ply, max(alpha, best), beta)
    move:undo(board)
    if score > best then best, bestMove = score, move end
    if best >= beta then break end
  end
  local kind = Exact
  if best >= beta then
    kind = LowerBound
    self.order:noteCutoff(bestMove, depth, ply)
  elseif best <= alpha then
    kind = UpperBound
  end
  self.table:store(kind:new(board.hash, depth, best, bestMove:id()))
  if ply == 0 then self.bestMove = bestMove end
  return best
end

function AlphaBeta:deepen(board, budget)
  local limit = self.nodes + budget
  for depth = 1, MAX_DEPTH do
    self:search(board, depth, 0, -2 * WIN, 2 * WIN)
    if self.nodes >= limit then break end
  end
  return self.bestMove
end

-- Expects the first move to be the best, and only checks that each other one is no better.
local PrincipalVariation = class(AlphaBeta)

function PrincipalVariation:scoreMove(board, isFirst, depth, ply, alpha, beta)
  if not isFirst then
    local score = -self:search(board, depth - 1, ply + 1, -alpha - 1, -alpha)
    if score <= alpha or score >= beta then return score end
  end
  return AlphaBeta.scoreMove(self, board, isFirst, depth, ply, alpha, beta)
end

-- Players

local Player = class()

function Player:effort() return 0 end
function Player:move(board, moves) return #moves == 1 and moves[1] or self:choose(board, moves) end

-- Plays at random, but gives nothing away if it can help it.
local CautiousPlayer = class(Player)

function CautiousPlayer:new(name, random)
  return setmetatable({ name = name, points = 0, random = random }, self)
end

function CautiousPlayer:choose(board, moves)
  local safe = filter(moves, function(move)
    return board:after(move, function() return #board:jumps() == 0 end)
  end)
  if #safe == 0 then safe = moves end
  return safe[self.random:below(#safe) + 1]
end

local GreedyPlayer = class(Player)

function GreedyPlayer:new(name, evaluator)
  return setmetatable({ name = name, points = 0, evaluator = evaluator }, self)
end

function GreedyPlayer:choose(board, moves)
  return bestOf(moves, function(move)
    return -board:after(move, function() return self.evaluator:evaluate(board) end)
  end)
end

local SearchingPlayer = class(Player)

function SearchingPlayer:new(name, searcher, budget)
  return setmetatable({ name = name, points = 0, searcher = searcher, budget = budget }, self)
end

function SearchingPlayer:effort() return self.searcher.nodes end
function SearchingPlayer:choose(board, moves) return self.searcher:deepen(board, self.budget) end

-- The tournament

local OPENING_MOVES = 4
local LONGEST_GAME = 90
local QUIET_LIMIT = 12

local Game = class()

function Game:new(black, white)
  return setmetatable({
    players = { black, white }, board = Board:new(), record = {}, quietMoves = 0,
  }, self)
end

function Game:playerOf(side) return self.players[side.index] end

function Game:play(opener, limit)
  local board, record = self.board, self.record
  while #record < limit and self.quietMoves < QUIET_LIMIT do
    local moves = board:legalMoves()
    if #moves == 0 then return self:award(board.turn, 0) end
    local player = #record < OPENING_MOVES and opener or self:playerOf(board.turn)
    local move = player:move(board, moves)
    move:apply(board)
    record[#record + 1] = move:toText()
    self.quietMoves = move:isReversible() and self.quietMoves + 1 or 0
  end
  local lead = Material:new(1):evaluate(board)
  return self:award(board.turn, 1 + max(-1, min(1, lead)))
end

function Game:award(side, points)
  local player, rival = self:playerOf(side), self:playerOf(side.opponent)
  player.points = player.points + points
  rival.points = rival.points + 2 - points
end

local function createPlayers(random)
  local material = Material:new(10)
  local attacking = Blend:new({ material, Advancement:new(2), Centre:new(1) })
  local defending = Blend:new({ material, HomeGuard:new(9), Cohesion:new(3) })
  local roaming = Blend:new({ material, Mobility:new(3), Exchange:new(1) })
  local hunting = Blend:new({ material, Pursuit:new(4), Exchange:new(2) })
  local patient = Phased:new(14, defending, hunting)
  local restless = Phased:new(10, roaming, hunting)
  return {
    SearchingPlayer:new("counter", AlphaBeta:new(material), 60),
    SearchingPlayer:new("attacker", PrincipalVariation:new(attacking), 50),
    SearchingPlayer:new("defender", AlphaBeta:new(patient), 50),
    SearchingPlayer:new("rover", PrincipalVariation:new(restless), 50),
    GreedyPlayer:new("grabber", Blend:new({ attacking, defending })),
    CautiousPlayer:new("drifter", random),
  }
end

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local function mixText(checksum, text)
  for i = 1, #text do checksum = mix(checksum, text:byte(i)) end
  return checksum
end

local function run(size, seed)
  local random = Random:new(seed)
  local players = createPlayers(random)
  local opener = CautiousPlayer:new("opener", random)
  local checksum, remaining, number = seed, size, 0
  while remaining > 0 do
    local game = Game:new(players[number % 6 + 1], players[(number + 3) % 6 + 1])
    game:play(opener, min(remaining, LONGEST_GAME))
    remaining = remaining - #game.record
    for _, text in ipairs(game.record) do checksum = mixText(checksum, text) end
    number = number + 1
  end
  sort(players, function(a, b) return a.points > b.points end)
  for _, player in ipairs(players) do
    checksum = mixText(checksum, player.name .. " " .. player.points .. " " .. player:effort())
  end
  return checksum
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
  local size = tonumber(arg[1]) or 400
  local rounds = tonumber(arg[2]) or 20
  local checksum = 1
  for _ = 1, rounds do
    local start = nanoTime()
    checksum = mix(checksum, run(size, checksum))
    local elapsed = nanoTime() - start
    print(string.format("round %d", elapsed / 1000))
  end
  print("ways to play the first 5 moves: " .. Board:new():countLines(5))
  print("result " .. checksum)
end

main()
