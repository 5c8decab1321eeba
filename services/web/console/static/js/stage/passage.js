// A story's words as they are shown: the line being said, and the words behind each gesture.

import { h } from "../core/dom.js";
import { t, wordFor } from "../core/language.js";
import { scoreOf } from "./score.js";

// Chinese puts no space between clauses.
const ENDS_WIDE = /[\p{Script=Han}\u3000-\u303f\uff00-\uffef…—][”’]*$/u;
const gapAfter = (text) => (ENDS_WIDE.test(text) ? "" : " ");

/** A segment's words. `current` is the position in the score of the line to mark. */
export function wordsView(plan, segment, current) {
  const { lines } = scoreOf(plan);
  const own = lines.filter((line) => line.segment === segment);
  if (!own.length) return plan.segments[segment].text.trim();
  return own.map((line) => [
    h(line === lines[current] ? "mark" : "span", null, line.text.trim()),
    gapAfter(line.text.trim()),
  ]);
}

export const piecedTogether = (texts) =>
  texts
    .map((text) => text.trim())
    .filter(Boolean)
    .map((text) => text + gapAfter(text))
    .join("")
    .trim();

/** The passage that a segment is on the stage with. One that takes no time, having neither actions
 * nor narration, shows with the next that does, or with the last. */
export function passageOf(plan, segment) {
  const { passages } = scoreOf(plan);
  return passages.find((one) => one.segment >= segment) ?? passages.at(-1);
}

function segmentsWith(plan, segment) {
  const passage = passageOf(plan, segment);
  return [...plan.segments.keys()].filter((one) => passageOf(plan, one) === passage);
}

const textOf = (plan, segments) => piecedTogether(segments.map((one) => plan.segments[one].text));

/** The words for the stage. */
export function passageView(plan, { segment, line }) {
  const segments = segmentsWith(plan, segment);
  return scoreOf(plan).lines.length ? segments.map((one) => wordsView(plan, one, line)) : textOf(plan, segments);
}

const longest = new WeakMap();

export function longestPassage(plan) {
  if (!longest.has(plan)) {
    const { passages } = scoreOf(plan);
    const firsts = passages.length ? passages : [{ segment: 0 }];
    const texts = firsts.map(({ segment }) => textOf(plan, segmentsWith(plan, segment)));
    longest.set(plan, texts.sort((a, b) => b.length - a.length)[0]);
  }
  return longest.get(plan);
}

/** Why a gesture is there. `source` is the text as it was submitted, if the page has it. */
export function reasonText(plan, beat, source) {
  const why = wordFor("reason", beat.reason);
  const words = beat.span && wordsAt(plan, beat, source)?.trim();
  return words ? t("reason.withWords", { words, why }) : why;
}

/** A span counts code points in the submitted text, which may hold markup that the plan's own texts
 * lack. Where that hides the exact words, the whole line stands for them. */
function wordsAt(plan, { span: [start, end], reason }, source) {
  const holds = ({ span }) => span && span[0] <= start && start < span[1];
  const holder = scoreOf(plan).lines.find(holds) ?? plan.segments.find(holds);
  const typed = source && [...source].slice(start, end).join("");
  if (reason === "direction" || (typed && holder?.text.includes(typed))) return typed;
  if (!holder) return null;
  const [[first, last], characters] = [holder.span, [...holder.text]];
  const isPlain = characters.length === last - first;
  return isPlain ? characters.slice(start - first, end - first).join("") : holder.text;
}
