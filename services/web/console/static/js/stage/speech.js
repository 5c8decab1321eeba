// Read-aloud, by the browser's own voices.

import { notify } from "../core/notices.js";
import { update } from "../core/state.js";

export const canSpeak = "speechSynthesis" in window;

// Some voices never report their end.
const MOST_SECONDS_A_CHARACTER = 0.4;
let current = null;

export const speaking = () => current !== null && performance.now() < current.until;

export function hush() {
  if (current) speechSynthesis.cancel();
  current = null;
}

export function say(text, rate) {
  hush();
  if (!text.trim()) return;
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = /\p{Script=Han}/u.test(text) ? "zh-CN" : "en-US";
  utterance.rate = Math.min(rate, 2);
  const seconds = 2 + (text.length * MOST_SECONDS_A_CHARACTER) / utterance.rate;
  current = { utterance, until: performance.now() + seconds * 1000 };
  utterance.onend = utterance.onerror = ({ error }) => {
    if (current?.utterance !== utterance) return;
    current = null;
    if (!error) return;
    update({ readAloud: false });
    notify("speech.failed");
  };
  speechSynthesis.speak(utterance);
}

/** A segment without gestures takes no time, so its words go with the next that has some, or with
 * the last. */
export function wordsFor({ segments }, index) {
  const silent = (segment) => !segment.actions.length;
  let first = index;
  while (first > 0 && silent(segments[first - 1])) first -= 1;
  const end = segments.slice(index + 1).every(silent) ? segments.length : index + 1;
  return segments
    .slice(first, end)
    .map((segment) => segment.text)
    .join(" ");
}
