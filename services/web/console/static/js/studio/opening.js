// Text and plans that are typed, or come from a file or a sample in place of what was there.

import { now } from "../core/clock.js";
import { attempt, notify } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { decode } from "./encodings.js";
import { checkPlan, inputsFor, parsePlan } from "./plan-file.js";
import { planWith } from "./plan.js";
import { isOwnText } from "./samples.js";
import { readBytes, textOf } from "./text-file.js";
import { anotherStory, change, offerUndo, onChange } from "./work.js";

// Typing is one step until it pauses this long.
const PAUSE_SECONDS = 2;
let typing = { deed: null, at: 0 };
let request = null;

// `guessedFile` is the opened file whose encoding was a guess, for as long as its text is unchanged.
update({ guessedFile: null, dragging: false, reading: false });
onChange((changes) => "text" in changes && update({ guessedFile: null }));

/** Call it before typing that replaces a selection, which must not join what it replaces. */
export function endTyping() {
  typing.deed = null;
}

/** An input method's letters and the word that they become are one step, however long it takes. */
export function typeText(text, isComposing) {
  const goesOn = typing.deed && (isComposing || now() - typing.at < PAUSE_SECONDS);
  typing = { deed: goesOn ? typing.deed : Symbol("typing"), at: now() };
  const isEmptied = state.text.trim() && !text.trim();
  change({ text, ...(isEmptied && anotherStory()) }, typing.deed);
}

function replaceText(text, how) {
  const losesWords = isOwnText(state.text) && state.text !== text;
  how({ ...anotherStory(), text });
  if (losesWords) offerUndo("write.replaced");
}

export const takeSample = (text) => replaceText(text, (changes) => planWith({ ...changes, mode: "auto" }));

/** Only the file that was opened last counts. */
async function read(file, encoding) {
  request?.abort();
  const { signal } = (request = new AbortController());
  update({ reading: true });
  try {
    return await textOf(file, encoding, signal);
  } finally {
    if (!signal.aborted) update({ reading: false });
  }
}

export function chooseEncoding(encoding) {
  const file = state.guessedFile;
  attempt(async () => {
    change({ text: (await read(file, encoding)).text }, file.deed);
    update({ guessedFile: { ...file, encoding } });
  });
}

/** Shows a plan from elsewhere, with its own text and model. `name` is what the notice calls it. */
export async function openPlan(found, name) {
  const plan = await checkPlan(found, name);
  const hadWork = state.plan || state.text.trim();
  const { pieced, ...own } = inputsFor(found, plan);
  change({ ...anotherStory(), ...own, plan, plannedFrom: { ...own, pieced } });
  (hadWork ? offerUndo : notify)("plan.loaded", { name });
}

export function openPlanFile(file) {
  return attempt(async () => {
    const { text } = decode(await readBytes(file), file.name);
    await openPlan(parsePlan(text, file.name), file.name);
  });
}

export function openFile(file) {
  if (/\.json$/i.test(file.name)) return openPlanFile(file);
  return attempt(async () => {
    const opened = { bytes: await readBytes(file), name: file.name, deed: Symbol("opening") };
    const { text, encoding } = await read(opened);
    replaceText(text, (changes) => change(changes, opened.deed));
    update({ guessedFile: encoding ? { ...opened, encoding } : null });
  });
}

// On the whole page, since a file dropped beside the box would replace the console.
const carriesFiles = (event) => event.dataTransfer?.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  if (!state.dragging) update({ dragging: true });
});
addEventListener("dragleave", (event) => event.relatedTarget || update({ dragging: false }));
addEventListener("drop", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  update({ dragging: false });
  location.hash = "studio";
  const [file] = event.dataTransfer.files;
  if (file) openFile(file);
});
