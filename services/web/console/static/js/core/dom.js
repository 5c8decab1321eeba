// Views describe elements with h(), and render() brings the page in line with them. It keeps the
// nodes that stay, so that focus, typing and a press under way survive. Strings only become text.

import { keepingFocus } from "./focus.js";

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked"]);
const drawn = new WeakMap();

/** Besides attributes and on… handlers: `key` names a node among its siblings, `vars` sets CSS
 * variables, and `island` leaves the children to another render(). */
export function h(tag, props, ...children) {
  return { tag, props: props ?? {}, children };
}

export function render(parent, children) {
  keepingFocus(parent, () => fill(parent, children));
}

function fill(parent, children) {
  const wanted = flatten([children], "");
  const keys = new Set(wanted.map(([key]) => key));
  const existing = new Map();
  for (const node of [...parent.childNodes]) {
    const key = drawn.get(node)?.key;
    if (keys.has(key) && !existing.has(key)) existing.set(key, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    const node = existing.get(key) ?? create(parent, child);
    if (child.tag) patch(node, child);
    else if (node.data !== String(child)) node.data = child;
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    drawn.set(node, { key, props: child.props });
  }
}

function flatten(children, path) {
  return children.flatMap((child, index) => {
    if (Array.isArray(child)) return flatten(child, `${path}${index}.`);
    if (child === null || child === undefined || child === false || child === "") return [];
    const own = child.props?.key;
    return [[`${child.tag}:${path}${own === undefined ? index : `=${own}`}`, child]];
  });
}

function create(parent, { tag }) {
  if (!tag) return document.createTextNode("");
  const inSvg = tag === "svg" || parent.namespaceURI === SVG;
  return inSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function patch(node, { props, children }) {
  const before = drawn.get(node)?.props ?? {};
  if (!props.island) fill(node, children);
  for (const name of Object.keys({ ...before, ...props })) {
    if (props[name] !== before[name]) assign(node, name, props[name]);
  }
}

function assign(node, name, value) {
  if (name === "key" || name === "island") return;
  if (name === "vars") {
    for (const [one, text] of Object.entries(value ?? {})) node.style.setProperty(`--${one}`, text);
  } else if (name.startsWith("on")) {
    // A handler that returned false would cancel its event, such as a key that is typed.
    node[name] = value ? (event) => void value(event) : null;
  } else if (PROPERTIES.has(name)) {
    // Setting a box to what it holds would disturb an input method that is composing there.
    if (node[name] !== value || !node.matches("input, textarea")) node[name] = value ?? "";
  } else if (name.startsWith("aria-") && name !== "aria-current" && typeof value === "boolean") {
    node.setAttribute(name, value);
  } else if (value === false || value === null || value === undefined) {
    node.removeAttribute(name);
  } else {
    node.setAttribute(name, value === true ? "" : value);
  }
}
