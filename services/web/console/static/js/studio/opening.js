// Text and plans that come from a file or a sample, in place of what was there.

import { setChoices } from "../cast/choices.js";
import { attempt, notify } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { inBrowser } from "../core/storage.js";
import { checkPlan, parsePlan } from "./plan-file.js";
import { showPlan } from "./plan.js";
import { SAMPLES } from "./samples.js";
import { decode, readBytes, textOf } from "./text-file.js";

update({ text: inBrowser.get("text") ?? "", guessedFile: null, dragging: false, reading: false });

let request = null;

export function setText(text, guessedFile = null) {
  inBrowser.set("text", text);
  update({ text, guessedFile, planError: null });
}

const replacedListeners = [];

export const onTextReplaced = (listener) => replacedListeners.push(listener);

export function replaceText(text, guessedFile) {
  const { text: before, casting, cast, standIns } = state;
  for (const listener of replacedListeners) listener();
  setText(text, guessedFile);
  const ownWords = before.trim() && !SAMPLES.some((sample) => sample.text.includes(before));
  if (!ownWords || before === text) return;
  notify("write.replaced", {}, () => {
    setText(before);
    setChoices({ casting, cast, standIns });
  });
}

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
  const file = { ...state.guessedFile, encoding };
  attempt(async () => setText((await read(file, encoding)).text, file));
}

export function openPlanFile(file) {
  return attempt(async () => {
    const { text } = decode(await readBytes(file), file.name);
    const plan = await checkPlan(parsePlan(text, file.name), file.name);
    const { plan: before, plannedFrom } = state;
    showPlan(plan);
    notify("plan.loaded", file, before && (() => showPlan(before, plannedFrom)));
  });
}

export function openFile(file) {
  if (/\.json$/i.test(file.name)) return openPlanFile(file);
  return attempt(async () => {
    const opened = { bytes: await readBytes(file), name: file.name };
    const { text, encoding } = await read(opened);
    replaceText(text, encoding && { ...opened, encoding });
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
