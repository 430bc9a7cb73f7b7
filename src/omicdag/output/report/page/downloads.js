// Keeping what is on the page: the listed edges, the picture, and the Methods paragraph.

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// As in edges.tsv, where an apostrophe keeps a spreadsheet from running a name as a formula.
function cellText(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = /^'*[=+\-@]/.test(value) ? `'${value}` : value;
  return /[\t\r\n"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function downloadEdges() {
  const value = (edge, [column, isFlag]) => {
    const [, end, labelled] = /^(source|target)(_label)?$/.exec(column) ?? [];
    if (end) return edge[end][labelled ? "label" : "name"];
    return isFlag ? Boolean(edge[column]) : edge[column];
  };
  const columns = Object.entries(data.fileColumns);
  const rows = listedEdges().map((edge) => columns.map((column) => cellText(value(edge, column))));
  const text = [Object.keys(data.fileColumns), ...rows].map((cells) => `${cells.join("\t")}\n`);
  download("chosen-edges.tsv", "text/tab-separated-values", text.join(""));
}

// The drawing as it is framed, above its legend and caption.
function downloadPicture() {
  const frame = frameOf(scene);
  const pen = { x: MARGIN, y: frame.height + 8 };
  const put = (width, ...shapes) => {
    if (pen.x > MARGIN && pen.x + width > frame.width)
      Object.assign(pen, { x: MARGIN, y: pen.y + 17 });
    pen.x += width;
    return svg("g", { transform: `translate(${pen.x - width} ${pen.y})` }, shapes);
  };
  const text = (words, x) => svg("text", { x, y: 9, "font-size": 11, fill: "#1c2530" }, words);
  const keys = legend().map(([words, mark]) =>
    put(textWidth(words, 11) + 44, mark, text(words, 29)),
  );
  const threshold =
    view.threshold > START.threshold ? ` Support is at least ${view.threshold.toFixed(2)}.` : "";
  const caption = (byId("caption").textContent + threshold).split(/(?<=\.) /).map((sentence) => {
    return put(frame.width, text(sentence, 0));
  });
  const [width, height] = [frame.width, pen.y + 24];
  const picture = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT },
    svg("rect", { width, height, fill: "#fff" }),
    svg("svg", { width, height: frame.height }, scene.paint(frame)),
    keys,
    caption,
  );
  // XML cannot hold control characters.
  const markup = new XMLSerializer().serializeToString(picture).replace(/[\0-\x1f]/g, " ");
  download("chosen-network.svg", "image/svg+xml", markup);
}

async function copyMethods() {
  getSelection().selectAllChildren(byId("methods"));
  try {
    await navigator.clipboard.writeText(byId("methods").innerText);
    show(byId("copy"), "Copied");
  } catch {
    show(byId("copy"), "Selected: press Ctrl+C or ⌘C");
  }
}
