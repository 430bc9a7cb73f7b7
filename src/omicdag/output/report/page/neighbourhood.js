// Laying out a feature's neighbours in columns: parents to its left, children to its right.
// Every box has a row of its own, so labels cannot overlap. With too many rows, a map is drawn.

const ROW = 24;
const BOX_HEIGHT = 19;
const COLUMN_GAP = 84;
const ARROW_LENGTH = 7;
const PORT_GAP = 8;
const MOST_ROWS = 24;
const MOST_FAINT_EDGES = 40;
const LONGEST_BOW = 60;

function makeBox(node, edge = null) {
  const label = shortened(node.label, 28);
  const size = [Math.max(textWidth(label) + 14, 30), BOX_HEIGHT];
  return { node: node.index, label, size, edge, branches: [] };
}

const rowsOf = (boxes) => boxes.reduce((sum, box) => sum + Math.max(box.branches.length, 1), 0);

// The boxes beside `centre`, as a list for each side; with two steps, each has `branches`.
function chooseNeighbours(centre, steps) {
  const sides = [[], []];
  const placed = new Set([centre]);
  const place = (boxes, edge, from) => {
    const node = otherEnd(edge, from);
    if (!placed.has(node)) boxes.push(makeBox(node, edge));
    placed.add(node);
  };
  const own = centre.edges.filter(passes);
  for (const edge of own.filter((edge) => edge.directed)) {
    place(sides[edge.source === centre ? 1 : 0], edge, centre);
  }
  for (const edge of own.filter((edge) => !edge.directed)) {
    // A line to another tier has no arrow, but still lies on that tier's side.
    const later = (otherEnd(edge, centre).tier ?? NaN) - (centre.tier ?? NaN);
    place(sides[Number(later ? later > 0 : sides[1].length <= sides[0].length)], edge, centre);
  }
  for (const box of steps > 1 ? sides.flat() : []) {
    const node = nodes[box.node];
    for (const edge of node.edges.filter(passes)) place(box.branches, edge, node);
  }
  return { sides, placed };
}

// A route between two points that it leaves sideways, each in its direction `out` (1 or -1).
function routeBetween(edge, a, b, bow) {
  const [start, end] = a.node === edge.source.index ? [a, b] : [b, a];
  const baseX = end.x + (edge.directed ? end.out * ARROW_LENGTH : 0);
  const curve = [
    [start.x, start.y],
    [start.x + start.out * bow, start.y],
    [baseX + end.out * bow, end.y],
    [baseX, end.y],
  ];
  return { edge: edge.index, curve, tip: edge.directed ? [end.x, end.y] : null };
}

function port(box, out, offset = 0) {
  const [x, y] = box.centre;
  return { node: box.node, x: x + out * (box.size[0] / 2 + 1), y: y + offset, out };
}

// Place `boxes` in the column that starts at `x`, level with `stem`, and join them to it.
function fanOut(stem, boxes, x, out) {
  stem.size[1] = Math.max(stem.size[1], boxes.length * PORT_GAP + 3);
  let top = stem.centre[1] - (rowsOf(boxes) * ROW) / 2;
  return boxes.map((box, position) => {
    const height = rowsOf([box]) * ROW;
    box.centre = [x + (out * box.size[0]) / 2, top + height / 2];
    top += height;
    const from = port(stem, out, (position - (boxes.length - 1) / 2) * PORT_GAP);
    const to = port(box, -out);
    const route = routeBetween(box.edge, from, to, Math.abs(to.x - from.x) * 0.42);
    return { ...route, textAt: box.edge.source.index === stem.node ? 0.8 : 0.2 };
  });
}

