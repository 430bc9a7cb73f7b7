// A scene of dots and straight lines, for more nodes than boxes have room for.
// Lines of one look are one path, so that tens of thousands can be dragged.

const MOST_IN_DETAIL = 500; // nodes in view, for arrowheads and effects
const ROOM_FOR_ALL_NAMES = 2400; // square pixels to a node
const ROOM_FOR_A_LANDMARK = 12_000; // with less, the best connected are named this sparsely
const NAME_SIZE = 11;
const CLICK_REACH = 9;

const tenths = (value) => Math.round(10 * value) / 10;

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return [...groups];
}

function distanceToLine([x, y], [ax, ay], [bx, by]) {
  const along =
    ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(ax + share * (bx - ax) - x, ay + share * (by - ay) - y);
}

function nearest(items, distanceOf, reach) {
  let best = null;
  for (const item of items) {
    const away = distanceOf(item);
    if (away < reach) [best, reach] = [item, away];
  }
  return best;
}

function mapLines(shown, { at, radiusOf }, { detailed, opacity }) {
  const segment = (edge) => `M${at(edge.source)}L${at(edge.target)}`;
  const head = (edge) => {
    const [from, to] = [at(edge.source), at(edge.target)];
    const length = distance(from, to);
    const back = (by) => to.map((end, axis) => end + ((from[axis] - end) * by) / length);
    const gap = radiusOf(edge.target) + 1;
    return edge.directed && length > gap + 10 ? `M${arrowhead(back(gap + 7), back(gap), 1)}Z` : "";
  };
  const paths = grouped(shown, (edge) => edge.look).map(([look, alike]) => [
    grouped(alike, (edge) => Math.round(2 * edge.width) / 2).map(([width, same]) => {
      const line = stroke(look.colour, width * (detailed ? 0.6 : 0.35));
      const d = same.map(segment).join("");
      return svg("path", { d, ...line, ...dashesOf(look), "stroke-opacity": opacity });
    }),
    detailed && svg("path", { d: alike.map(head).join(""), fill: look.colour, opacity }),
  ]);
  const hasRoom = (edge) => distance(at(edge.source), at(edge.target)) > 45;
  const middle = (edge) =>
    at(edge.source).map((start, axis) => (start + at(edge.target)[axis]) / 2);
  return [
    shown.includes(view.pair) && svg("path", { d: segment(view.pair), ...stroke(CHOSEN, 9) }),
    paths,
    detailed && shown.filter(hasRoom).map((edge) => edgeText(edge, middle(edge))),
  ];
}

// As many names as fit without touching each other or those nodes, in the order given.
function mapNames(named, { at, radiusOf }, frame) {
  const taken = named.map(at).map(([x, y]) => [x - 2, y - 2, x + 2, y + 2]);
  const isFree = ([left, top, right, bottom]) =>
    Math.min(left, top, frame.width - right, frame.height - bottom) > 0 &&
    !taken.some(
      (box) => left < box[2] + 2 && box[0] < right + 2 && top < box[3] && box[1] < bottom,
    );
  return named.map((node) => {
    const [text, [x, y], gap] = [shortened(node.label, 28), at(node), radiusOf(node) + 3];
    const marked = node === view.focus || node.role !== "feature";
    const width = textWidth(text, NAME_SIZE + marked);
    const corners = [
      [gap, -NAME_SIZE / 2],
      [-gap - width, -NAME_SIZE / 2],
      [-width / 2, -gap - NAME_SIZE],
      [-width / 2, gap],
    ];
    const boxes = corners.map(([dx, dy]) => [x + dx, y + dy, x + dx + width, y + dy + NAME_SIZE]);
    const box = boxes.find(isFree) ?? (marked && boxes[0]);
    if (!box) return null;
    taken.push(box);
    const style = {
      fill: "#1c2530",
      "font-size": NAME_SIZE,
      "font-weight": marked ? "bold" : null,
    };
    const shapes = textOverLines(text, box[0], box[1] + 0.85 * NAME_SIZE, style);
    return svg("g", { class: "node", onclick: () => chooseNode(node) }, shapes);
  });
}

