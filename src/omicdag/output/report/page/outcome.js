// What goes with the outcome: estimates with their intervals, and survival curves.

const MOST_SIGNALS = 12;
const MOST_MEMBERS = 6;
const INTERVAL_WIDTH = 170;
const GROUP_COLOURS = ["#5ab4ac", "#7d8792", "#8c3a6b", "#c99a06", "#5b57b8", "#1c2530"];

// Powers of two or of ten between two natural logarithms.
function ratioTicks(low, high) {
  const base = high - low < 4.5 && low > -3 ? 2 : 10;
  const powers = ticks(low / Math.log(base), high / Math.log(base), 7);
  return powers.filter(Number.isInteger).map((power) => base ** power);
}

// Ratios are drawn on a logarithmic axis, so that a half and a double look equally strong.
function effectAxis(estimates) {
  const noEffect = data.noEffect[estimates[0].effect_type] ?? 0;
  const place = noEffect === 1 ? (ratio) => Math.log(Math.max(ratio, 1e-6)) : (value) => value;
  const ends = (row) => [row.effect_low ?? row.effect, row.effect_high ?? row.effect];
  const [low, high] = numberAxis("", [noEffect, ...estimates.flatMap(ends)].map(place), 0.08).range;
  const toX = (value) => scale(low, high, 8, INTERVAL_WIDTH - 8)(place(value));
  let marks = ticks(low, high, 3);
  if (noEffect === 1) {
    marks = high - low < 1.6 ? ticks(Math.exp(low), Math.exp(high), 4) : ratioTicks(low, high);
  }
  marks = [noEffect, ...marks.filter((mark) => Math.abs(toX(mark) - toX(noEffect)) > 24)];
  const strip = (...shapes) =>
    svg("svg", { class: "plot interval", viewBox: `0 0 ${INTERVAL_WIDTH} 20` }, shapes);
  return {
    labels: strip(marks.map((mark) => label(tickText(mark), toX(mark), 15, "middle"))),
    bar: (row) =>
      strip(
        marks.map((mark, at) => line(at ? "grid" : "axis", toX(mark), -40, toX(mark), 60)),
        line("fit", toX(ends(row)[0]), 10, toX(ends(row)[1]), 10),
        svg("circle", { class: "estimate", cx: toX(row.effect), cy: 10, r: 4 }),
      ),
  };
}

const curvesOf = (kind, name) =>
  data.curves.find((curves) => curves.of === kind && (!name || curves.name === name));

// A group's survival is known at some of the times only, so that no step is one patient's.
function survivalPlot({ times, groups }) {
  const known = times.filter((_, i) => groups.some(({ survival }) => survival[i] != null));
  const across = numberAxis(shortened(outcome.label, 40), known, 0);
  const up = { ...numberAxis("Share surviving", [0, 1], 0), range: [0, 1.02] };
  const colour = (at) => GROUP_COLOURS[groups.length === 2 ? 2 * at : at % GROUP_COLOURS.length];
  const curves = (toX, toY) =>
    groups.map(({ survival }, at) => {
      const points = survival.flatMap((share, i) =>
        share == null ? [] : [toX(times[i]), toY(share)],
      );
      return svg("polyline", { class: "survival", points: points.join(" "), stroke: colour(at) });
    });
  const keys = groups.map(({ name, samples }, at) =>
    html("span", { style: `--sign: ${colour(at)}` }, `${capitalised(name)} (${whole(samples)})`),
  );
  return [framedPlot("curves", across, up, curves), html("p", { class: "groups" }, keys)];
}

const membersOf = (edge) => members.filter((member) => member.signal === edge.signal);

function candidates(edge) {
  const all = membersOf(edge);
  const names = all.slice(0, MOST_MEMBERS).map((member) => member.label);
  const more = all.length > names.length ? ` and ${whole(all.length - names.length)} more` : "";
  if (all.length > 1)
    return `The data cannot say which of these carries it: ${names.join(", ")}${more}.`;
  return edge.source.role === "factor" && "A hidden factor: many features share it.";
}

function drawOutcome() {
  const estimated = outcome?.edges.filter((edge) => edge.effect != null) ?? [];
  if (!estimated.length) return;
  const passing = estimated.filter(passes).sort((a, b) => b.support - a.support);
  const axis = effectAxis([...estimated, ...data.covariates]);
  const row = (estimate, attributes, detail) =>
    html(
      attributes.onclick ? "button" : "div",
      { ...attributes, class: `finding ${estimate.tone ?? "unsigned"}` },
      html(
        "span",
        {},
        html("b", {}, capitalised(estimate.phrase)),
        html("span", { class: "note" }, detail),
      ),
      axis.bar(estimate),
      html(
        "span",
        { class: "number" },
        decimal(estimate.effect),
        html("span", { class: "note" }, interval(estimate)),
      ),
    );
  const signalRow = (edge) =>
    row(edge, { "data-key": `signal ${edge.index}`, onclick: () => choosePair(edge) }, [
      edge.support != null && `Support ${supportText(edge.support)}. `,
      candidates(edge),
    ]);
  const [below, unlisted] = [estimated.length - passing.length, passing.length - MOST_SIGNALS];
  show(
    byId("signals"),
    html(
      "div",
      { class: "finding note" },
      html("span"),
      axis.labels,
      html("span", { class: "number" }, effectName(estimated[0])),
    ),
    passing.slice(0, MOST_SIGNALS).map(signalRow),
    data.covariates.map((covariate) => row(covariate, {}, "A covariate, for comparison.")),
    note(
      "With 95% intervals, and per SD of a quantity. Click one for its evidence.",
      unlisted > 0 && ` Not listed: ${whole(unlisted)} more.`,
      below > 0 && ` The threshold hides ${whole(below)}.`,
    ),
  );
}

function drawRiskGroups() {
  const [curves, place] = [curvesOf("risk"), byId("risk-curves")];
  if (curves && place)
    show(place, survivalPlot(curves), note("By the risk predicted for each held-out sample."));
}
