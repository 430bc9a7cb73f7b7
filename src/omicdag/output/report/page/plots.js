// The evidence for an edge: a scatter plot, strips of points, or a table of counts.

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

function standardised(values) {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const centred = values.map((value) => value - mean);
  const spread = Math.sqrt(dot(centred, centred) / values.length) || 1;
  return centred.map((value) => value / spread);
}

// What is left of each column in `ends` after regression on those in `given`, by Gram-Schmidt.
function residuals(ends, given) {
  const basis = [];
  const residual = (values) =>
    basis.reduce((left, unit) => {
      const slope = dot(left, unit) / dot(unit, unit);
      return left.map((value, i) => value - slope * unit[i]);
    }, standardised(values));
  for (const values of given) {
    const left = residual(values);
    if (dot(left, left) > 1e-6) basis.push(left);
  }
  return ends.map(residual);
}

const PLOT = { left: 44, right: 308, top: 6, bottom: 216 };
const distinct = (values) => [...new Set(values)].sort((a, b) => a - b);

function numberAxis(title, values, margin = 0.05) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = high > low ? (high - low) * margin : 1;
  const range = [low - room, high + room];
  return { title, range, marks: ticks(...range, 6).map((mark) => [mark, tickText(mark)]) };
}

// `shapes` is given the functions that place a value on each axis.
function framedPlot(kind, across, up, shapes) {
  const { left, right, top, bottom } = PLOT;
  const [toX, toY] = [scale(...across.range, left, right), scale(...up.range, bottom, top)];
  const described = `${up.title} against ${across.title}`;
  return svg(
    "svg",
    { class: `plot ${kind}`, viewBox: "0 0 324 254", role: "img", "aria-label": described },
    across.marks.map(([x, text]) => [
      line("grid", toX(x), top, toX(x), bottom),
      label(text, toX(x), bottom + 15, "middle"),
    ]),
    up.marks.map(([y, text]) => [
      line("grid", left, toY(y), right, toY(y)),
      label(text, left - 5, toY(y) + 4, "end"),
    ]),
    shapes(toX, toY),
    label(across.title, (left + right) / 2, 249, "middle", { class: "name" }),
    label(up.title, -(top + bottom) / 2, 10, "middle", { class: "name", transform: "rotate(-90)" }),
  );
}

const inSDs = (end) => `${shortened(end.label, 30)} (SD)`;
const point = (cx, cy, count) =>
  svg("circle", { class: "point", cx, cy, r: count > 250 ? 1.9 : 2.6 });

// Each end has a `label` and `values`, and `levels` if it is discrete.
function scatterPlot(source, target, given) {
  const [xs, ys] = residuals([source.values, target.values], given);
  const slope = dot(xs, ys) / (dot(xs, xs) || 1);
  const axes = [numberAxis(inSDs(source), xs), numberAxis(inSDs(target), ys)];
  return framedPlot("scatter", ...axes, (toX, toY) => [
    xs.map((x, i) => point(toX(x), toY(ys[i]), xs.length)),
    line("fit", ...[Math.min(...xs), Math.max(...xs)].flatMap((x) => [toX(x), toY(slope * x)])),
  ]);
}

function stripPlot(discrete, continuous, given) {
  const [ys] = residuals([continuous.values], given);
  const codes = distinct(discrete.values);
  const across = {
    title: shortened(discrete.label, 34),
    range: [-0.5, codes.length - 0.5],
    marks: codes.map((code, x) => [
      x,
      shortened(discrete.levels[code], Math.ceil(40 / codes.length)),
    ]),
  };
  const jitter = (i) => 0.5 * ((i * 0.618) % 1) - 0.25;
  return framedPlot("strips", across, numberAxis(inSDs(continuous), ys), (toX, toY) =>
    codes.map((code, x) => {
      const own = ys.filter((_, i) => discrete.values[i] === code);
      const mean = toY(own.reduce((sum, y) => sum + y) / own.length);
      return [
        own.map((y, i) => point(toX(x + jitter(i)), toY(y), ys.length)),
        line("fit", toX(x - 0.35), mean, toX(x + 0.35), mean),
      ];
    }),
  );
}

function countTable(source, target) {
  const columns = distinct(target.values);
  const head = (end, code) => html("th", {}, shortened(end.levels[code], 14));
  const rows = distinct(source.values).map((x) => {
    const inRow = target.values.filter((_, i) => source.values[i] === x);
    const cells = columns.map((y) => {
      const count = inRow.filter((value) => value === y).length;
      const style = `background: rgb(0 114 178 / ${(0.55 * count) / inRow.length})`;
      return html("td", { style }, whole(count));
    });
    return html("tr", {}, head(source, x), cells);
  });
  const heads = [
    html("tr", {}, html("th"), html("th", { colspan: columns.length }, target.label)),
    html(
      "tr",
      {},
      html("th", {}, source.label),
      columns.map((y) => head(target, y)),
    ),
  ];
  return html("div", { class: "scroll" }, html("table", { class: "counts" }, heads, rows));
}
