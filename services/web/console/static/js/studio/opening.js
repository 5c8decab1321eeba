// Text and plans that come from a file or a sample, in place of what was there.

import { attempt, notify } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { inBrowser } from "../core/storage.js";
import { parsePlan } from "./plan-file.js";
import { showPlan } from "./plan.js";
import { SAMPLES } from "./samples.js";
import { decode, readBytes } from "./text-file.js";

update({ text: inBrowser.get("text") ?? "", guessedFile: null, dragging: false });

export function setText(text, guessedFile = null) {
  inBrowser.set("text", text);
  update({ text, guessedFile, planError: null });
}

export function replaceText(text, guessedFile) {
  const before = state.text;
  setText(text, guessedFile);
  const ownWords = before.trim() && !SAMPLES.some((sample) => sample.text.includes(before));
  if (ownWords && before !== text) notify("write.replaced", {}, () => setText(before));
}

export function chooseEncoding(encoding) {
  const file = { ...state.guessedFile, encoding };
  attempt(() => setText(decode(file.bytes, file.name, encoding).text, file));
}

export function openPlanFile(file) {
  return attempt(async () => {
    const plan = parsePlan(decode(await readBytes(file), file.name).text, file.name);
    const { plan: before, plannedFrom } = state;
    showPlan(plan);
    notify("plan.loaded", file, before && (() => showPlan(before, plannedFrom)));
  });
}

export function openFile(file) {
  if (/\.json$/i.test(file.name)) return openPlanFile(file);
  return attempt(async () => {
    const bytes = await readBytes(file);
    const { text, encoding } = decode(bytes, file.name);
    replaceText(text, encoding && { bytes, encoding, name: file.name });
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
