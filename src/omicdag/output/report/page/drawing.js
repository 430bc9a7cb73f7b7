// Drawing a layout (boxes and routes, in points) and its legend.

const MARGIN = 6;
const SMALLEST_SCALE = 0.9;
const LARGEST_SCALE = 1.55;

function edgeShapes(curve, tip, width) {
  const d = `M${curve[0]} C${curve.slice(1).join(" ")}`;
  const shapes = [
    svg("path", { class: "halo", d: tip ? `${d} L${tip}` : d }),
    svg("path", { class: "line", d, "stroke-width": width }),
  ];
  if (!tip) return shapes;
  const [x, y] = curve.at(-1);
  const reach = (2.2 + width / 2) / (Math.hypot(tip[0] - x, tip[1] - y) || 1);
  const [dx, dy] = [(y - tip[1]) * reach, (tip[0] - x) * reach];
  return [shapes, svg("polygon", { points: `${tip} ${x + dx},${y + dy} ${x - dx},${y - dy}` })];
}

function drawRoute({ edge: index, curve, tip, faint }) {
  const edge = edges[index];
  const flags = { assumed: edge.assumed, chosen: edge === view.edge, faint };
  return svg(
    "g",
    { class: `edge ${edge.tone} ${classes(flags)}`, onclick: () => chooseEdge(edge) },
    svg("title", {}, `${edge.source.label} ${arrow(edge)} ${edge.target.label}`),
    edgeShapes(curve, tip, edge.width),
  );
}

function drawBox({ node: index, label, centre: [x, y], size: [width, height] }) {
  const node = nodes[index];
  const flags = {
    outcome: node === outcome,
    focus: node === view.focus,
    idle: node !== view.focus && node !== outcome && !node.edges.some(passes),
  };
  return svg(
    "g",
    { class: `node ${classes(flags)}`, onclick: () => chooseNode(node) },
    svg("title", {}, node.label),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 4 }),
    svg("text", { x, y: y + 3.6 }, label),
  );
}

function legend(shown) {
  const key = (text, kind, width = 1.6, tip = null) => {
    const end = [tip ? 17 : 24, 5];
    const shapes = edgeShapes([[0, 5], [0, 5], end, end], tip, width);
    return html(
      "span",
      {},
      svg("svg", { class: `edge ${kind}`, width: 24, height: 10 }, shapes),
      text,
    );
  };
  return [
    shown.some((edge) => edge.sign > 0) && key("Positive", "positive", 2.5),
    shown.some((edge) => edge.sign < 0) && key("Negative", "negative", 2.5),
    shown.some((edge) => edge.sign === 0) && key("No sign", "unsigned", 2.5),
    shown.some((edge) => edge.support != null) && [
      key("Support 0.5", "unsigned", 0.8),
      key("Support 1", "unsigned", 3.2),
    ],
    shown.some((edge) => edge.directed) && key("Directed", "unsigned", 1.6, [24, 5]),
    shown.some((edge) => !edge.directed) && key("Direction unknown", "unsigned"),
    shown.some((edge) => edge.assumed) && key("Assumed", "unsigned assumed"),
  ];
}

function drawNetwork() {
  const layout = view.focus ? neighbourhood(view.focus, view.steps) : data.overview;
  const routes = layout.routes.filter((route) => passes(edges[route.edge]));
  const [width, height] = layout.size.map((length) => length + 2 * MARGIN);
  // A tall drawing shrinks towards the height of a screen, but never until it cannot be read.
  const scale = Math.max(Math.min(LARGEST_SCALE, 640 / height), 1.1);
  const attributes = {
    viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`,
    style: `width: 100%; min-width: ${width * SMALLEST_SCALE}px; max-width: ${width * scale}px`,
    role: "img",
    "aria-label": layout.caption,
  };
  show(byId("drawing"), svg("svg", attributes, routes.map(drawRoute), layout.boxes.map(drawBox)));
  show(byId("legend"), legend(routes.map((route) => edges[route.edge])));
  const hidden = layout.routes.length - routes.length;
  show(
    byId("caption"),
    layout.caption,
    hidden > 0 && ` The threshold hides ${whole(hidden)} here.`,
  );
}
