// The reader's choices, and the first drawing of the page.

const CONTROLS = {
  threshold: "valueAsNumber",
  steps: "value",
  effects: "checked",
  filter: "value",
  kind: "value",
};

function drawControls() {
  for (const [name, property] of Object.entries(CONTROLS)) {
    if (byId(name)[property] !== view[name]) byId(name)[property] = view[name];
  }
  const isWhole = data.overview.routes.length === lines.length;
  byId("overview").hidden = !view.focus && !view.pair && !view.excerpt;
  byId("excerpt").hidden = isWhole || (view.excerpt && !view.focus);
  byId("steps").hidden = !view.focus;

  const passing = edges.filter(passes);
  const learned = passing.filter((edge) => !edge.assumed);
  const share = learned.reduce((sum, edge) => sum + 1 - edge.support, 0) / learned.length;
  const expected = share < 0.01 ? "under 1%" : `about ${Math.round(100 * share)}%`;
  show(byId("threshold-value"), view.threshold.toFixed(2));
  show(
    byId("passing"),
    counted(passing.length, "edge"),
    data.estimatesError && learned.length > 0 && `, ${expected} expected false`,
  );
}

function drawAll() {
  if (view.pair && !isMiss(view.pair) && !passes(view.pair)) view.pair = null;
  byId("explorer").hidden = !lines.length && !view.focus && !view.pair;
  drawControls();
  drawOutcome();
  drawNetwork();
  drawPanel();
  drawTables();
}

// Drawing replaces elements, so the keyboard's place passes to the new one with the same key.
function change(settings, draw = drawAll, { newStep = false } = {}) {
  const active = document.activeElement;
  Object.assign(view, settings);
  draw();
  writeAddress({ newStep });
  if (active.isConnected && !active.hidden) return;
  const heir = document.querySelector(`[data-key="${active.dataset.key}"]:not(:disabled)`);
  if (heir || newStep) (heir ?? byId("panel")).focus({ preventScroll: true });
}

function reveal(element) {
  const { top, height } = element.getBoundingClientRect();
  if (top < -40 || top + Math.min(height, 420) > innerHeight) element.scrollIntoView();
}

function chooseNode(node, excerpt = false) {
  change({ focus: node, pair: null, camera: null, excerpt }, drawAll, { newStep: true });
  reveal(byId("explorer"));
}

function choosePair(pair) {
  // A line stays in the drawing in which it was clicked. From a list, a map would hardly show it.
  const onDrawing = byId("drawing").contains(document.activeElement);
  const stays = scene.edges.includes(pair) && (onDrawing || view.focus || scene !== wholeMap);
  const fewerEdges =
    pair.source.edges.length < pair.target.edges.length ? pair.source : pair.target;
  const focus = touches(pair, outcome) && !isMiss(pair) ? outcome : fewerEdges;
  change(stays ? { pair } : { pair, focus, camera: null }, drawAll, { newStep: true });
  const isBeside =
    byId("panel").getBoundingClientRect().left > byId("drawing").getBoundingClientRect().left + 50;
  reveal(byId(isBeside ? "explorer" : "panel"));
}

function setPrinting(on) {
  printing = on;
  drawTables();
}

function setUpControls() {
  byId("threshold").min = START.threshold;
  show(
    byId("kind"),
    [...KINDS.keys()].map((title) => html("option", {}, title)),
  );
  const listen = (name, settings, draw) => {
    byId(name).oninput = ({ target }) => change(settings(target[CONTROLS[name]]), draw);
  };
  listen("threshold", (threshold) => ({ threshold, page: 0 }));
  listen("steps", (steps) => ({ steps: Number(steps), camera: null }));
  listen("effects", (effects) => ({ effects }), paintScene);
  listen("filter", (filter) => ({ filter, page: 0 }), drawTables);
  listen("kind", (kind) => ({ kind, page: 0 }), drawTables);
  byId("overview").onclick = () => chooseNode(null);
  byId("excerpt").onclick = () => chooseNode(null, true);
  byId("save-edges").onclick = downloadEdges;
  byId("save-picture").onclick = downloadPicture;
  byId("copy").onclick = copyMethods;
  for (const button of document.querySelectorAll("[data-feature]")) {
    button.onclick = () => chooseNode(nodeNamed.get(button.dataset.feature));
  }
  onbeforeprint = () => setPrinting(true);
  onafterprint = () => setPrinting(false);
  matchMedia("print").onchange = (event) => setPrinting(event.matches);
  onpopstate = () => {
    readAddress();
    drawAll();
  };
}

setUpControls();
setUpSearch();
readAddress();
drawAll();
setUpCamera();
drawRiskGroups();
if (view.focus || view.pair) reveal(byId("explorer"));
