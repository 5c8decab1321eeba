// Undo and redo, as buttons and keys.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { afterRender, state } from "../core/state.js";
import { iconButton } from "../core/widgets.js";
import { redo, undo } from "./work.js";

/** The buttons stay when there is nothing to take back, so that neither focus nor layout moves. */
export function undoButtons(place) {
  const one = (name, work, steps, keys) =>
    iconButton(name, t(name), work, {
      id: `${place}${name}`,
      title: `${t(name)} (${keys})`,
      "aria-disabled": steps.length === 0,
      "data-repeats": true,
    });
  return h(
    "div",
    { class: "undo" },
    one("undo", undo, state.past, "Ctrl+Z"),
    one("redo", redo, state.future, "Ctrl+Shift+Z"),
  );
}

/** At the end of what has changed. A box that is given a text has it at the end of all. */
function putCaret(box, before) {
  let same = 0;
  while (same < before.length && before.at(-1 - same) === box.value.at(-1 - same)) same += 1;
  box.selectionStart = box.selectionEnd = box.value.length - same;
}

addEventListener("keydown", (event) => {
  const { ctrlKey, metaKey, altKey, shiftKey, isComposing, target } = event;
  const key = event.key?.toLowerCase();
  const isOurs = key === "z" || (key === "y" && ctrlKey);
  if (!isOurs || !(ctrlKey || metaKey) || altKey || isComposing) return;
  // Any other box keeps the browser's own undo.
  const inOtherBox = target.matches("input:not([type=checkbox], [type=radio], [type=range]), textarea:not(#text)");
  if (inOtherBox || state.presenting || !document.getElementById("write")) return;
  event.preventDefault();
  const before = state.text;
  (key === "y" || shiftKey ? redo : undo)();
  if (target.id === "text" && state.text !== before) afterRender(() => putCaret(target, before));
});
