// The box that finds a feature by its display name or id.

const MOST_MATCHES = 8;

// Exact names first, then names that start with the text; the better connected first within each.
function matching(text) {
  const folded = text.trim().toLowerCase();
  const closeness = (node) => {
    if (node.label === text || node.name === text) return 0;
    if (node.searchText.split("\n").includes(folded)) return 1;
    return node.searchText.startsWith(folded) ? 2 : 3;
  };
  return nodes
    .filter((node) => node.searchText.includes(folded))
    .map((node) => ({ node, rank: closeness(node) }))
    .sort((a, b) => a.rank - b.rank || b.node.edges.length - a.node.edges.length)
    .slice(0, MOST_MATCHES)
    .map(({ node }) => node);
}

function setUpSearch() {
  const [input, list] = [byId("search"), byId("matches")];
  let matches = [];
  let current = 0;

  function setOpen(open) {
    list.hidden = !open;
    input.ariaExpanded = String(open);
  }
  function pick(node) {
    input.value = "";
    setOpen(false);
    chooseNode(node);
  }
  function drawMatches() {
    const options = matches.map((node, position) =>
      html(
        "li",
        { role: "option", "aria-selected": position === current, onmousedown: () => pick(node) },
        html("span", {}, node.label),
        html(
          "span",
          { class: "note" },
          node.dropped ? "left out" : counted(node.edges.length, "edge"),
        ),
      ),
    );
    show(
      list,
      options.length ? options : html("li", { class: "note" }, "No feature has that name."),
    );
    setOpen(input.value.trim() !== "");
  }

  input.oninput = input.onfocus = () => {
    [matches, current] = [matching(input.value), 0];
    drawMatches();
  };
  input.onblur = () => setOpen(false);
  input.onkeydown = (event) => {
    if (list.hidden || !matches.length) return;
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") pick(matches[current]);
    else if (move) {
      event.preventDefault();
      current = (current + move + matches.length) % matches.length;
      drawMatches();
    }
  };
}
