// Laying out a feature's neighbours in columns: parents to its left, children to its right.
// Every box has a row of its own, so labels cannot overlap however dense the network is.

const ROW = 24;
const BOX_HEIGHT = 19;
const COLUMN_GAP = 84;
const ARROW_LENGTH = 7;
const PORT_GAP = 8;
const MOST_ROWS = 24;
const MOST_FAINT_EDGES = 40;
const LONGEST_BOW = 60;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "10px Arial, Helvetica, sans-serif";

function makeBox(node, edge = null) {
  const label = shortened(node.label, 28);
  const width = Math.max(ruler.measureText(label).width + 14, 30);
  return { node: node.index, label, size: [width, BOX_HEIGHT], edge, branches: [] };
}

// The boxes beside `centre`, as a list for each side; with two steps, each has `branches`.
function chooseNeighbours(centre, steps) {
  const sides = [[], []];
  const placed = new Set([centre]);
  const place = (boxes, edge, from) => {
    placed.add(otherEnd(edge, from));
    boxes.push(makeBox(otherEnd(edge, from), edge));
  };
  const own = centre.edges.filter(passes);
  for (const edge of own.filter((edge) => edge.directed)) {
    const side = sides[edge.source === centre ? 1 : 0];
    if (side.length < MOST_ROWS) place(side, edge, centre);
  }
  for (const edge of own.filter((edge) => !edge.directed)) {
    const side = sides[sides[1].length <= sides[0].length ? 1 : 0];
    if (side.length < MOST_ROWS) place(side, edge, centre);
  }
  const within = new Set(own.map((edge) => otherEnd(edge, centre)));
  if (steps === 1) return { sides, placed, within: within.size };

  const firstStep = new Set(within);
  for (const node of firstStep) {
    for (const edge of node.edges.filter(passes)) within.add(otherEnd(edge, node));
  }
  within.delete(centre);
  for (const side of sides) {
    const onward = side.flatMap((box) =>
      nodes[box.node].edges.filter(passes).map((edge) => ({ box, edge })),
    );
    let rows = side.length;
    for (const { box, edge } of onward.sort((a, b) => a.edge.index - b.edge.index)) {
      const next = otherEnd(edge, nodes[box.node]);
      const newRows = box.branches.length ? 1 : 0;
      if (placed.has(next) || firstStep.has(next) || rows + newRows > MOST_ROWS) continue;
      rows += newRows;
      place(box.branches, edge, nodes[box.node]);
    }
  }
  return { sides, placed, within: within.size };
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

const rowsOf = (boxes) => boxes.reduce((sum, box) => sum + Math.max(box.branches.length, 1), 0);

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
    return routeBetween(box.edge, from, to, Math.abs(to.x - from.x) * 0.42);
  });
}

// An edge between two neighbours: a bow outside their column, or a pass around the middle box.
function crossLink(edge, a, b, middle) {
  const [outA, outB] = [Math.sign(a.centre[0]), Math.sign(b.centre[0])];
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

function neighbourhood(centre, steps) {
  const { sides, placed, within } = chooseNeighbours(centre, steps);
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

  const drawn = new Set(boxes.map((box) => box.edge));
  const among = [...placed]
    .flatMap((node) => node.edges.filter((edge) => edge.source === node && placed.has(edge.target)))
    .filter((edge) => passes(edge) && !drawn.has(edge));
  const drawAmong = steps === 1 && among.length <= MOST_FAINT_EDGES;
  if (drawAmong) {
    const boxOf = (node) => boxes.find((box) => box.node === node.index);
    for (const edge of among) {
      routes.unshift({
        ...crossLink(edge, boxOf(edge.source), boxOf(edge.target), middle),
        faint: true,
      });
    }
  }

  const cut = placed.size - 1 < within ? `Showing ${placed.size - 1} of the ` : "";
  let caption = `${cut}${counted(within, "node")} within ${counted(steps, "step")} of ${centre.label}.`;
  if (!within)
    caption = `${centre.label} has no edge${centre.edges.length ? " at this threshold" : ""}.`;
  else if (among.length && drawAmong) caption += " Edges between its neighbours are faint.";
  else if (among.length)
    caption += ` Not drawn: ${counted(among.length, "further edge")} among them.`;
  return { boxes, routes, caption, size: fitToOrigin(boxes, routes) };
}
