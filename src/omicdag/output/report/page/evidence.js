// What stands behind an edge, a signal or a near miss.

const MOST_CANDIDATES = 50;

const nodeLink = (node) => link(node.label, () => chooseNode(node));
const fact = (term, ...detail) => [html("dt", {}, term), html("dd", {}, detail)];

const isActivity = (pair) => data.values?.activities.includes(pair.source_row);

function outcomeEvidence(pair) {
  const other = otherEnd(pair, outcome);
  const name = pair.index < edges.length || isMiss(pair) ? other.name : membersOf(pair)[0].node;
  const curves = curvesOf("node", name);
  if (curves) {
    const by = nodeNamed.get(name)?.label ?? name;
    return [survivalPlot(curves), note(`Kaplan–Meier estimates by ${by} alone, at round times.`)];
  }
  const axis = pair.effect != null && effectAxis([pair]);
  return axis && [axis.bar(pair), axis.labels];
}

function featureEvidence(pair) {
  if (!data.values) return note("No sample-level values were saved, so there is no plot.");
  if (pair.source_row < 0 || pair.target_row < 0) return note("These values cannot be plotted.");
  const { levels, categorical, ownPast, samples, allSamples } = data.values;
  const ends = [pair.source_row, pair.target_row];
  const isTable = ends.every((row) => levels[row]);
  const arcs = isMiss(pair) ? [] : otherArcs(pair);
  const parents = [...arcs.map((edge) => edge.source_row), ...(ownPast[pair.target_row] ?? [])];
  const given = isTable ? [] : parents.filter((row) => row >= 0);
  const [xs, ys, ...others] = storedValues([...ends, ...given]);
  if (xs.length < 3) return note("Too few samples have both, so there is no plot.");
  const source = { label: pair.source.label, values: xs, levels: levels[ends[0]] };
  const target = { label: pair.target.label, values: ys, levels: levels[ends[1]] };
  if (isActivity(pair)) source.label += " activity";
  if (pair.lag) source.label += `, ${counted(pair.lag, "step")} earlier`;
  const shown = `${samples < allSamples ? "A random " : ""}${counted(xs.length, "sample")}`;
  if (isTable) {
    const conditional =
      ` The counts pool all samples, while ${effectName(pair)} is adjusted ` +
      "for the target’s other parents and any covariates.";
    return [
      countTable(source, target),
      note(`${shown}, shaded by their share of each row.`, !isMiss(pair) && conditional),
    ];
  }
  const columns = others.flatMap((values, at) =>
    categorical[given[at]]
      ? distinct(values).map((code) => values.map((value) => +(value === code)))
      : [values],
  );
  const removed = given.length ? ", with the target’s other parents removed from" : "";
  const caption = (axes) => `${shown} as the search saw them${removed && `${removed} ${axes}`}.`;
  if (!source.levels && !target.levels)
    return [scatterPlot(source, target, columns), note(caption("both axes"))];
  const [discrete, continuous] = source.levels ? [source, target] : [target, source];
  return [
    stripPlot(discrete, continuous, columns),
    note(caption(continuous.label), " Bars are means."),
  ];
}

function meaning(edge) {
  if (edge.phrase) return capitalised(edge.phrase);
  if (!edge.sign) return null;
  const { source, target } = edge;
  const rises = edge.sign > 0;
  if (edge.perturbing)
    return `Perturbing ${source.label} ${rises ? "raises" : "lowers"} ${target.label}`;
  const side = (node, higher) => {
    const levels = data.twoLevels[node.index];
    return levels
      ? `${node.label} ${levels[Number(higher)]}`
      : `${higher ? "higher" : "lower"} ${node.label}`;
  };
  return `With ${side(source, true)}${isActivity(edge) ? " activity" : ""}, ${side(target, rises)}`;
}

function edgeFacts(edge) {
  const given = otherArcs(edge).map((arc) => arc.source);
  const measured = touches(edge, outcome) ? otherEnd(edge, outcome) : edge.source;
  const perSD = edge.sign !== 0 && !["ordered", "categorical"].includes(measured.kind);
  const compelled = edge.directed && edge.direction_support != null && !touches(edge, outcome);
  const alternatives = edge.alternatives.split(";").filter(Boolean);
  return [
    fact(effectName(edge), decimal(edge.effect), perSD && " per SD"),
    edge.effect_low != null && fact("95% interval", interval(edge)),
    edge.p_value != null && fact("p-value", pValue(edge.p_value)),
    edge.lag > 0 && fact("Lag", counted(edge.lag, "step")),
    given.length > 0 && fact("Adjusted for", joined(given.map(nodeLink))),
    alternatives.length > 0 &&
      fact(
        "Alternatives",
        joined(
          alternatives.map((name) => (nodeNamed.has(name) ? nodeLink(nodeNamed.get(name)) : name)),
        ),
        note("Near-copies that could stand for an end."),
      ),
    fact(
      "Direction",
      edge.directed
        ? (data.arrowReasons[edge.arrow_reason] ?? edge.arrow_reason)
        : ["Unknown.", note(data.whyUndirected)],
      compelled &&
        note(`${Math.round(100 * edge.direction_support)}% of sampled networks compel this arrow.`),
    ),
    edge.assumed > 0 && fact("Assumed", "You required this edge."),
    edge.in_prior > 0 && fact("Prior", "It is among the edges believed beforehand."),
    edge.note && fact("Note", edge.note),
  ];
}

function carriers(pair) {
  const all = membersOf(pair);
  const row = ({ node, label, share }) =>
    listRow(
      nodeNamed.has(node) && (() => chooseNode(nodeNamed.get(node))),
      label,
      `${Math.round(100 * share)}%`,
    );
  const unlisted =
    all.length > MOST_CANDIDATES && note(`All ${whole(all.length)} are in signals.tsv.`);
  return (
    all.length > 1 && [
      section("Which carries this signal", all.slice(0, MOST_CANDIDATES).map(row)),
      unlisted,
    ]
  );
}

function pairPanel(pair) {
  const words = !isMiss(pair) && meaning(pair);
  return html(
    "div",
    { class: pair.tone ?? "unsigned" },
    html(
      "h2",
      {},
      nodeLink(pair.source),
      html("span", { class: "arrow" }, ` ${arrow(pair)} `),
      nodeLink(pair.target),
    ),
    words && html("p", {}, `${words}.`),
    touches(pair, outcome) ? outcomeEvidence(pair) : featureEvidence(pair),
    html(
      "dl",
      {},
      pair.support != null && fact("Support", meter(pair.support)),
      isMiss(pair) ? fact("Not reported", capitalised(pair.reason)) : edgeFacts(pair),
    ),
    carriers(pair),
  );
}
