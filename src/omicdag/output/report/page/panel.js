// The panel beside the drawing: where to start, a node's edges, or a pair's evidence.

const MOST_HUBS = 10;
const MOST_MISSES_OF_NODE = 5;

const listRow = (onclick, left, right) =>
  html(
    onclick ? "button" : "div",
    { class: "row", onclick: onclick || null },
    html("span", {}, left),
    html("span", { class: "note" }, right),
  );
const section = (title, rows) => rows.length > 0 && [html("h3", {}, title), rows];

function startPanel() {
  const hubs = nodes
    .map((node) => ({ node, degree: node.edges.filter(passes).length }))
    .filter(({ degree }) => degree > 0)
    .sort((a, b) => b.degree - a.degree)
    .slice(0, MOST_HUBS);
  return [
    html("h2", {}, "Explore"),
    note(
      "Click an edge for its evidence, or a feature for its neighbourhood. ",
      "Drag to move, and scroll or pinch to zoom.",
    ),
    section(
      "Most connected",
      hubs.map(({ node, degree }) =>
        listRow(() => chooseNode(node), node.label, counted(degree, "edge")),
      ),
    ),
  ];
}

function nodePanel(node) {
  const own = node.edges.filter(passes);
  const row = (pair) => {
    const effect = !isMiss(pair) && `${effectName(pair)} ${decimal(pair.effect)}`;
    const support = pair.support != null && `support ${supportText(pair.support)}`;
    const detail = [effect, support].filter(Boolean).join(" · ");
    return listRow(() => choosePair(pair), otherEnd(pair, node).label, detail);
  };
  const rows = (belongs) => own.filter(belongs).map(row);
  const misses = nearMisses.filter((pair) => touches(pair, node)).slice(0, MOST_MISSES_OF_NODE);
  const carried = lines.filter(
    (edge) =>
      edge.signal &&
      edge.source !== node &&
      membersOf(edge).some((member) => member.node === node.name),
  );
  const below = node.edges.length - own.length;
  const twin = nodeNamed.get(node.alias_of);
  return [
    html("h2", {}, node.label),
    note(
      node.role === "feature" && node.name !== node.label && `${node.name} · `,
      node.samples != null && `${node.kind} in ${counted(node.samples, "sample")} · `,
      node.dropped ? `Left out: ${node.dropped}` : counted(own.length, "edge"),
      below > 0 && `, and ${whole(below)} below the threshold`,
    ),
    twin && html("p", {}, "It is represented by ", nodeLink(twin), "."),
    section(
      "May carry a signal",
      carried.map((edge) => listRow(() => choosePair(edge), edge.source.label, "")),
    ),
    section(
      "Parents",
      rows((edge) => edge.directed && edge.target === node),
    ),
    section(
      "Children",
      rows((edge) => edge.directed && edge.source === node),
    ),
    section(
      "Direction unknown",
      rows((edge) => !edge.directed),
    ),
    section("Not reported", misses.map(row)),
  ];
}

function drawPanel() {
  if (view.pair) show(byId("panel"), pairPanel(view.pair));
  else show(byId("panel"), view.focus ? nodePanel(view.focus) : startPanel());
  byId("panel").classList.toggle("start", !view.pair && !view.focus);
  byId("panel").scrollTop = 0;
}
