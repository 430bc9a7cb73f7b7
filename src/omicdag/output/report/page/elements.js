// Building the page's elements and wording its numbers. Text only ever enters as a text node.

const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null) element.setAttribute(name, value);
  }
  return show(element, children);
}

// Children may be nested lists, and those that are false or empty are skipped.
function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const note = (...children) => html("p", { class: "note" }, children);
const link = (text, onclick) => html("button", { class: "link", onclick }, text);
const joined = (items) => items.map((item, position) => [position > 0 && ", ", item]);
const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "10px Arial, Helvetica, sans-serif";
const textWidth = (text, size = 10) => (ruler.measureText(text).width * size) / 10;

const whole = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

// Ratios can be far from 1, where two decimals would be too many or show nothing.
function decimal(number) {
  if (number == null) return "–";
  const size = Math.abs(number);
  const extreme = size >= 1e5 || (size > 0 && size < 0.005);
  const text = extreme
    ? number.toExponential(0)
    : number.toFixed(size < 10 ? 2 : size < 100 ? 1 : 0);
  return text.replaceAll("-", "−").replace("+", "");
}

function pValue(p) {
  if (p == null) return "–";
  if (p < 1e-300) return "< 1e−300";
  return p >= 0.001 ? p.toPrecision(2) : p.toExponential(0).replace("-", "−");
}

// With as many decimals as keep it on its own side of the cut at a half.
function supportText(share) {
  const isTrue = (decimals) => share.toFixed(decimals) >= 0.5 === share >= 0.5;
  return share.toFixed([2, 3, 4, 5].find(isTrue) ?? 6);
}

function meter(share) {
  if (share == null) return "–";
  return [supportText(share), html("span", { class: "meter", style: `--full: ${100 * share}%` })];
}
