// The reader's choices, and the first drawing of the page.

function drawAll(page) {
  byId("overview").hidden = !view.focus && !view.edge;
  byId("steps").hidden = !view.focus;
  drawNetwork();
  drawPanel();
  drawTable(page);
}

function revealExplorer() {
  if (byId("explorer").getBoundingClientRect().top < -40) byId("explorer").scrollIntoView();
}

function chooseNode(node) {
  Object.assign(view, { focus: node, edge: null });
  drawAll();
  revealExplorer();
}

function chooseEdge(edge, { reveal = false } = {}) {
  view.edge = edge;
  const layout = view.focus ? neighbourhood(view.focus, view.steps) : data.overview;
  if (!layout.routes.some((route) => route.edge === edge.index)) {
    // A hub's drawing may be cut short, so the end with fewer edges is the surer to show this one.
    view.focus = edge.source.edges.length < edge.target.edges.length ? edge.source : edge.target;
  }
  drawAll();
  if (reveal) revealExplorer();
}

function setThreshold() {
  view.threshold = byId("threshold").valueAsNumber;
  const passing = edges.filter(passes);
  const learned = passing.filter((edge) => !edge.assumed);
  const share = learned.reduce((sum, edge) => sum + 1 - edge.support, 0) / learned.length;
  const expected = share < 0.01 ? "under 1%" : `about ${Math.round(100 * share)}%`;
  show(byId("threshold-value"), decimal(view.threshold));
  show(
    byId("passing"),
    counted(passing.length, "edge"),
    data.estimatesError && learned.length > 0 && `, ${expected} expected false`,
  );
  if (view.edge && !passes(view.edge)) view.edge = null;
  drawAll(0);
}

function setUpExplorer() {
  setUpTable();
  setUpSearch();
  const lowest = edges.reduce((least, edge) => Math.min(least, edge.support ?? 1), 0.5);
  byId("threshold").value = byId("threshold").min = Math.floor(100 * lowest) / 100;
  byId("threshold").oninput = setThreshold;
  byId("overview").onclick = () => chooseNode(null);
  byId("steps").onchange = (event) => {
    view.steps = Number(event.target.value);
    drawNetwork();
  };
  setThreshold();
  drawOutcome();
}

if (edges.length) setUpExplorer();
drawNearMisses();
for (const link of document.querySelectorAll("[data-feature]")) {
  link.disabled = !edges.length;
  link.onclick = () => chooseNode(nodeNamed.get(link.dataset.feature));
}
byId("copy").onclick = async () => {
  getSelection().selectAllChildren(byId("methods"));
  await navigator.clipboard.writeText(byId("methods").innerText);
  show(byId("copy"), "Copied");
};
