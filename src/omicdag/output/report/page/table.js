// The table of edges, a page at a time, and the table of near misses.

const PAGE_ROWS = 15;
const MOST_MISSES = 8;
const byName = new Intl.Collator("en", { numeric: true }).compare;

// How far an effect is from none, so that strong negative effects sort beside strong positive ones.
const strength = (edge) =>
  edge.effect == null
    ? null
    : Math.abs(data.noEffect[edge.effect_type] === 1 ? Math.log(edge.effect) : edge.effect);

const COLUMNS = [
  { title: "#", key: (edge) => edge.index, cell: (edge) => whole(edge.index + 1), number: true },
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
  { title: "Reason for arrow", key: (edge) => edge.arrow_reason || null },
].filter(({ key }) => !key || edges.some((edge) => key(edge) != null));

const KINDS = Object.entries({
  "All edges": () => true,
  Directed: (edge) => edge.directed,
  Undirected: (edge) => !edge.directed,
  Positive: (edge) => edge.sign > 0,
  Negative: (edge) => edge.sign < 0,
  "With the outcome": (edge) => touches(edge, outcome),
}).filter(([, belongs]) => edges.some(belongs));

const listing = { sorted: edges, column: COLUMNS[0], falling: false, page: 0 };

function sortBy(column) {
  listing.falling = column === listing.column ? !listing.falling : Boolean(column.falling);
  listing.column = column;
  const keys = edges.map(column.key);
  listing.sorted = [...edges].sort((first, second) => {
    const [a, b] = [keys[first.index], keys[second.index]];
    if (a == null || b == null) return (a == null) - (b == null);
    return (typeof a === "string" ? byName(a, b) : a - b) * (listing.falling ? -1 : 1);
  });
  drawTable(0);
}

function edgeRow(edge) {
  const choose = () => chooseEdge(edge, { reveal: true });
  return html(
    "tr",
    {
      class: classes({ chosen: edge === view.edge }),
      tabindex: 0,
      onclick: choose,
      onkeydown: (event) => {
        if (event.key === "Enter") choose();
      },
    },
    COLUMNS.map(({ key, cell, number }) =>
      html("td", { class: classes({ number }) }, (cell ?? key)(edge) ?? "–"),
    ),
  );
}

function drawTable(page = listing.page) {
  const text = byId("filter").value.trim().toLowerCase();
  const [, belongs] = KINDS[byId("kind").selectedIndex];
  const named = (edge) =>
    edge.source.searchText.includes(text) || edge.target.searchText.includes(text);
  const rows = listing.sorted.filter((edge) => passes(edge) && belongs(edge) && named(edge));
  const [start, end] = [page * PAGE_ROWS, Math.min((page + 1) * PAGE_ROWS, rows.length)];
  listing.page = page;
  COLUMNS.forEach((column, position) => {
    const head = byId("edge-table").rows[0].cells[position];
    head.ariaSort = column !== listing.column ? null : listing.falling ? "descending" : "ascending";
  });
  show(byId("edge-table").tBodies[0], rows.slice(start, end).map(edgeRow));
  show(
    byId("range"),
    rows.length
      ? `${whole(start + 1)}–${whole(end)} of ${counted(rows.length, "edge")}`
      : "No edge matches.",
  );
  byId("previous").hidden = byId("next").hidden = rows.length <= PAGE_ROWS;
  byId("previous").disabled = page === 0;
  byId("next").disabled = end === rows.length;
}

function setUpTable() {
  const heads = COLUMNS.map((column) =>
    html(
      "th",
      { class: classes({ number: column.number }) },
      column.key && html("button", { onclick: () => sortBy(column) }, column.title),
    ),
  );
  show(byId("edge-table").tHead, html("tr", {}, heads));
  show(
    byId("kind"),
    KINDS.map(([title]) => html("option", {}, title)),
  );
  byId("filter").oninput = byId("kind").onchange = () => drawTable(0);
  byId("previous").onclick = () => drawTable(listing.page - 1);
  byId("next").onclick = () => drawTable(listing.page + 1);
}

function drawNearMisses() {
  // The outcome's pairs come first, and must leave room for the others.
  const others = nearMisses.filter((pair) => !touches(pair, outcome));
  const room = MOST_MISSES - Math.min(others.length, MOST_MISSES / 2);
  const rows = nearMisses
    .filter((pair) => touches(pair, outcome))
    .slice(0, room)
    .concat(others)
    .slice(0, MOST_MISSES)
    .map((pair) =>
      html(
        "tr",
        {},
        html("td", {}, `${pair.source.label} — ${pair.target.label}`),
        html("td", {}, meter(pair.support)),
        html("td", { class: "wraps" }, pair.reason),
      ),
    );
  show(byId("near-misses").tBodies[0], rows);
}
