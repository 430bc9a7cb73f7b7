// The drawing and its legend. A scene has a `size`, a `caption`, the `nodes` and `edges` that it
// holds, and `paint(frame)`. Shapes carry their own colours, so that a saved picture has them too.

const FONT = "Arial, Helvetica, sans-serif";
const CHOSEN = "#fbe08a";

const dashesOf = (look) => ({ "stroke-dasharray": look.dashes.join(" ") || null });
const stroke = (colour, width) => ({ fill: "none", stroke: colour, "stroke-width": width });

function arrowhead([x, y], tip, width) {
  const reach = (2.2 + width / 2) / (Math.hypot(tip[0] - x, tip[1] - y) || 1);
  const [dx, dy] = [(y - tip[1]) * reach, (tip[0] - x) * reach];
  return `${tip} ${x + dx},${y + dy} ${x - dx},${y - dy}`;
}

function edgeShapes(curve, tip, width, look) {
  const d = `M${curve[0]} C${curve.slice(1).join(" ")}`;
  return [
    svg("path", { d, ...stroke(look.colour, width), ...dashesOf(look) }),
    tip && svg("polygon", { points: arrowhead(curve.at(-1), tip, width), fill: look.colour }),
  ];
}

function plate(look, x, y, width, height) {
  const colours = { fill: look.fill, stroke: look.outline, "stroke-width": 0.75 };
  const rx = (look.radius * Math.min(height, BOX_HEIGHT)) / BOX_HEIGHT;
  return svg("rect", { x, y, width, height, rx, ...colours, ...dashesOf(look) });
}

// The white copy beneath keeps the text legible over lines.
const textOverLines = (text, x, y, attributes) => [
  svg(
    "text",
    { x, y, ...attributes, ...stroke("#fff", 3), "stroke-linejoin": "round", "aria-hidden": true },
    text,
  ),
  svg("text", { x, y, ...attributes }, text),
];

function edgeText(edge, [x, y]) {
  const effect =
    view.effects && edge.effect != null && data.measures[edge.effect_type] + decimal(edge.effect);
  const text = [effect, edge.lag > 1 && `lag ${edge.lag}`].filter(Boolean).join(", ");
  const style = {
    class: "effect",
    fill: edge.look.colour,
    "font-size": 8.5,
    "text-anchor": "middle",
  };
  return text && textOverLines(text, x, y + 3, style);
}

// Where a route's text goes: towards its far end, where a fan of edges has spread.
function textPlace({ curve, textAt = 0.5 }) {
  const along = textAt * ((curve.length - 1) / 3);
  const [piece, t] = [3 * Math.floor(along), along % 1];
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
  return [0, 1].map((axis) =>
    dot(
      weights,
      curve.slice(piece, piece + 4).map((point) => point[axis]),
    ),
  );
}

function drawRoute({ edge: index, curve, tip, faint }) {
  const edge = lines[index];
  const d = `M${curve[0]} C${curve.slice(1).join(" ")} L${tip ?? curve.at(-1)}`;
  const chosen = edge === view.pair;
  return svg(
    "g",
    { class: "edge", opacity: faint && !chosen ? 0.35 : null, onclick: () => choosePair(edge) },
    svg("title", {}, `${edge.source.label} ${arrow(edge)} ${edge.target.label}`),
    svg("path", { class: "halo", d, ...stroke(CHOSEN, 9), "stroke-opacity": Number(chosen) }),
    edgeShapes(curve, tip, edge.width, edge.look),
  );
}

function drawBox({ node: index, label, centre: [x, y], size: [width, height] }) {
  const node = nodes[index];
  const look = node === view.focus ? node.look.inFocus : node.look;
  const idle = node !== view.focus && node !== outcome && !node.edges.some(passes);
  return svg(
    "g",
    { class: "node", opacity: idle ? 0.35 : null, onclick: () => chooseNode(node) },
    svg("title", {}, node.label),
    plate(look, x - width / 2, y - height / 2, width, height),
    svg("text", { x, y: y + 3.6, fill: look.ink, "text-anchor": "middle" }, label),
  );
}

function layeredScene({ boxes, routes, size, caption }) {
  const paint = ({ scale, left, top }) => {
    const shown = routes.filter((route) => passes(lines[route.edge]));
    return svg(
      "g",
      { transform: `translate(${left} ${top}) scale(${scale})`, "font-size": 10 },
      shown.map(drawRoute),
      boxes.map(drawBox),
      shown.map((route) => !route.faint && edgeText(lines[route.edge], textPlace(route))),
    );
  };
  const held = {
    nodes: boxes.map((box) => nodes[box.node]),
    edges: routes.map((route) => lines[route.edge]),
  };
  return { size, caption, largestFit: 1.55, paint, ...held };
}

// Each key's text, and its mark in a space of 24 by 10.
function legend() {
  const used = new Set(scene.nodes.map((node) => node.look));
  for (const look of new Set(scene.edges.filter(passes).map((edge) => edge.look))) {
    for (const key of look.keys) used.add(data.keys[key]);
  }
  const mark = (key) => {
    if (key.fill) return plate(key, 0.5, 0.5, 23, 9);
    const end = [key.arrow ? 17 : 24, 5];
    return edgeShapes([[0, 5], [0, 5], end, end], key.arrow && [24, 5], key.width, key);
  };
  return data.keys.filter((key) => key.text && used.has(key)).map((key) => [key.text, mark(key)]);
}

let scene = null;
let wholeMap = null;

function chooseScene() {
  if (view.focus) return neighbourhood(view.focus, view.steps);
  if (view.excerpt || data.overview.routes.length === lines.length)
    return layeredScene(data.overview);
  const joined = nodes.filter((node) => node.edges.length);
  const caption = `The whole network: ${counted(edges.length, "edge")}. Zoom in for more names.`;
  return (wholeMap ??= mapScene(joined, lines, caption));
}

function paintScene() {
  if (byId("explorer").hidden) return;
  const frame = frameOf(scene);
  const viewBox = `0 0 ${frame.width} ${frame.height}`;
  const attributes = { viewBox, "font-family": FONT, role: "img", "aria-label": scene.caption };
  show(byId("drawing"), svg("svg", attributes, scene.paint(frame)));
  byId("drawing").classList.toggle("zoomed", Boolean(view.camera));
}

function drawNetwork() {
  scene = chooseScene();
  const swatch = (mark) => svg("svg", { width: 24, height: 10 }, mark);
  show(
    byId("legend"),
    legend().map(([text, mark]) => html("span", {}, swatch(mark), text)),
  );
  const hidden = scene.edges.filter((edge) => !passes(edge)).length;
  show(byId("caption"), scene.caption, hidden > 0 && ` The threshold hides ${whole(hidden)} here.`);
  paintScene();
}
