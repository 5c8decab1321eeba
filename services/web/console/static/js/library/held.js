// The library's story that the studio holds: opening it, saving it, and whether it has changed.

import { call } from "../core/api.js";
import { InputError, notify } from "../core/notices.js";
import { profileNamed } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { inTab } from "../core/storage.js";
import { editsOf, isEdited, isOutdated, planWith, timeAgain } from "../studio/plan.js";
import { isOwnText } from "../studio/samples.js";
import { anotherStory, change, inputs, inputsOf, offerUndo, settingsToSend } from "../studio/work.js";
import { postOnce, storyPath } from "./requests.js";

const SAVE_TIMEOUT_SECONDS = 40;

// What is typed in the form that saves it. Null while that is closed or untouched.
update({ saving: inTab.get("saving") });

export function setForm(saving) {
  inTab.set("saving", saving);
  update({ saving });
}

/** The work's `held`: the story's id, version, title and stage, and in `saved` how the studio was. */
const heldOf = ({ story_id, version, title, author, origin, stage }, saved) => ({
  story_id,
  version,
  title,
  author,
  origin,
  stage,
  saved,
});

export const letGo = () => update({ held: null });

export const hasEdits = () => Boolean(editsOf(state.plan));

/** The shown plan, if it was made from the text and the settings as they are. */
export const currentPlan = () => (state.plannedFrom && !isOutdated() ? state.plan : null);

const fingerprint = (work = state, plan = currentPlan()) =>
  JSON.stringify([work.text, settingsToSend(work), work.cast, editsOf(plan)]);

export const isSaved = () => state.held?.saved === fingerprint();

export const hasUnsavedWork = () => (isOwnText(state.text) || hasEdits()) && !isSaved();

export async function open(storyId) {
  const story = await call("GET", storyPath(storyId));
  const { plan } = story;
  const edited = plan && isEdited(plan);
  const kept = plan && (edited ? profileNamed(plan.profile) : plan.profile === state.profileName);
  const casting = state.service.role === "teacher" && Object.keys(story.cast).length > 0;
  const work = { ...anotherStory(), ...inputsOf(story), casting, cast: story.cast };
  work.held = heldOf(story, fingerprint(work, kept ? plan : null));
  const losesWork = hasUnsavedWork();
  setForm(null);
  location.hash = "studio";
  if (kept) {
    work.profileName = plan.profile;
    change({ ...work, plan, plannedFrom: inputs(work) });
    timeAgain(); // Its sounds may have left the cache.
  } else planWith(work);
  if (edited && !kept) notify("library.editsLost", plan);
  else if (losesWork) offerUndo("write.replaced");
}

/** `over` is the version of the held story to replace. Without it, a new story is saved. */
export async function save({ title, author }, over) {
  if (!state.text.trim()) throw new InputError("no_text");
  const [saved, { draftId }] = [fingerprint(), state];
  const teacher = state.service.role === "teacher";
  const body = {
    title,
    author,
    text: state.text,
    profile: state.profileName,
    ...settingsToSend(),
    plan: currentPlan(),
    ...(teacher && { cast: state.cast, stage: state.held?.stage }),
  };
  const options = { body: { ...body, version: over }, timeout: SAVE_TIMEOUT_SECONDS };
  const story = await (over
    ? call("PUT", storyPath(state.held.story_id), options)
    : postOnce("v1/stories", body));
  // On a slow network, another story may have been begun by now.
  if (state.draftId === draftId) update({ held: heldOf(story, saved) });
  return story;
}