// An edge between two neighbours: a bow outside their column, or a pass around the middle box.
function crossLink(edge, a, b, middle) {
  const [outA, outB] = [Math.sign(a.centre[0]), Math.sign(b.centre[0])];
  if (!outA || !outB) {
    // A second edge between the middle and a neighbour, as in a feedback loop.
    const [from, to] = [port(a, outB || -outA, 6), port(b, outA || -outB, 6)];
    return routeBetween(edge, from, to, Math.abs(to.x - from.x) * 0.42);
  }
  if (outA === outB) {
    const bow = Math.min(22 + Math.abs(a.centre[1] - b.centre[1]) / 5, LONGEST_BOW);
    return routeBetween(edge, port(a, outA), port(b, outB), bow);
  }
  const level = (a.centre[1] + b.centre[1]) / 2;
  const way = level < 0 ? -1 : 1;
  const y = way * Math.max(Math.abs(level), middle.size[1] / 2 + 14);
  const route = routeBetween(edge, port(a, -outA, 6 * way), port(b, -outB, 6 * way), 30);
  const reach = outA * (middle.size[0] / 2 + 40);
  route.curve.splice(2, 0, [reach, y], [0, y], [-reach, y]);
  return route;
}

function fitToOrigin(boxes, routes) {
  const points = routes.flatMap((route) => (route.tip ? [...route.curve, route.tip] : route.curve));
  const span = (axis) => {
    const ends = boxes.flatMap((box) =>
      [-1, 1].map((way) => box.centre[axis] + (way * box.size[axis]) / 2),
    );
    const all = [...ends, ...points.map((point) => point[axis])];
    return [Math.min(...all), Math.max(...all)];
  };
  const [[left, right], [top, bottom]] = [span(0), span(1)];
  for (const point of [...points, ...boxes.map((box) => box.centre)]) {
    point[0] -= left;
    point[1] -= top;
  }
  return [right - left, bottom - top];
}

function inColumns(centre, sides, steps, further) {
  const middle = { ...makeBox(centre), centre: [0, 0] };
  const routes = sides.flatMap((side, position) => {
    const out = position ? 1 : -1;
    const width = Math.max(0, ...side.map((box) => box.size[0]));
    for (const box of side) box.size[0] = width;
    const x = middle.size[0] / 2 + COLUMN_GAP + (steps === 1 ? 3 * side.length : 0);
    const inner = fanOut(middle, side, out * x, out);
    return inner.concat(
      side.flatMap((box) => fanOut(box, box.branches, out * (x + width + COLUMN_GAP), out)),
    );
  });
  const boxes = [middle, ...sides.flat().flatMap((box) => [box, ...box.branches])];
  const boxOf = (node) => boxes.find((box) => box.node === node.index);
  for (const edge of further) {
    const route = crossLink(edge, boxOf(edge.source), boxOf(edge.target), middle);
    routes.unshift({ ...route, faint: !touches(edge, centre) });
  }
  return { boxes, routes, size: fitToOrigin(boxes, routes) };
}

function neighbourhood(centre, steps) {
  const { sides, placed } = chooseNeighbours(centre, steps);
  const among = [...placed].flatMap((node) =>
    node.edges.filter((edge) => edge.source === node && placed.has(edge.target) && passes(edge)),
  );
  let caption = `${counted(placed.size - 1, "node")} within ${counted(steps, "step")} of ${centre.label}.`;
  if (placed.size === 1)
    caption = `${centre.label} has no edge${centre.edges.length ? " at this threshold" : ""}.`;
  if (sides.some((side) => rowsOf(side) > MOST_ROWS)) return mapScene([...placed], among, caption);

  const drawn = new Set(sides.flat().flatMap((box) => [box, ...box.branches].map((b) => b.edge)));
  const others = among.filter((edge) => !drawn.has(edge) && !touches(edge, centre));
  const loops = among.filter((edge) => !drawn.has(edge) && touches(edge, centre));
  const drawOthers = steps === 1 && others.length <= MOST_FAINT_EDGES;
  if (others.length && drawOthers) caption += " Edges between its neighbours are faint.";
  else if (others.length)
    caption += ` Not drawn: ${counted(others.length, "further edge")} among them.`;
  const further = loops.concat(drawOthers ? others : []);
  return layeredScene({ ...inColumns(centre, sides, steps, further), caption });
}
