// Dijkstra's algorithm with a binary heap, on a random graph of 20,000 vertices. The time goes to
// following references between objects, and to sifting.

// A linear congruential generator.
function newRandom(seed) {
  random = new();
  random.seed = seed;
  return random;
}

function randomBelow(random, limit) {
  random.seed = (random.seed * 1599 + 1598) % 1048573;
  return random.seed % limit;
}

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function newEdge(vertex, cost) {
  edge = new();
  edge.vertex = vertex;
  edge.cost = cost;
  return edge;
}

function newGraph(random, size) {
  graph = [];
  for (i = 0; i < size; i = i + 1) {
    vertex = new();
    vertex.edges = [];
    vertex.distance = 0;
    push(graph, vertex);
  }
  for (i = 0; i < 4 * size; i = i + 1) {
    edge = newEdge(graph[randomBelow(random, size)], 1 + randomBelow(random, 100));
    push(graph[i % size].edges, edge);
  }
  return graph;
}

function enqueue(heap, entry) {
  place = length(heap);
  push(heap, entry);
  while (place > 0 && heap[(place - 1) >> 1].cost > entry.cost) {
    heap[place] = heap[(place - 1) >> 1];
    place = (place - 1) >> 1;
  }
  heap[place] = entry;
}

function dequeue(heap) {
  first = heap[0];
  entry = pop(heap);
  size = length(heap);
  place = 0;
  for (child = 1; child < size; child = 2 * place + 1) {
    if (child + 1 < size && heap[child + 1].cost < heap[child].cost) {
      child = child + 1;
    }
    if (entry.cost <= heap[child].cost) {
      break;
    }
    heap[place] = heap[child];
    place = child;
  }
  if (size > 0) {
    heap[place] = entry;
  }
  return first;
}

// The sum of the distances to all that can be reached.
function explore(graph, source) {
  for (i = 0; i < length(graph); i = i + 1) {
    graph[i].distance = 1000000000;
  }
  source.distance = 0;
  heap = [newEdge(source, 0)];
  total = 0;
  while (length(heap) > 0) {
    path = dequeue(heap);
    if (path.cost == path.vertex.distance) {
      total = total + path.cost;
      edges = path.vertex.edges;
      for (i = 0; i < length(edges); i = i + 1) {
        edge = edges[i];
        cost = path.cost + edge.cost;
        if (cost < edge.vertex.distance) {
          edge.vertex.distance = cost;
          enqueue(heap, newEdge(edge.vertex, cost));
        }
      }
    }
  }
  return total;
}

function run(n) {
  graph = newGraph(newRandom(1), 20000);
  checksum = 0;
  for (i = 0; i < n; i = i + 1) {
    checksum = mix(checksum, explore(graph, graph[i]));
  }
  return checksum;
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
  size = wordOr(0, 40);
  println("result " + run(size));
}
