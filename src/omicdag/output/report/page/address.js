// The view in the page's address, so that a reload, Back or a link leads to the same place.

function addressOfView() {
  const { focus, pair, camera, ...plain } = view;
  const parts = Object.entries(plain).filter(([name, value]) => value !== START[name]);
  if (focus) parts.push(["node", focus.name]);
  if (pair) parts.push(["source", pair.source.name], ["target", pair.target.name]);
  if (pair?.lag) parts.push(["lag", pair.lag]);
  if (camera) parts.push(["at", camera.map((number) => number.toPrecision(5)).join("_")]);
  return `#${new URLSearchParams(parts)}`;
}

// Whatever this result cannot show, as in a link to another run, stays as at the start.
function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  Object.assign(view, START);
  for (const [name, text] of parts) {
    const type = typeof START[name];
    if (type === "string") view[name] = text;
    else if (type === "boolean") view[name] = text === "true";
    else if (type === "number" && Number(text) >= START[name]) view[name] = Number(text);
  }
  view.threshold = Math.min(view.threshold, 1);
  view.steps = view.steps > 1 ? 2 : 1;
  view.focus = nodeNamed.get(parts.get("node")) ?? null;
  const isNamed = (pair) =>
    pair.source.name === parts.get("source") &&
    pair.target.name === parts.get("target") &&
    (pair.lag || 0) === Number(parts.get("lag"));
  view.pair = lines.find(isNamed) ?? nearMisses.find(isNamed) ?? null;
  const camera = parts.get("at")?.split("_").map(Number) ?? [];
  if (camera.length === 3 && camera.every(Number.isFinite) && camera[0] >= 1) view.camera = camera;
}

function writeAddress({ newStep = false } = {}) {
  const address = addressOfView();
  if (address === (location.hash || "#")) return;
  try {
    history[newStep ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // A page shown inside a notebook or a mail program may not change its address.
  }
}
