// Evaluates to a list of the page's text that is cut off, lacks a value, or scrolls the page.
(() => {
  // Drawn to scale, scrolled on purpose, or the first line of a user's text that opens on a press.
  const MAY_BE_CUT = ".timeline, pre, button.title b, .show h3, select, textarea";
  const LABELS = "button:not(.title), nav, h2, th, .badge, .field > span";
  const root = document.documentElement;
  const faults = root.scrollWidth > root.clientWidth ? ["the page scrolls sideways"] : [];

  function boxesOf(node, from = 0, to = node.length) {
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    return [...range.getClientRects()].filter((box) => box.width > 0);
  }

  function isCutBy(element, box) {
    if (element === root) return box.left < -1 || box.right > root.clientWidth + 1;
    const { overflowX, overflowY } = getComputedStyle(element);
    const frame = element.getBoundingClientRect();
    const slack = box.height / 4; // A line's box is taller than its letters.
    const sideways = box.left < frame.left - 1 || box.right > frame.right + 1;
    if (sideways && (overflowX !== "visible" || element.matches("button"))) return true;
    if (["auto", "scroll"].includes(overflowY)) return false;
    const upright = box.top < frame.top - slack || box.bottom > frame.bottom + slack;
    return (upright && overflowY !== "visible") || isCutBy(element.parentElement, box);
  }

  function splitsAWord(node) {
    const words = [...node.data.matchAll(/[A-Za-z]+/g)];
    return words.some(({ 0: word, index }) => boxesOf(node, index, index + word.length).length > 1);
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const parent = node.parentElement;
    if (/\b(undefined|NaN)\b|\[object /.test(node.data)) faults.push(`"${node.data}" lacks a value`);
    if (parent.closest(MAY_BE_CUT) || !parent.checkVisibility()) continue;
    if (boxesOf(node).some((box) => isCutBy(parent, box))) faults.push(`"${node.data}" is cut`);
    if (parent.closest(LABELS) && splitsAWord(node)) faults.push(`"${node.data}" splits a word`);
  }

  // A closed list shows its choice in a box of its own, so it is held against a list of that alone.
  for (const select of document.querySelectorAll("select")) {
    const [choice] = select.selectedOptions;
    if (!choice || !select.checkVisibility()) continue;
    const alone = select.cloneNode();
    alone.append(choice.cloneNode(true));
    Object.assign(alone.style, { position: "fixed", width: "max-content", maxWidth: "none" });
    select.after(alone);
    if (alone.offsetWidth > select.offsetWidth + 1) faults.push(`the choice "${choice.text}" is cut`);
    alone.remove();
  }
  return faults;
})();
