// The evidence for an edge: a scatter plot, a table of counts, or estimates with intervals.

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const scale = (low, high, from, to) => (value) =>
  from + ((value - low) / (high - low)) * (to - from);
const line = (kind, x1, y1, x2, y2) => svg("line", { class: kind, x1, y1, x2, y2 });
const label = (text, x, y, anchor, attributes = {}) =>
  svg("text", { x, y, "text-anchor": anchor, ...attributes }, text);
const tickText = (value) => String(Number(value.toPrecision(3))).replace("-", "−");

function ticks(low, high, most) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = unit * [1, 2, 5, 10, 20].find((times) => unit * times * most >= high - low);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

// Powers of two or of ten between two natural logarithms.
function ratioTicks(low, high) {
  const base = high - low < 4.5 && low > -3 ? 2 : 10;
  const powers = ticks(low / Math.log(base), high / Math.log(base), 7);
  return powers.filter(Number.isInteger).map((power) => base ** power);
}

function standardised(values) {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const centred = values.map((value) => value - mean);
  const spread = Math.sqrt(dot(centred, centred) / values.length) || 1;
  return centred.map((value) => value / spread);
}

// What is left of each node in `ends` after regression on the nodes in `given`, by Gram-Schmidt.
function residuals(ends, given) {
  const basis = [];
  const residual = (node) =>
    basis.reduce(
      (left, unit) => {
        const slope = dot(left, unit) / dot(unit, unit);
        return left.map((value, i) => value - slope * unit[i]);
      },
      standardised(valuesOf(node)),
    );
  for (const node of given) {
    const left = residual(node);
    if (dot(left, left) > 1e-6) basis.push(left);
  }
  return ends.map(residual);
}

function scatterPlot(edge, given) {
  const [xs, ys] = residuals([edge.source, edge.target], given);
  const [left, right, top, bottom] = [44, 308, 6, 216];
  const range = (values) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const margin = (high - low) * 0.05 || 1;
    return [low - margin, high + margin];
  };
  const [xRange, yRange] = [range(xs), range(ys)];
  const [toX, toY] = [scale(...xRange, left, right), scale(...yRange, bottom, top)];
  const slope = dot(xs, ys) / (dot(xs, xs) || 1);
  const fitted = (x) => [toX(x), toY(slope * x)];
  const title = (node) => `${shortened(node.label, 24)} (SD)`;
  const radius = xs.length > 250 ? 1.9 : 2.6;
  return svg(
    "svg",
    {
      class: `plot scatter ${edge.tone}`,
      viewBox: "0 0 314 254",
      role: "img",
      "aria-label": "Scatter plot",
    },
    ticks(...xRange, 7).map((x) => [
      line("grid", toX(x), top, toX(x), bottom),
      label(tickText(x), toX(x), bottom + 15, "middle"),
    ]),
    ticks(...yRange, 7).map((y) => [
      line("grid", left, toY(y), right, toY(y)),
      label(tickText(y), left - 5, toY(y) + 4, "end"),
    ]),
    xs.map((x, i) => svg("circle", { class: "point", cx: toX(x), cy: toY(ys[i]), r: radius })),
    line("fit", ...fitted(Math.min(...xs)), ...fitted(Math.max(...xs))),
    label(title(edge.source), (left + right) / 2, 249, "middle", { class: "name" }),
    label(title(edge.target), -(top + bottom) / 2, 11, "middle", {
      class: "name",
      transform: "rotate(-90)",
    }),
  );
}

function countTable(edge) {
  const [xs, ys] = [valuesOf(edge.source), valuesOf(edge.target)];
  const levels = (values) => [...new Set(values)].sort((a, b) => a - b);
  const columns = levels(ys);
  const rows = levels(xs).map((x) => {
    const inRow = ys.filter((_, i) => xs[i] === x);
    const cells = columns.map((y) => {
      const count = inRow.filter((value) => value === y).length;
      return html(
        "td",
        { style: `background: rgb(0 114 178 / ${(0.55 * count) / inRow.length})` },
        whole(count),
      );
    });
    return html("tr", {}, html("th", {}, levelName(edge.source, x)), cells);
  });
  const heads = [
    html("tr", {}, html("th"), html("th", { colspan: columns.length }, edge.target.label)),
    html(
      "tr",
      {},
      html("th", {}, edge.source.label),
      columns.map((y) => html("th", {}, levelName(edge.target, y))),
    ),
  ];
  return html("div", { class: "scroll" }, html("table", { class: "counts" }, heads, rows));
}

// Ratios are drawn on a logarithmic axis, so that a half and a double look equally strong.
function intervalPlot(shown, width) {
  const noEffect = data.noEffect[shown[0].effect_type] ?? 0;
  const isRatio = noEffect === 1;
  const place = isRatio ? (ratio) => Math.log(Math.max(ratio, 1e-6)) : (value) => value;
  const ends = (edge) =>
    [edge.effect_low ?? edge.effect, edge.effect_high ?? edge.effect].map(place);
  const all = [0, ...shown.flatMap(ends)];
  const margin = (Math.max(...all) - Math.min(...all)) * 0.08 || 1;
  const [low, high] = [Math.min(...all) - margin, Math.max(...all) + margin];
  const names = shown.map((edge) => shortened(otherEnd(edge, outcome).label, 16));
  const left = 1.2 * Math.max(...names.map((name) => ruler.measureText(name).width)) + 18;
  const toX = scale(low, high, left, width - 48);
  const bottom = 21 * shown.length + 4;

  let marks = ticks(low, high, 5);
  if (isRatio) {
    marks = high - low < 1.6 ? ticks(Math.exp(low), Math.exp(high), 5) : ratioTicks(low, high);
    marks = marks.filter((mark) => mark === 1 || Math.abs(toX(place(mark)) - toX(0)) > 24);
  }
  const rows = shown.map((edge, row) => {
    const y = 21 * row + 12;
    return svg(
      "g",
      { class: `choice ${edge.tone}`, onclick: () => chooseEdge(edge, { reveal: true }) },
      svg("rect", { class: "band", y: y - 10, width, height: 21 }),
      label(names[row], 0, y + 4, "start", { class: "name" }),
      line("fit", toX(ends(edge)[0]), y, toX(ends(edge)[1]), y),
      svg("circle", { class: "estimate", cx: toX(place(edge.effect)), cy: y, r: 4 }),
      label(decimal(edge.effect), width, y + 4, "end", { class: "name" }),
    );
  });
  return svg(
    "svg",
    { class: "plot intervals", viewBox: `0 0 ${width} ${bottom + 18}` },
    [...new Set([noEffect, ...marks])].map((mark) => [
      line(mark === noEffect ? "axis" : "grid", toX(place(mark)), 0, toX(place(mark)), bottom),
      label(tickText(mark), toX(place(mark)), bottom + 14, "middle"),
    ]),
    rows,
  );
}
