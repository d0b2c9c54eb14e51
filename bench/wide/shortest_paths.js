// Dijkstra's algorithm with a binary heap, on a random graph of 20,000 vertices. The time goes to
// following references between objects, and to sifting.

"use strict";

// A linear congruential generator.
function newRandom(seed) {
  return { seed };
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
  return { vertex, cost };
}

function newGraph(random, size) {
  const graph = [];
  for (let i = 0; i < size; i++) {
    graph.push({ edges: [], distance: 0 });
  }
  for (let i = 0; i < 4 * size; i++) {
    const edge = newEdge(graph[randomBelow(random, size)], 1 + randomBelow(random, 100));
    graph[i % size].edges.push(edge);
  }
  return graph;
}

function enqueue(heap, entry) {
  let place = heap.length;
  heap.push(entry);
  while (place > 0 && heap[(place - 1) >> 1].cost > entry.cost) {
    heap[place] = heap[(place - 1) >> 1];
    place = (place - 1) >> 1;
  }
  heap[place] = entry;
}

function dequeue(heap) {
  const first = heap[0];
  const entry = heap.pop();
  const size = heap.length;
  let place = 0;
  for (let child = 1; child < size; child = 2 * place + 1) {
    if (child + 1 < size && heap[child + 1].cost < heap[child].cost) {
      child++;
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
  for (const vertex of graph) {
    vertex.distance = 1000000000;
  }
  source.distance = 0;
  const heap = [newEdge(source, 0)];
  let total = 0;
  while (heap.length > 0) {
    const path = dequeue(heap);
    if (path.cost === path.vertex.distance) {
      total += path.cost;
      for (const edge of path.vertex.edges) {
        const cost = path.cost + edge.cost;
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
  const graph = newGraph(newRandom(1), 20000);
  let checksum = 0;
  for (let i = 0; i < n; i++) {
    checksum = mix(checksum, explore(graph, graph[i]));
  }
  return checksum;
}

console.log("result " + run(Number(process.argv[2]) || 40));
