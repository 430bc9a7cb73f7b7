// Placing a large network: edges pull, nodes repel, and all are drawn to the middle.
// Nothing is random, so a link to a place on the map holds for every reader.

const WIDE = 1.45; // the map's width over its height
const PULL_TO_MIDDLE = 0.5; // against a repulsion of one over the distance: a node to 6 square units
const SPRING = 1.4;
const SLACK_LENGTH = 12; // Longer edges give way as the map cools, or they would tangle it all.
const NODE_MOVES = 400_000; // in all, which takes about half a second

// Each node is followed by those first reached through it, from the best-connected one outwards.
function treeOrder(neighbours) {
  const children = neighbours.map(() => null);
  const order = [];
  const byDegree = [...neighbours.keys()].sort(
    (a, b) => neighbours[b].length - neighbours[a].length,
  );
  for (const root of byDegree) {
    if (children[root]) continue;
    children[root] = [];
    const queue = [root];
    for (const node of queue) {
      for (const other of neighbours[node]) {
        if (children[other]) continue;
        children[other] = [];
        children[node].push(other);
        queue.push(other);
      }
    }
    for (const stack = [root]; stack.length;) {
      order.push(stack.pop());
      for (const child of children[order.at(-1)]) stack.push(child);
    }
  }
  return order;
}

// Halve the rectangle again and again, so that nodes near in the order start near each other.
function spread(order, points, x, y, width, height) {
  if (order.length === 1)
    return Object.assign(points[order[0]], { x: x + Math.sin(order[0]) / 4, y });
  const half = order.length >> 1;
  const [dx, dy] = width > height ? [width / 4, 0] : [0, height / 4];
  spread(order.slice(0, half), points, x - dx, y - dy, width - 2 * dx, height - 2 * dy);
  spread(order.slice(half), points, x + dx, y + dy, width - 2 * dx, height - 2 * dy);
}

// Barnes and Hut's tree: from further than its own `reach`, a cluster repels as one heavy point.
function clusterOf(points) {
  const cluster = { x: 0, y: 0, mass: points.length, reach: 0, parts: null };
  for (const { x, y } of points) {
    cluster.x += x / points.length;
    cluster.y += y / points.length;
  }
  if (points.length === 1) return cluster;
  const quarters = [[], [], [], []];
  for (const point of points) {
    const [dx, dy] = [point.x - cluster.x, point.y - cluster.y];
    cluster.reach = Math.max(cluster.reach, 2 * (dx * dx + dy * dy));
    quarters[(dx > 0) + 2 * (dy > 0)].push(point);
  }
  const parts = quarters.filter((quarter) => quarter.length);
  if (parts.length > 1) cluster.parts = parts.map(clusterOf);
  return cluster;
}

function repel(point, cluster) {
  const dx = point.x - cluster.x;
  const dy = point.y - cluster.y;
  const square = dx * dx + dy * dy;
  if (cluster.parts && square < cluster.reach) {
    for (const part of cluster.parts) repel(point, part);
  } else {
    point.dx += (cluster.mass * dx) / (square + 0.01);
    point.dy += (cluster.mass * dy) / (square + 0.01);
  }
}

// Points for nodes numbered from zero, from the origin, and the size that they fill.
function settle(count, pairs) {
  const neighbours = Array.from({ length: count }, () => []);
  for (const [a, b] of pairs) {
    neighbours[a].push(b);
    neighbours[b].push(a);
  }
  const points = neighbours.map(() => ({ x: 0.5, y: 0.5, dx: 0.5, dy: 0.5 }));
  const side = Math.sqrt(4 * count);
  spread(treeOrder(neighbours), points, 0, 0, side * Math.sqrt(WIDE), side / Math.sqrt(WIDE));

  const rounds = Math.min(Math.max(Math.round(NODE_MOVES / count), 50), 250);
  for (let round = 0; round < rounds; round++) {
    const heat = (1 - round / rounds) ** 4;
    const longestStep = 0.05 + (side / 8) * heat;
    const everything = clusterOf(points);
    points.forEach((point, node) => {
      point.dx = (-PULL_TO_MIDDLE / Math.sqrt(WIDE)) * point.x;
      point.dy = -PULL_TO_MIDDLE * Math.sqrt(WIDE) * point.y;
      repel(point, everything);
      let stiffness = 2;
      for (const other of neighbours[node]) {
        const dx = points[other].x - point.x;
        const dy = points[other].y - point.y;
        const slack = 1 + (1 - heat) * (Math.sqrt(dx * dx + dy * dy) / SLACK_LENGTH) ** 2;
        // A leaf keeps close to its hub, while two hubs may lie apart.
        const pull =
          SPRING / slack / Math.sqrt(Math.min(neighbours[node].length, neighbours[other].length));
        point.dx += pull * dx;
        point.dy += pull * dy;
        stiffness += pull;
      }
      const step = Math.min(1 / stiffness, longestStep / Math.sqrt(point.dx ** 2 + point.dy ** 2));
      point.dx *= step;
      point.dy *= step;
    });
    for (const point of points) {
      point.x += point.dx;
      point.y += point.dy;
    }
  }
  const extreme = (pick, axis) => points.reduce((best, point) => pick(best, point[axis]), 0);
  const [left, top] = [extreme(Math.min, "x") - 1, extreme(Math.min, "y")];
  const size = [extreme(Math.max, "x") + 1 - left, extreme(Math.max, "y") - top];
  return { places: points.map(({ x, y }) => [x - left, y - top]), size };
}
