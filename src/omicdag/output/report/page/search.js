// The box that finds a feature by its display name or id.

const MOST_MATCHES = 8;
const EXACT = 1;

// Exact names first, then names that start with the text; the better connected first within each.
function matching(text) {
  const folded = text.toLowerCase();
  const closeness = (node) => {
    if (node.label === text || node.name === text) return 0;
    if (node.spellings.includes(folded)) return EXACT;
    return node.spellings.some((spelling) => spelling.startsWith(folded)) ? 2 : 3;
  };
  return nodes
    .filter((node) => mentions(node, folded))
    .map((node) => ({ node, rank: closeness(node) }))
    .sort((a, b) => a.rank - b.rank || b.node.edges.length - a.node.edges.length);
}

function setUpSearch() {
  const [input, list] = [byId("search"), byId("matches")];
  let [matches, total] = [[], 0];
  let current = -1; // Enter opens only the name that was typed, or one that the reader moved to.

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
    const text = input.value.trim();
    const remark = (words) => html("li", { class: "note" }, words);
    const option = ({ node }, position) =>
      html(
        "li",
        { role: "option", "aria-selected": position === current, onclick: () => pick(node) },
        html("span", {}, node.label),
        html(
          "span",
          { class: "note" },
          node.dropped ? "left out" : counted(node.edges.length, "edge"),
        ),
      );
    show(
      list,
      !(matches[0]?.rank <= EXACT) &&
        remark(`No feature is named ${text}.${total ? " These contain it:" : ""}`),
      matches.map(option),
      total > matches.length &&
        remark(`And ${whole(total - matches.length)} more. Type on to narrow them.`),
    );
    setOpen(text !== "");
  }

  input.oninput = input.onfocus = () => {
    const all = input.value.trim() ? matching(input.value.trim()) : [];
    [matches, total] = [all.slice(0, MOST_MATCHES), all.length];
    current = matches[0]?.rank <= EXACT ? 0 : -1;
    drawMatches();
  };
  input.onblur = () => setOpen(false);
  list.onmousedown = (event) => event.preventDefault(); // which would close it before the click
  input.onkeydown = (event) => {
    if (list.hidden || !matches.length) return;
    const move = { ArrowDown: 1, ArrowUp: current < 0 ? 0 : -1 }[event.key];
    if (event.key === "Enter" && current >= 0) pick(matches[current].node);
    else if (move !== undefined) {
      event.preventDefault();
      current = (current + move + matches.length) % matches.length;
      drawMatches();
    }
  };
}
