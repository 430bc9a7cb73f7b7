// The tables of edges and of near misses, a page at a time.

const PAGE_ROWS = { edges: 15, misses: 10 };
const PRINTED_ROWS = { edges: 1000, misses: 30 };
const byName = new Intl.Collator("en", { numeric: true }).compare;
let printing = false;

// How far an effect is from none, so that strong negative effects sort beside strong positive ones.
const strength = (edge) =>
  edge.effect == null
    ? null
    : Math.abs(data.noEffect[edge.effect_type] === 1 ? Math.log(edge.effect) : edge.effect);

// Members of one gene family, and one gene in two tables, mostly start alike, and surprise nobody.
const areNamesakes = ({ source, target }) =>
  source.spellings[0].slice(0, 3) === target.spellings[0].slice(0, 3);
const interest = (edge) => (touches(edge, outcome) ? 0 : 1 + areNamesakes(edge));
const byInterest = [...edges].sort((a, b) => interest(a) - interest(b));

const remarks = (edge) =>
  [
    edge.perturbing && "of perturbing",
    edge.in_prior && "in the prior",
    edge.alternatives && counted(edge.alternatives.split(";").length, "alternative"),
  ]
    .filter(Boolean)
    .join(", ") || null;

const COLUMNS = [
  { title: "Rank", key: (edge) => edge.index, cell: (edge) => whole(edge.index + 1), number: true },
  { title: "Source", key: (edge) => edge.source.label },
  { title: "", cell: (edge) => html("span", { class: `arrow ${edge.tone}` }, arrow(edge)) },
  { title: "Target", key: (edge) => edge.target.label },
  {
    title: "Support",
    key: (edge) => edge.support,
    cell: (edge) => meter(edge.support),
    falling: true,
  },
  { title: "Measure", key: effectName },
  {
    title: "Effect",
    key: strength,
    cell: (edge) => decimal(edge.effect),
    number: true,
    falling: true,
  },
  { title: "95% interval", key: (edge) => edge.effect_low, cell: interval, number: true },
  {
    title: "p-value",
    key: (edge) => edge.p_value,
    cell: (edge) => pValue(edge.p_value),
    number: true,
  },
  {
    title: "Lag",
    key: (edge) => edge.lag || null,
    cell: (edge) => String(edge.lag || "–"),
    number: true,
  },
  { title: "Reason for arrow", key: (edge) => (edge.directed && edge.arrow_reason) || null },
  { title: "Remarks", key: remarks },
].filter(({ key }) => !key || edges.some((edge) => key(edge) != null));

const isOfLevels = (edge) => !edge.perturbing && !touches(edge, outcome);

const KINDS = new Map(
  Object.entries({
    "All edges": () => true,
    "With the outcome": (edge) => touches(edge, outcome),
    "Between tables": (edge) => edge.source.table !== edge.target.table && !touches(edge, outcome),
    Directed: (edge) => edge.directed,
    Undirected: (edge) => !edge.directed,
    "Rise together": (edge) => edge.sign > 0 && isOfLevels(edge),
    "One rises, one falls": (edge) => edge.sign < 0 && isOfLevels(edge),
    "In the prior": (edge) => edge.in_prior,
    "Not in the prior": (edge) => edge.in_prior === 0,
  }).filter(([, belongs]) => edges.some(belongs)),
);

const sortedColumn = () => COLUMNS.find(({ title, key }) => key && title === view.sort);
const isFalling = (column) => Boolean(column.falling) !== view.reversed;

function listedEdges() {
  const [text, belongs] = [view.filter.trim().toLowerCase(), KINDS.get(view.kind) ?? (() => true)];
  const named = (edge) => mentions(edge.source, text) || mentions(edge.target, text);
  const rows = byInterest.filter((edge) => passes(edge) && belongs(edge) && named(edge));
  const column = sortedColumn();
  if (!column) return rows;
  const keys = edges.map(column.key);
  return rows.sort((first, second) => {
    const [a, b] = [keys[first.index], keys[second.index]];
    if (a == null || b == null) return (a == null) - (b == null);
    return (typeof a === "string" ? byName(a, b) : a - b) * (isFalling(column) ? -1 : 1);
  });
}

function activeFilters() {
  return [
    view.threshold > START.threshold && `support of at least ${view.threshold.toFixed(2)}`,
    view.filter.trim() && `names containing “${view.filter.trim()}”`,
    view.kind !== START.kind && KINDS.has(view.kind) && `the kind “${view.kind}”`,
  ]
    .filter(Boolean)
    .join("; ");
}

// Fill the table and the pager of a section. `setting` names the page's number in the view.
function drawPaged(id, setting, pairs, cellsOf, noun) {
  const size = (printing ? PRINTED_ROWS : PAGE_ROWS)[id];
  const last = Math.max(Math.ceil(pairs.length / size) - 1, 0);
  const page = printing ? 0 : Math.min(Math.floor(view[setting]), last);
  const shown = pairs.slice(page * size, (page + 1) * size);
  const row = (pair) => {
    const onclick = () => choosePair(pair);
    const onkeydown = (event) => {
      if (event.key === "Enter") onclick();
    };
    const marks = {
      class: classes({ chosen: pair === view.pair }),
      "data-key": `${id} ${pair.index}`,
    };
    return html("tr", { ...marks, tabindex: 0, onclick, onkeydown }, cellsOf(pair));
  };
  const turn = (text, to) => {
    const onclick = () => change({ [setting]: to }, drawTables);
    const disabled = to < 0 || to > last ? "" : null;
    return html(
      "button",
      { class: "control", "data-key": `${id} ${text}`, onclick, disabled },
      text,
    );
  };
  const range = `${whole(page * size + 1)}–${whole(page * size + shown.length)}`;
  show(byId(id).querySelector("tbody"), shown.map(row));
  show(
    byId(id).querySelector(".pager"),
    html(
      "span",
      { class: "note" },
      pairs.length ? `${range} of ${counted(pairs.length, noun)}` : `No ${noun} matches.`,
    ),
    last > 0 && [turn("Previous", page - 1), turn("Next", page + 1)],
  );
}

function drawTables() {
  const head = (column) => {
    const sorted = column === sortedColumn();
    const onclick = () =>
      change({ sort: column.title, reversed: sorted && !view.reversed, page: 0 }, drawTables);
    const order = sorted ? (isFalling(column) ? "descending" : "ascending") : null;
    return html(
      "th",
      { class: classes({ number: column.number }), "aria-sort": order },
      column.key && html("button", { onclick, "data-key": `sort ${column.title}` }, column.title),
    );
  };
  const edgeCells = (edge) =>
    COLUMNS.map(({ key, cell, number }) =>
      html("td", { class: classes({ number }) }, (cell ?? key)(edge) ?? "–"),
    );
  const missCells = (pair) => [
    html("td", {}, `${pair.source.label} — ${pair.target.label}`),
    html("td", {}, meter(pair.support)),
    html("td", { class: "wraps" }, pair.reason),
  ];
  show(byId("edge-table").tHead, html("tr", {}, COLUMNS.map(head)));
  drawPaged("edges", "page", listedEdges(), edgeCells, "edge");
  drawPaged("misses", "missPage", nearMisses, missCells, "pair");
  const regrouped = !sortedColumn() && byInterest.some((edge, position) => edge.index !== position);
  show(
    byId("listing"),
    activeFilters() && html("b", {}, `Only ${activeFilters()}. `),
    regrouped && [
      outcome && "The outcome’s edges come first. ",
      "Edges between similar names, such as a gene family’s, come last.",
    ],
  );
}