function mapDots(dots, { at, radiusOf }) {
  const circle = (node) => {
    const [[x, y], r] = [at(node), tenths(radiusOf(node))];
    return `M${tenths(x - r)},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
  };
  return grouped(dots, (node) => node.look).map(([look, alike]) =>
    svg("path", { d: alike.map(circle).join(""), ...stroke(look.outline, 0.75), fill: look.dot }),
  );
}

function chooseNearest(event, dots, shown, { at, radiusOf }) {
  const corner = byId("drawing").getBoundingClientRect();
  const click = [event.clientX - corner.left, event.clientY - corner.top];
  const node = nearest(dots, (dot) => distance(at(dot), click) - radiusOf(dot), 2);
  const away = (edge) => distanceToLine(click, at(edge.source), at(edge.target));
  const edge = nearest(shown, away, CLICK_REACH);
  if (node) chooseNode(node);
  else if (edge) choosePair(edge);
}

const isMarked = (node) =>
  node === view.focus || node === outcome || Boolean(view.pair && touches(view.pair, node));
const byProminence = (a, b) =>
  isMarked(b) - isMarked(a) ||
  (a.role === "feature") - (b.role === "feature") ||
  b.edges.length - a.edges.length;

// Where each node is in the frame, and how large.
function projection(number, places, { scale, left, top, width, height }) {
  const points = places.map(([x, y]) => [tenths(left + x * scale), tenths(top + y * scale)]);
  const at = (node) => points[number.get(node)];
  const unit = Math.min(Math.max(scale / 4, 1), 3);
  return {
    at,
    inView: (node) => Math.min(...at(node), width - at(node)[0], height - at(node)[1]) >= 0,
    radiusOf: (node) =>
      isMarked(node) ? 6 : unit * Math.min(0.85 + Math.sqrt(node.edges.length) / 8, 2.5),
  };
}

function mapScene(held, links, caption) {
  const number = new Map(held.map((node, position) => [node, position]));
  const pairs = links.map((edge) => [number.get(edge.source), number.get(edge.target)]);
  const { places, size } = settle(held.length, pairs);
  const isLong = (_, row) => distance(...pairs[row].map((end) => places[end])) > 2 * SLACK_LENGTH;
  const long = new Set(held.length > MOST_IN_DETAIL ? links.filter(isLong) : []);

  function paint(frame) {
    const screen = projection(number, places, frame);
    const endsInView = (edge) => screen.inView(edge.source) + screen.inView(edge.target);
    const shown = links.filter((edge) => passes(edge) && endsInView(edge));
    const dots = held.filter((node) => screen.inView(node) && node.edges.some(passes));
    const [area, detailed] = [frame.width * frame.height, dots.length <= MOST_IN_DETAIL];
    const allNamed = area >= ROOM_FOR_ALL_NAMES * dots.length || (view.focus && detailed);
    const named = dots
      .sort(byProminence)
      .slice(0, allNamed ? Infinity : area / ROOM_FOR_A_LANDMARK);
    // Lines from afar would hide what is near, so they are faint.
    const isNear = (edge) => !long.has(edge) && endsInView(edge) === 2;
    const far = shown.filter((edge) => !isNear(edge));
    const map = svg(
      "g",
      { class: "map", onclick: (event) => chooseNearest(event, dots, shown, screen) },
      svg("rect", { width: frame.width, height: frame.height, fill: "#fff" }),
      mapLines(far, screen, { detailed: false, opacity: 0.3 }),
      mapLines(shown.filter(isNear), screen, { detailed, opacity: 0.75 }),
      mapDots(dots, screen),
    );
    return [map, mapNames(named, screen, frame)];
  }
  return { size, caption, largestFit: 40, paint, nodes: held, edges: links };
}
