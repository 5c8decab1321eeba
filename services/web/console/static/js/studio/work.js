// What a person has made in the studio, and the one history of its changes.

import { randomHex } from "../core/api.js";
import { dismiss, notify } from "../core/notices.js";
import { state, update } from "../core/state.js";

const MOST_STEPS = 100;
export const MODES = ["auto", "story", "command"];

/** What a plan is made from. */
export const BLANK_INPUTS = {
  text: "",
  mode: "auto",
  maxSeconds: "",
  returnToStart: false,
  narrate: true,
  profileName: null,
};

/** Begins another story. It gets its own draft, and is not saved over the last one in the library. */
export const anotherStory = () => ({
  draftId: randomHex(4),
  held: null,
  casting: false,
  cast: {},
  standIns: {},
});

// `plannedFrom` has those of the inputs that the plan is known to have been made from.
const BLANK = { ...BLANK_INPUTS, plan: null, plannedFrom: null, ...anotherStory() };

export const WORK = Object.keys(BLANK);

// A step has the values that it replaced, so taking it back leaves every other field alone.
update({ ...BLANK, past: [], future: [] });

const listeners = [];
let latestDeed = null;

export const pick = (names, from = state) => Object.fromEntries(names.map((name) => [name, from[name]]));

export const inputs = (from = state) => pick(Object.keys(BLANK_INPUTS), from);

/** `listener` gets the new values of each step that is made, taken back or made again. */
export const onChange = (listener) => listeners.push(listener);

function apply(changes, past, future, deed = null) {
  // The notice's Undo would by now take back something else.
  if (state.notice?.undo === undo && !continues(deed)) dismiss();
  latestDeed = deed;
  update({ ...changes, past, future });
  for (const listener of listeners) listener(changes);
}

const continues = (deed) => deed !== null && deed === latestDeed;

/** Makes one step. Changes that follow each other with the same `deed` are one step together. */
export function change(changes, deed = null) {
  const past = [...state.past];
  const step = { ...pick(Object.keys(changes)), ...(continues(deed) && past.pop()) };
  apply(changes, [...past, step].slice(-MOST_STEPS), [], deed);
}

export function undo() {
  const step = state.past.at(-1);
  if (step) apply(step, state.past.slice(0, -1), [...state.future, pick(Object.keys(step))]);
}

export function redo() {
  const step = state.future.at(-1);
  if (step) apply(step, [...state.past, pick(Object.keys(step))], state.future.slice(0, -1));
}

/** Says that the latest step has replaced something, and offers to take it back. */
export const offerUndo = (key, values = {}) => notify(key, values, undo);

/** The settings, by the names that the service and a saved plan have for them. */
export const settingsToSend = (from = state) => ({
  mode: from.mode,
  max_seconds: Number(from.maxSeconds) || null,
  return_to_start: from.returnToStart,
  narrate: from.narrate,
});

export const inputsOf = (saved) => ({
  text: saved.text,
  mode: saved.mode,
  maxSeconds: String(saved.max_seconds ?? ""),
  returnToStart: saved.return_to_start,
  narrate: saved.narrate,
});
