// The library's story that the studio holds: opening it, saving it, and whether it has changed.

import { setChoices } from "../cast/choices.js";
import { call } from "../core/api.js";
import { InputError, notify } from "../core/notices.js";
import { profileNamed } from "../core/profiles.js";
import { onUpdate, state, update } from "../core/state.js";
import { inTab } from "../core/storage.js";
import { onTextReplaced, setText } from "../studio/opening.js";
import { inputs, isEdited, isOutdated, makePlan, showPlan, timeAgain } from "../studio/plan.js";
import { SAMPLES } from "../studio/samples.js";
import { postOnce, storyPath } from "./requests.js";

const SAVE_TIMEOUT_SECONDS = 40;

// `held` has the story's id, version, title and stage, and in `saved` how the studio was then.
update({ held: inTab.get("held") });
// What is typed in the form that saves it. Null while that is closed or untouched.
update({ saving: inTab.get("saving") });

export function setForm(saving) {
  inTab.set("saving", saving);
  update({ saving });
}

function hold(story, saved) {
  const { story_id, version, title, author, origin, stage } = story ?? {};
  const held = story && { story_id, version, title, author, origin, stage, saved };
  inTab.set("held", held);
  update({ held });
}

export const letGo = () => hold(null);

// An emptied box, a sample or a file begins another story, which must not be saved over this one.
function beginAnother() {
  letGo();
  setChoices({ casting: false, cast: {}, standIns: {} });
}

onUpdate(() => state.held && !state.text.trim() && beginAnother());
onTextReplaced(beginAnother);

export const hasEdits = () => state.plan && (state.edits.length > 0 || isEdited(state.plan));

/** The shown plan, if it was made from the text and the settings as they are. */
export const currentPlan = () => (state.plannedFrom && !isOutdated() ? state.plan : null);

function fingerprint() {
  const { text, mode, maxSeconds, returnToStart, narrate, cast } = state;
  const plan = hasEdits() && currentPlan();
  const players = plan?.performance?.steps.map(({ character }) => character);
  const edits = plan && [plan.segments.map(({ actions }) => actions), plan.characters, plan.lines];
  const settings = [mode, Number(maxSeconds), returnToStart, narrate, cast];
  return JSON.stringify([text, settings, edits || null, players?.filter(Boolean)]);
}

export const isSaved = () => state.held?.saved === fingerprint();

export function hasUnsavedWork() {
  const ownWords = state.text.trim() && !SAMPLES.some(({ text }) => text.includes(state.text));
  return Boolean(ownWords || hasEdits()) && !isSaved();
}

export async function open(storyId) {
  const story = await call("GET", storyPath(storyId));
  const { plan } = story;
  const edited = plan && isEdited(plan);
  const kept = plan && (edited ? profileNamed(plan.profile) : plan.profile === state.profileName);
  setText(story.text);
  setForm(null);
  update({
    mode: story.mode,
    maxSeconds: String(story.max_seconds ?? ""),
    returnToStart: story.return_to_start,
    narrate: story.narrate,
    ...(kept && { profileName: plan.profile }),
  });
  const casting = state.service.role === "teacher" && Object.keys(story.cast).length > 0;
  setChoices({ casting, cast: story.cast, standIns: {} });
  location.hash = "studio";
  if (kept) {
    showPlan(plan, inputs());
    timeAgain(); // Its sounds may have left the cache.
  } else {
    if (edited) notify("library.editsLost", plan);
    makePlan();
  }
  hold(story, fingerprint());
}

/** `over` is the version of the held story to replace. Without it, a new story is saved. */
export async function save({ title, author }, over) {
  if (!state.text.trim()) throw new InputError("no_text");
  const saved = fingerprint();
  const teacher = state.service.role === "teacher";
  const body = {
    title,
    author,
    text: state.text,
    profile: state.profileName,
    mode: state.mode,
    max_seconds: Number(state.maxSeconds) || null,
    return_to_start: state.returnToStart,
    narrate: state.narrate,
    plan: currentPlan(),
    ...(teacher && { cast: state.cast, stage: state.held?.stage }),
  };
  const options = { body: { ...body, version: over }, timeout: SAVE_TIMEOUT_SECONDS };
  const story = await (over
    ? call("PUT", storyPath(state.held.story_id), options)
    : postOnce("v1/stories", body));
  hold(story, saved);
  return story;
}
