// The panel beside the drawing: where to start, a feature's edges, or an edge's evidence.

const MOST_HUBS = 10;
const MOST_LISTED = 300;
const MOST_IN_HEADER = 6;
const ARROW_REASONS = {
  collider: "Follows from a collider: two unlinked features that share a child.",
  perturbation: "Follows from a perturbation.",
  constraint: "Assumed: it follows from your constraints.",
  outcome: "Assumed: edges point into the outcome.",
  root: "Assumed: edges point away from the root.",
  method: "As the method returned it.",
};

const nodeLink = (node) =>
  html("button", { class: "link", onclick: () => chooseNode(node) }, node.label);
const listRow = (onclick, left, right) =>
  html(
    "button",
    { class: "row", onclick },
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
    note("Click an edge for its evidence, or a feature for its neighbourhood."),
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
  const rows = (belongs) =>
    own
      .filter(belongs)
      .slice(0, MOST_LISTED)
      .map((edge) =>
        listRow(
          () => chooseEdge(edge),
          otherEnd(edge, node).label,
          `${effectName(edge)} ${decimal(edge.effect)}` +
            (edge.support == null ? "" : ` · support ${decimal(edge.support)}`),
        ),
      );
  const misses = nearMisses.filter((pair) => touches(pair, node)).slice(0, 5);
  const below = node.edges.length - own.length;
  const twin = nodeNamed.get(node.alias_of);
  return [
    html("h2", {}, node.label),
    note(
      node.name !== node.label && `${node.name} · `,
      node.dropped ? `Left out: ${node.dropped}` : counted(own.length, "edge"),
      below > 0 && `, and ${whole(below)} below the threshold`,
    ),
    twin && html("p", {}, "It is represented by ", nodeLink(twin), "."),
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
    section(
      "Not reported",
      misses.map((pair) =>
        listRow(
          () => chooseNode(otherEnd(pair, node)),
          otherEnd(pair, node).label,
          pair.support != null && `support ${pair.support.toFixed(2)}`,
        ),
      ),
    ),
  ];
}

function evidence(edge) {
  if (touches(edge, outcome)) return edge.effect != null && intervalPlot([edge], 314);
  if (!storedRow.has(edge.source) || !storedRow.has(edge.target)) {
    const why = data.values ? "There are too many levels" : "No sample-level values were saved";
    return note(`${why}, so there is no plot.`);
  }
  const { samples, allSamples } = data.values;
  const shown = `${samples < allSamples ? `A random ${whole(samples)} of ` : ""}${counted(allSamples, "sample")}`;
  if (data.discrete) {
    return [countTable(edge), note(`${shown}, shaded by their share of each row.`)];
  }
  const given = otherParents(edge).filter((node) => storedRow.has(node));
  const adjusted = given.length ? ", with the other parents removed from both axes" : "";
  return [scatterPlot(edge, given), note(`${shown} as the search saw them${adjusted}.`)];
}

function edgePanel(edge) {
  const fact = (term, ...detail) => [html("dt", {}, term), html("dd", {}, detail)];
  const given = otherParents(edge);
  const perSD = !data.discrete;
  const compelled = edge.direction_support != null && !touches(edge, outcome);
  return [
    html(
      "h2",
      { class: edge.tone },
      nodeLink(edge.source),
      html("span", { class: "arrow" }, ` ${arrow(edge)} `),
      nodeLink(edge.target),
    ),
    evidence(edge),
    html(
      "dl",
      {},
      edge.support != null && fact("Support", meter(edge.support)),
      fact(effectName(edge), decimal(edge.effect), perSD && " per SD"),
      edge.effect_low != null && fact("95% interval", interval(edge)),
      edge.p_value != null && fact("p-value", pValue(edge.p_value)),
      given.length > 0 &&
        fact(
          "Other parents",
          given.map((node, i) => [i > 0 && ", ", nodeLink(node)]),
        ),
      fact(
        "Direction",
        edge.directed
          ? (ARROW_REASONS[edge.arrow_reason] ?? edge.arrow_reason)
          : "The data do not settle it.",
        compelled &&
          note(
            `${Math.round(100 * edge.direction_support)}% of sampled networks compel ${edge.directed ? "this arrow" : `${edge.source.label} → ${edge.target.label}`}.`,
          ),
      ),
      edge.assumed && fact("Assumed", "You required this edge."),
      edge.note && fact("Note", edge.note),
    ),
  ];
}

function drawPanel() {
  if (view.edge) show(byId("panel"), edgePanel(view.edge));
  else show(byId("panel"), view.focus ? nodePanel(view.focus) : startPanel());
  byId("panel").scrollTop = 0;
}

function drawOutcome() {
  const estimated = outcome?.edges.filter((edge) => edge.effect != null) ?? [];
  if (!estimated.length) return;
  const [first] = estimated;
  const shown = estimated
    .filter((edge) => edge.effect_type === first.effect_type)
    .slice(0, MOST_IN_HEADER);
  const cut =
    shown.length < estimated.length && `; the best ${shown.length} of ${estimated.length}`;
  show(
    byId("outcome"),
    html(
      "h3",
      {},
      first.target === outcome ? "What leads to the outcome, " : "Next to the outcome, ",
      nodeLink(outcome),
    ),
    note(
      effectName(first),
      !data.discrete && " per SD",
      first.effect_low != null && ", with 95% interval",
      cut,
    ),
    intervalPlot(shown, 386),
    data.contrasts && note("Each is its clearest contrast of levels or classes; click to see which."),
  ).hidden = false;
}
