// A double click, or an Enter that is held, acts once. The rest is dropped before any handler sees it,
// whatever has moved under the pointer. A button with `data-repeats`, such as Stop, gets every press.

const CONTROL = "button, summary, a";
// Some phones do not count taps.
const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };
let byFinger = false;
let first = null;

function isSecondHalf({ detail, timeStamp, clientX, clientY }) {
  if (!first || detail === 0) return false;
  const isSoon = timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds;
  const isNear = Math.hypot(clientX - first.clientX, clientY - first.clientY) < DOUBLE_TAP.pixels;
  return detail > 1 || (byFinger && isSoon && isNear);
}

/** Returns whether it was dropped. */
function drop(event) {
  if (event.target.closest("[data-repeats]")) return false;
  event.preventDefault();
  event.stopImmediatePropagation();
  return true;
}

export function actOnce() {
  const before = (name, handler) => addEventListener(name, handler, { capture: true });
  before("pointerdown", (event) => (byFinger = event.pointerType !== "mouse"));
  // It would move the focus, or open a list.
  before("mousedown", (event) => isSecondHalf(event) && drop(event));
  before("click", (event) => {
    if (event.detail === 0 || (isSecondHalf(event) && drop(event))) return;
    first = event.target.closest(CONTROL) && event;
  });
  before("keydown", (event) => {
    const isNewLine = event.target.matches("textarea") && !event.ctrlKey && !event.metaKey;
    if (event.repeat && event.key === "Enter" && !isNewLine) drop(event);
  });
}
