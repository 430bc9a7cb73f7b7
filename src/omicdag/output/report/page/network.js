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
  node.look = data.keys[node.look];
  const spellings = [node.label, node.name].map((text) => text.toLowerCase());
  const prefix = `${node.table.toLowerCase()}:`;
  const bare = spellings
    .filter((text) => text.startsWith(prefix))
    .map((text) => text.slice(prefix.length));
  node.spellings = bare.concat(spellings);
  node.edges = [];
}
const nodeNamed = new Map(nodes.map((node) => [node.name, node]));
const outcome = nodes[data.outcome];
const members = records(data.members);

// The lines are the reported edges, then an arrow for each signal that no edge carries.
const lines = records(data.edges);
const edges = lines.slice(0, data.reported);
const nearMisses = records(data.nearMisses);
for (const pair of lines.concat(nearMisses)) {
  pair.source = nodes[pair.source];
  pair.target = nodes[pair.target];
}
for (const edge of lines) {
  edge.look = data.edgeLooks[edge.look];
  edge.tone = ["negative", "unsigned", "positive"][edge.sign + 1];
  edge.source.edges.push(edge);
  edge.target.edges.push(edge);
}

// The page is drawn from this alone, and the address holds what differs from the start.
const START = Object.freeze({
  threshold:
    Math.floor(100 * lines.reduce((least, edge) => Math.min(least, edge.support ?? 1), 0.5)) / 100,
  focus: null,
  pair: null,
  steps: 1,
  excerpt: false,
  effects: false,
  camera: null,
  filter: "",
  kind: "All edges",
  sort: "",
  reversed: false,
  page: 0,
  missPage: 0,
});
const view = { ...START };

const passes = (edge) => edge.support == null || edge.support >= view.threshold;
const touches = (pair, node) => pair.source === node || pair.target === node;
const otherEnd = (pair, node) => (pair.source === node ? pair.target : pair.source);
const mentions = (node, text) => node.spellings.some((spelling) => spelling.includes(text));
const isMiss = (pair) => "reason" in pair;
const arrow = (pair) => (pair.directed ? "→" : "—");
const interval = (edge) =>
  edge.effect_low == null ? "–" : `${decimal(edge.effect_low)} to ${decimal(edge.effect_high)}`;

const EFFECT_NAMES = {
  standardised_slope: "Slope",
  hazard_ratio: "Hazard ratio",
  odds_ratio: "Odds ratio",
  cramers_v: "Cramér’s V",
  correlation_ratio: "Correlation ratio",
};
const effectName = (edge) => EFFECT_NAMES[edge.effect_type] ?? "Effect";

// The other arcs into a pair's target, on which its effect is conditional.
const otherArcs = (pair) =>
  pair.target.edges.filter((edge) => edge.in_dag && edge.target === pair.target && edge !== pair);

const MISSING = 255;
const storedBytes = data.values ? atob(data.values.bytes) : "";

// These rows of the stored values, in the samples that have them all.
function storedValues(rows) {
  const { samples } = data.values;
  const value = (row, sample) => storedBytes.charCodeAt(row * samples + sample);
  const complete = [...Array(samples).keys()].filter((sample) =>
    rows.every((row) => value(row, sample) !== MISSING),
  );
  return rows.map((row) => complete.map((sample) => value(row, sample)));
}
