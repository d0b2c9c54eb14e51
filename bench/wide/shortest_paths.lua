-- Dijkstra's algorithm with a binary heap, on a random graph of 20,000 vertices. The time goes to
-- following references between objects, and to sifting.

local bit = require("bit")
local rshift = bit.rshift

-- A linear congruential generator.
local function newRandom(seed)
  return { seed = seed }
end

local function randomBelow(random, limit)
  random.seed = (random.seed * 1599 + 1598) % 1048573
  return random.seed % limit
end

-- Folds a non-negative value into a checksum.
local function mix(checksum, value)
  return (checksum * 31 + value) % 1000003
end

local function newEdge(vertex, cost)
  return { vertex = vertex, cost = cost }
end

local function newGraph(random, size)
  local graph = {}
  for i = 1, size do
    graph[i] = { edges = {}, distance = 0 }
  end
  for i = 0, 4 * size - 1 do
    local edge = newEdge(graph[1 + randomBelow(random, size)], 1 + randomBelow(random, 100))
    table.insert(graph[1 + i % size].edges, edge)
  end
  return graph
end

local function enqueue(heap, entry)
  local place = heap.size + 1
  heap.size = place
  while place > 1 and heap[rshift(place, 1)].cost > entry.cost do
    heap[place] = heap[rshift(place, 1)]
    place = rshift(place, 1)
  end
  heap[place] = entry
end

local function dequeue(heap)
  local first, entry = heap[1], heap[heap.size]
  local size = heap.size - 1
  heap.size = size
  local place, child = 1, 2
  while child <= size do
    if child < size and heap[child + 1].cost < heap[child].cost then
      child = child + 1
    end
    if entry.cost <= heap[child].cost then
      break
    end
    heap[place] = heap[child]
    place, child = child, 2 * child
  end
  heap[place] = entry
  return first
end

-- The sum of the distances to all that can be reached.
local function explore(graph, source)
  for i = 1, #graph do
    graph[i].distance = 1000000000
  end
  source.distance = 0
  local heap = { newEdge(source, 0), size = 1 }
  local total = 0
  while heap.size > 0 do
    local path = dequeue(heap)
    if path.cost == path.vertex.distance then
      total = total + path.cost
      local edges = path.vertex.edges
      for i = 1, #edges do
        local edge = edges[i]
        local cost = path.cost + edge.cost
        if cost < edge.vertex.distance then
          edge.vertex.distance = cost
          enqueue(heap, newEdge(edge.vertex, cost))
        end
      end
    end
  end
  return total
end

local function run(n)
  local graph = newGraph(newRandom(1), 20000)
  local checksum = 0
  for i = 1, n do
    checksum = mix(checksum, explore(graph, graph[i]))
  end
  return checksum
end

print("result " .. run(tonumber(arg[1]) or 40))
