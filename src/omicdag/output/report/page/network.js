// The result as linked objects, and what the reader has chosen to see of it.

const data = JSON.parse(byId("data").textContent);

function records(table) {
  const columns = Object.entries(table).map(([name, column]) => [
    name,
    column.codes ? column.codes.map((code) => column.texts[code]) : column,
  ]);
  return columns[0][1].map((_, index) => {
    const record = { index };
    for (const [name, values] of columns) record[name] = values[index];
    return record;
  });
}

const nodes = records(data.nodes);
for (const node of nodes) {
  node.label ||= node.name;
  node.searchText = `${node.label}\n${node.name}`.toLowerCase();
  node.edges = [];
}
const nodeNamed = new Map(nodes.map((node) => [node.name, node]));
const outcome = nodes[data.outcome];

const edges = records(data.edges);
const nearMisses = records(data.nearMisses);
for (const pair of edges.concat(nearMisses)) {
  pair.source = nodes[pair.source];
  pair.target = nodes[pair.target];
}
for (const edge of edges) {
  edge.tone = ["negative", "unsigned", "positive"][edge.sign + 1];
  edge.source.edges.push(edge);
  edge.target.edges.push(edge);
}

const view = { threshold: 0, focus: null, steps: 1, edge: null };

const passes = (edge) => edge.support == null || edge.support >= view.threshold;
const touches = (pair, node) => pair.source === node || pair.target === node;
const otherEnd = (pair, node) => (pair.source === node ? pair.target : pair.source);
const arrow = (edge) => (edge.directed ? "→" : "—");
const interval = (edge) =>
  edge.effect_low == null ? "–" : `${decimal(edge.effect_low)} to ${decimal(edge.effect_high)}`;

const EFFECT_NAMES = {
  standardised_slope: "Slope",
  hazard_ratio: "Hazard ratio",
  odds_ratio: "Odds ratio",
  cramers_v: "Cramér’s V",
};
const effectName = (edge) => EFFECT_NAMES[edge.effect_type] ?? "Effect";

function otherParents(edge) {
  return edge.target.edges
    .filter((other) => other.in_dag && other.target === edge.target && other !== edge)
    .map((other) => other.source);
}

const storedBytes = data.values ? atob(data.values.bytes) : "";
const storedRow = new Map(data.values?.nodes.map((index, row) => [nodes[index], row]));

const levelName = (node, code) => shortened(data.values.levels[storedRow.get(node)][code], 14);

function valuesOf(node) {
  const start = storedRow.get(node) * data.values.samples;
  return Array.from({ length: data.values.samples }, (_, i) => storedBytes.charCodeAt(start + i));
}
