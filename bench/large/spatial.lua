-- A world of moving bodies in a quadtree that lives through all the rounds. Each round moves some
-- of them, replaces some, resolves collisions, and answers queries by region, distance and ray.
-- The size is the number of bodies, so the live heap grows with it.

local ffi = require("ffi")

local abs, floor, max, min, sqrt = math.abs, math.floor, math.max, math.min, math.sqrt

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

-- These are used above their definitions.
local Difference, Intersection, Branch, falloff

-- Its period is long, so that no two bodies start at one point.
local Random = class()

function Random.new(cls, seed)
  local self = setmetatable({}, cls)
  self.seed = seed + 1
  return self
end

function Random:below(limit)
  self.seed = self.seed * 48271 % 2147483647
  return self.seed % limit
end

function Random:pick(items) return items[self:below(#items) + 1] end

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

-- Geometry

local Vector = class()

function Vector.new(cls, x, y)
  local self = setmetatable({}, cls)
  self.x = x
  self.y = y
  return self
end

function Vector:plus(other) return Vector:new(self.x + other.x, self.y + other.y) end
function Vector:minus(other) return Vector:new(self.x - other.x, self.y - other.y) end
function Vector:times(factor) return Vector:new(self.x * factor, self.y * factor) end
function Vector:turned() return Vector:new(-self.y, self.x) end
function Vector:dot(other) return self.x * other.x + self.y * other.y end
function Vector:norm() return sqrt(self:dot(self)) end
function Vector:distanceTo(other) return self:minus(other):norm() end

function Vector:withNorm(wanted)
  local norm = self:norm()
  return norm == 0.0 and self or self:times(wanted / norm)
end

function Vector:limited(most) return self:norm() > most and self:withNorm(most) or self end

local ZERO = Vector:new(0.0, 0.0)

local function clamp(value, low, high)
  return max(low, min(value, high))
end

-- An integer for the checksum, which does not depend on how floats are printed.
local function quantize(value)
  return floor(abs(value) * 1024.0)
end

-- A region says which points it contains, and which boxes may hold such points.
local Region = class()
function Region.new(cls) return setmetatable({}, cls) end
function Region:without(hole) return Difference:new(self, hole) end
function Region:within(other) return Intersection:new(self, other) end

local Box = class(Region)

function Box.new(cls, left, bottom, right, top)
  local self = Region.new(cls)
  self.left = left
  self.bottom = bottom
  self.right = right
  self.top = top
  return self
end

function Box:width() return self.right - self.left end

function Box:centre()
  return Vector:new((self.left + self.right) * 0.5, (self.bottom + self.top) * 0.5)
end

function Box:contains(point)
  if point.x < self.left or point.x >= self.right then return false end
  return point.y >= self.bottom and point.y < self.top
end

function Box:touches(box)
  if box.right < self.left or box.left > self.right then return false end
  return box.top >= self.bottom and box.bottom <= self.top
end

function Box:closestTo(point)
  return Vector:new(clamp(point.x, self.left, self.right), clamp(point.y, self.bottom, self.top))
end

function Box:distanceTo(point) return self:closestTo(point):distanceTo(point) end

function Box:quarters()
  local middle = self:centre()
  return {
    Box:new(self.left, self.bottom, middle.x, middle.y),
    Box:new(middle.x, self.bottom, self.right, middle.y),
    Box:new(self.left, middle.y, middle.x, self.top),
    Box:new(middle.x, middle.y, self.right, self.top),
  }
end

local function squareAround(point, reach)
  return Box:new(point.x - reach, point.y - reach, point.x + reach, point.y + reach)
end

local Circle = class(Region)

function Circle.new(cls, origin, radius)
  local self = Region.new(cls)
  self.origin = origin
  self.radius = radius
  return self
end

function Circle:contains(point) return point:distanceTo(self.origin) <= self.radius end
function Circle:touches(box) return box:distanceTo(self.origin) <= self.radius end

-- The part of a circle that lies within 45 degrees of a direction.
local Cone = class(Circle)

function Cone.new(cls, origin, radius, direction)
  local self = Circle.new(cls, origin, radius)
  self.direction = direction:withNorm(1.0)
  return self
end

function Cone:contains(point)
  local offset = point:minus(self.origin)
  return Circle.contains(self, point) and offset:dot(self.direction) >= 0.7071 * offset:norm()
end

-- The points near a line segment.
local Corridor = class(Region)

function Corridor.new(cls, start, span, radius)
  local self = Region.new(cls)
  self.start = start
  self.span = span
  self.radius = radius
  return self
end

function Corridor:progress(point)
  return clamp(point:minus(self.start):dot(self.span) / self.span:dot(self.span), 0.0, 1.0)
end

function Corridor:distanceTo(point)
  return self.start:plus(self.span:times(self:progress(point))):distanceTo(point)
end

function Corridor:contains(point) return self:distanceTo(point) <= self.radius end

function Corridor:touches(box)
  return self:distanceTo(box:centre()) <= self.radius + 0.7072 * box:width()
end

local Combination = class(Region)

function Combination.new(cls, first, second)
  local self = Region.new(cls)
  self.first = first
  self.second = second
  return self
end

function Combination:touches(box) return self.first:touches(box) end

Difference = class(Combination)

function Difference:contains(point)
  return self.first:contains(point) and not self.second:contains(point)
end

Intersection = class(Combination)

function Intersection:contains(point)
  return self.first:contains(point) and self.second:contains(point)
end

function Intersection:touches(box)
  return Combination.touches(self, box) and self.second:touches(box)
end

-- A binary heap that gives the entry of least priority first.

local Entry = class()

function Entry.new(cls, priority, item)
  local self = setmetatable({}, cls)
  self.priority = priority
  self.item = item
  return self
end

local Heap = class()

function Heap.new(cls)
  local self = setmetatable({}, cls)
  self.entries = {}
  return self
end

function Heap:isEmpty() return #self.entries == 0 end

function Heap:offer(priority, item)
  local entries = self.entries
  local entry = Entry:new(priority, item)
  local place = #entries + 1
  while place > 1 do
    local above = floor(place / 2)
    if entries[above].priority <= priority then break end
    entries[place] = entries[above]
    place = above
  end
  entries[place] = entry
end

function Heap:take()
  local entries = self.entries
  local least = entries[1]
  local moved = table.remove(entries)
  local count = #entries
  local place = 1
  while 2 * place <= count do
    local child = 2 * place
    if child < count and entries[child + 1].priority < entries[child].priority then
      child = child + 1
    end
    if moved.priority <= entries[child].priority then break end
    entries[place] = entries[child]
    place = child
  end
  if count > 0 then entries[place] = moved end
  return least.item
end

-- The quadtree. Adding or removing a body gives the node that takes this one's place.

local LEAF_CAPACITY = 8
local SMALLEST_WIDTH = 0.01

local Quad = class()

function Quad.new(cls, bounds)
  local self = setmetatable({}, cls)
  self.bounds = bounds
  return self
end

function Quad:search(region, action)
  if region:touches(self.bounds) then self:searchInside(region, action) end
end

local Leaf = class(Quad)

function Leaf.new(cls, bounds)
  local self = Quad.new(cls, bounds)
  self.bodies = {}
  return self
end

function Leaf:population() return #self.bodies end
function Leaf:depthAt(point) return 1 end

function Leaf:adding(body)
  self.bodies[#self.bodies + 1] = body
  body.leaf = self
  if self:population() <= LEAF_CAPACITY or self.bounds:width() < SMALLEST_WIDTH then return self end
  return fold(self.bodies, Branch:new(self.bounds), function(node, member)
    return node:adding(member)
  end)
end

function Leaf:removing(body)
  self.bodies = filter(self.bodies, function(member) return member ~= body end)
  return self
end

function Leaf:eachBody(action)
  for _, body in ipairs(self.bodies) do action(body) end
end

function Leaf:searchInside(region, action)
  for _, body in ipairs(self.bodies) do
    if region:contains(body.position) then action(body) end
  end
end

function Leaf:expand(search)
  for _, body in ipairs(self.bodies) do
    search:consider(body, body.position:distanceTo(search.point))
  end
end

function Leaf:crowding(point)
  return fold(self.bodies, 0.0, function(total, body)
    return total + falloff(body.position, point)
  end)
end

Branch = class(Quad)

function Branch.new(cls, bounds)
  local self = Quad.new(cls, bounds)
  self.middle = bounds:centre()
  self.children = map(bounds:quarters(), function(quarter) return Leaf:new(quarter) end)
  self.count = 0
  return self
end

function Branch:population() return self.count end

function Branch:depthAt(point)
  return 1 + self.children[self:quarterOf(point) + 1]:depthAt(point)
end

function Branch:quarterOf(point)
  local column = point.x < self.middle.x and 0 or 1
  return point.y < self.middle.y and column or column + 2
end

function Branch:adding(body)
  local quarter = self:quarterOf(body.position)
  self.children[quarter + 1] = self.children[quarter + 1]:adding(body)
  self.count = self.count + 1
  return self
end

function Branch:removing(body)
  local quarter = self:quarterOf(body.position)
  self.children[quarter + 1] = self.children[quarter + 1]:removing(body)
  self.count = self.count - 1
  if 2 * self.count > LEAF_CAPACITY then return self end
  local leaf = Leaf:new(self.bounds)
  self:eachBody(function(member) return leaf:adding(member) end)
  return leaf
end

function Branch:eachBody(action)
  for _, child in ipairs(self.children) do child:eachBody(action) end
end

function Branch:searchInside(region, action)
  for _, child in ipairs(self.children) do child:search(region, action) end
end

function Branch:expand(search)
  for _, child in ipairs(self.children) do
    if child:population() > 0 then search:consider(child, child.bounds:distanceTo(search.point)) end
  end
end

-- From far enough away, all its bodies count as being in the middle.
function Branch:crowding(point)
  if self.middle:distanceTo(point) > self.bounds:width() then
    return self.count * falloff(self.middle, point)
  end
  return fold(self.children, 0.0, function(total, child) return total + child:crowding(point) end)
end

function falloff(source, point)
  local offset = source:minus(point)
  return 100.0 / (1.0 + offset:dot(offset))
end

-- Opens nodes and bodies in order of distance, so the bodies come out nearest first.
local NearestSearch = class()

function NearestSearch.new(cls, point, isWanted)
  local self = setmetatable({}, cls)
  self.point = point
  self.isWanted = isWanted
  self.frontier = Heap:new()
  self.found = {}
  return self
end

function NearestSearch:consider(item, distance) self.frontier:offer(distance, item) end

function NearestSearch:reach(body)
  if self.isWanted(body) then self.found[#self.found + 1] = body end
end

function NearestSearch:gather(root, count)
  self:consider(root, 0.0)
  while #self.found < count and not self.frontier:isEmpty() do self.frontier:take():expand(self) end
  return self.found
end

local Index = class()

function Index.new(cls, bounds)
  local self = setmetatable({}, cls)
  self.root = Leaf:new(bounds)
  return self
end

function Index:enter(body) self.root = self.root:adding(body) end
function Index:withdraw(body) self.root = self.root:removing(body) end

function Index:move(body, position)
  if body.leaf.bounds:contains(position) then
    body.position = position
  else
    self:withdraw(body)
    body.position = position
    self:enter(body)
  end
end

function Index:inside(region)
  local bodies = {}
  self.root:search(region, function(body) bodies[#bodies + 1] = body end)
  return bodies
end

function Index:nearest(point, count, isWanted)
  return NearestSearch:new(point, isWanted):gather(self.root, count)
end

-- Bodies

local LARGEST_RADIUS = 2.0

local Body = class()

function Body.new(cls, id, position, velocity)
  local self = setmetatable({}, cls)
  self.id = id
  self.position = position
  self.velocity = velocity
  self.leaf = nil
  self.hits = 0
  return self
end

function Body:radius() return 1.0 end
function Body:mass() return self:radius() * self:radius() end
function Body:topSpeed() return 4.0 end
function Body:isPrey() return false end
function Body:steering(world) return ZERO end
function Body:energy() return 0.5 * self:mass() * self.velocity:dot(self.velocity) end
function Body:expand(search) search:reach(self) end

function Body:accelerate(change)
  self.velocity = self.velocity:plus(change):limited(self:topSpeed())
end

function Body:advance(world)
  local field = fold(world.fields, ZERO, function(total, force) return total:plus(force(self)) end)
  self:accelerate(self:steering(world):plus(field))
  local target = self.position:plus(self.velocity)
  if world.bounds:contains(target) then
    world.index:move(self, target)
  else
    self.velocity = self.velocity:times(-1.0)
  end
end

function Body:overlaps(other)
  return self.position:distanceTo(other.position) < self:radius() + other:radius()
end

function Body:strike(impulse)
  self.hits = self.hits + 1
  self:accelerate(impulse:times(1.0 / self:mass()))
end

local Dust = class(Body)
function Dust:radius() return 0.5 end

local Rock = class(Body)

function Rock.new(cls, id, position, velocity, girth)
  local self = Body.new(cls, id, position, velocity)
  self.girth = girth
  return self
end

function Rock:radius() return self.girth end
function Rock:mass() return 3.0 * Body.mass(self) end
function Rock:topSpeed() return 1.5 end

function Rock:strike(impulse)
  Body.strike(self, impulse)
  self.girth = max(0.75, self.girth * 0.95)
end

local Satellite = class(Body)

function Satellite.new(cls, id, position, velocity)
  local self = Body.new(cls, id, position, velocity)
  self.anchor = position:plus(velocity:turned():times(5.0))
  return self
end

function Satellite:steering(world) return self.anchor:minus(self.position):withNorm(0.4) end

local Courier = class(Body)

function Courier.new(cls, id, position, velocity, route)
  local self = Body.new(cls, id, position, velocity)
  self.route = route
  self.stage = 0
  return self
end

function Courier:topSpeed() return 6.0 end

function Courier:steering(world)
  local remaining = self.route[self.stage + 1]:minus(self.position)
  if remaining:norm() < 8.0 then self.stage = (self.stage + 1) % #self.route end
  return remaining:limited(self:topSpeed()):minus(self.velocity):times(0.5)
end

local function meanOf(bodies, vectorOf)
  local sum = fold(bodies, ZERO, function(total, body) return total:plus(vectorOf(body)) end)
  return sum:times(1.0 / #bodies)
end

-- Flies with the birds that it can see.
local Bird = class(Body)

function Bird:isPrey() return true end

function Bird:steering(world)
  local seen = world.index:inside(Cone:new(self.position, 18.0, self.velocity))
  local flock = filter(seen, function(body) return body ~= self and body:isPrey() end)
  if #flock == 0 then return self.velocity:turned():times(0.1) end
  local cohesion = meanOf(flock, function(bird) return bird.position end):minus(self.position)
  local alignment = meanOf(flock, function(bird) return bird.velocity end):minus(self.velocity)
  return cohesion:times(0.05):plus(alignment:times(0.3))
end

local Hawk = class(Body)

function Hawk:radius() return 1.5 end
function Hawk:topSpeed() return 7.0 end

function Hawk:steering(world)
  local prey = world.index:nearest(self.position, 1, function(body) return body:isPrey() end)
  if #prey == 0 then return ZERO end
  return prey[1].position:plus(prey[1].velocity):minus(self.position):limited(2.0)
end

local Contact = class()

function Contact.new(cls, first, second)
  local self = setmetatable({}, cls)
  self.first = first
  self.second = second
  self.normal = second.position:minus(first.position):withNorm(1.0)
  return self
end

function Contact:resolve()
  local closing = self.first.velocity:minus(self.second.velocity):dot(self.normal)
  if closing <= 0.0 then return 0.0 end
  local strength = 1.8 * closing / (1.0 / self.first:mass() + 1.0 / self.second:mass())
  self.first:strike(self.normal:times(-strength))
  self.second:strike(self.normal:times(strength))
  return strength
end

-- Forces

local function wind(velocity)
  return function(body) return velocity:minus(body.velocity):times(0.02 / body:mass()) end
end

local function vortex(eye, strength)
  return function(body) return body.position:minus(eye):turned():withNorm(strength) end
end

-- Queries. Each gives an integer.

local Query = class()

function Query.new(cls, world)
  local self = setmetatable({}, cls)
  self.index = world.index
  self.point = world:anyPoint()
  return self
end

local Census = class(Query)

function Census:region() return squareAround(self.point, 30.0) end

function Census:answer()
  local energy = 0.0
  self.index.root:search(self:region(), function(body) energy = energy + body:energy() end)
  return quantize(energy)
end

local RingCensus = class(Census)

function RingCensus:region()
  return Circle:new(self.point, 35.0):without(Circle:new(self.point, 20.0))
end

local LensCensus = class(Census)

function LensCensus:region()
  local beside = self.point:plus(Vector:new(25.0, 10.0))
  return Circle:new(self.point, 40.0):within(squareAround(beside, 25.0))
end

local Neighbours = class(Query)

function Neighbours:answer()
  local bodies = self.index:nearest(self.point, 10, function(body) return body:radius() >= 1.0 end)
  return fold(bodies, 0, function(total, body) return mix(total, body.id + body.hits) end)
end

local RayCast = class(Query)

function RayCast.new(cls, world)
  local self = Query.new(cls, world)
  self.path = Corridor:new(self.point, world:anyVector(150.0), LARGEST_RADIUS)
  return self
end

function RayCast:answer()
  local near = self.index:inside(self.path)
  local struck = filter(near, function(body)
    return self.path:distanceTo(body.position) <= body:radius()
  end)
  local depths = map(struck, function(body) return quantize(self.path:progress(body.position)) end)
  table.sort(depths, function(a, b) return a < b end)
  return fold(depths, #near, mix)
end

local Crowding = class(Query)

function Crowding:answer()
  return quantize(self.index.root:crowding(self.point)) + self.index.root:depthAt(self.point)
end

local QUERIES = {
  function(world) return Census:new(world) end,
  function(world) return RingCensus:new(world) end,
  function(world) return LensCensus:new(world) end,
  function(world) return Neighbours:new(world) end,
  function(world) return RayCast:new(world) end,
  function(world) return Crowding:new(world) end,
}

-- The world

local World = class()

function World.new(cls, size)
  local self = setmetatable({}, cls)
  local side = 10.0 * sqrt(size)
  self.random = Random:new(1)
  self.bounds = Box:new(0.0, 0.0, side, side)
  self.index = Index:new(self.bounds)
  self.fields = {}
  self.births = 0
  self.turn = 0
  self.bodies = generate(size, function() return self:spawn() end)
  return self
end

function World:fraction() return (self.random:below(1000000) + 0.5) / 1000000.0 end

function World:anyPoint()
  return Vector:new(self:fraction(), self:fraction()):times(self.bounds:width())
end

function World:anyVector(reach)
  return Vector:new(self:fraction() - 0.5, self:fraction() - 0.5):times(2.0 * reach)
end

function World:anyBody(id, position, velocity)
  local choice = self.random:below(100)
  if choice < 30 then return Dust:new(id, position, velocity) end
  if choice < 50 then return Rock:new(id, position, velocity, 1.0 + self:fraction()) end
  if choice < 65 then return Satellite:new(id, position, velocity) end
  if choice < 82 then return Bird:new(id, position, velocity) end
  if choice < 85 then return Hawk:new(id, position, velocity) end
  local route = generate(3, function() return position:plus(self:anyVector(20.0)) end)
  return Courier:new(id, position, velocity, route)
end

function World:spawn()
  self.births = self.births + 1
  local body = self:anyBody(self.births, self:anyPoint(), self:anyVector(3.0))
  self.index:enter(body)
  return body
end

function World:portion(divisor) return floor(#self.bodies / divisor) + 1 end

function World:changeWeather(seed)
  self.random = Random:new(seed)
  self.fields = {wind(self:anyVector(2.0)), vortex(self:anyPoint(), 0.05)}
end

-- The bodies take turns to move.
function World:nextMovers()
  return generate(self:portion(375), function()
    self.turn = (self.turn + 1) % #self.bodies
    return self.bodies[self.turn + 1]
  end)
end

function World:contactsOf(movers)
  local contacts = {}
  for _, body in ipairs(movers) do
    local reach = squareAround(body.position, body:radius() + LARGEST_RADIUS)
    self.index.root:search(reach, function(other)
      if other ~= body and body:overlaps(other) then
        contacts[#contacts + 1] = Contact:new(body, other)
      end
    end)
  end
  return contacts
end

function World:replaceOne()
  local place = self.random:below(#self.bodies)
  self.index:withdraw(self.bodies[place + 1])
  self.bodies[place + 1] = self:spawn()
end

function World:anyQuery()
  local makeQuery = self.random:pick(QUERIES)
  return makeQuery(self)
end

local function run(world, seed)
  world:changeWeather(seed)
  local movers = world:nextMovers()
  for _, body in ipairs(movers) do body:advance(world) end
  local contacts = world:contactsOf(movers)
  local impact = fold(contacts, 0.0, function(total, contact) return total + contact:resolve() end)
  for _ = 1, world:portion(900) do world:replaceOne() end
  local queries = generate(world:portion(2200), function() return world:anyQuery() end)
  local checksum = mix(mix(seed, quantize(impact)), world.index.root:population())
  return fold(queries, checksum, function(total, query) return mix(total, query:answer()) end)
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
  local size = tonumber(arg[1]) or 300000
  local rounds = tonumber(arg[2]) or 20
  local world = World:new(size)
  local checksum = 1
  for _ = 1, rounds do
    local start = nanoTime()
    checksum = mix(checksum, run(world, checksum))
    local elapsed = nanoTime() - start
    print(string.format("round %d", elapsed / 1000))
  end
  print("result " .. checksum)
end

main()
