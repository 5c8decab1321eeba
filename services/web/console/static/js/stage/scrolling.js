// Keeps what is being performed in view: the words in the caption, and the segment in the list.

import { now } from "../core/clock.js";

const SMALLEST_TYPE_PIXELS = 14;
const SHRINK = 0.93;
// The list stays where it is for this long after a person has worked in it.
const HANDS_OFF_SECONDS = 3;
let touchedAt = -Infinity;
let fitted = null;

for (const name of ["wheel", "touchmove", "keydown", "pointerdown", "pointermove"]) {
  const note = ({ target }) => {
    if (name === "wheel" || target.closest?.("#write, #review")) touchedAt = now();
  };
  addEventListener(name, note, { passive: true });
}

/** The type shrinks until the whole passage fits. One that is still too long scrolls as it is said. */
export function fitCaption(shareSaid) {
  const caption = document.getElementById("caption");
  if (!caption) return;
  const { clientWidth, clientHeight, firstChild: words } = caption;
  const look = [clientWidth, clientHeight, words.textContent].join();
  if (look !== fitted?.look || caption !== fitted.caption) {
    words.style.fontSize = "";
    let size = Number.parseFloat(getComputedStyle(words).fontSize);
    while (caption.scrollHeight > clientHeight && size * SHRINK >= SMALLEST_TYPE_PIXELS) {
      words.style.fontSize = `${(size *= SHRINK)}px`;
    }
    fitted = { caption, look };
  }
  const mark = caption.querySelector("mark");
  const middle = mark ? mark.offsetTop + mark.offsetHeight / 2 : shareSaid * caption.scrollHeight;
  // Only when the place moves on, so that a person can scroll while it is paused.
  if (middle !== fitted.middle) caption.scrollTop = middle - clientHeight / 2;
  fitted.middle = middle;
}

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > document.querySelector("header").offsetHeight && top < innerHeight;
}

/** On a phone the list is below the stage, and is followed only by one who has scrolled to it. */
export function followInList() {
  const current = document.querySelector("#review :is(.segment, .outline li)[aria-current]");
  if (!current?.offsetParent || now() - touchedAt < HANDS_OFF_SECONDS) return;
  const watch = document.getElementById("watch");
  const isBeside = getComputedStyle(watch).position === "sticky";
  if (isBeside || (!isInView(watch) && isInView(current.parentNode))) current.scrollIntoView({ block: "nearest" });
}
