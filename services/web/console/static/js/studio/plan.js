// The plan that is shown: making it, loading it and editing it.

import { setChoices } from "../cast/choices.js";
import { keepOwners, ownersOf, withOwners } from "../cast/owners.js";
import { call, isAbort } from "../core/api.js";
import { InputError, notify } from "../core/notices.js";
import { actionOf, profileNamed, restOf } from "../core/profiles.js";
import { afterRender, state, update } from "../core/state.js";
import { inTab } from "../core/storage.js";
import { play, rewind } from "../stage/player.js";
import { scoreOf } from "../stage/score.js";
import { timed } from "./plan-file.js";

export const MOST_CHARACTERS = 20_000;
const PLAN_TIMEOUT_SECONDS = 120;
let request = null;
let timing = null;

update({ plan: null, plannedFrom: null, edits: [], planning: false });
update({ planError: null, timingError: null });

export const inputs = () =>
  JSON.stringify([
    state.text,
    state.mode,
    state.maxSeconds,
    state.returnToStart,
    state.profileName,
    state.narrate,
  ]);

export const isOutdated = () => state.plannedFrom !== null && state.plannedFrom !== inputs();

/** The text that a plan's spans count in, if it is the shown plan and was made on this page. */
export const sourceOf = (plan) =>
  plan === state.plan && state.plannedFrom ? JSON.parse(state.plannedFrom)[0] : null;

/** An edit changes the segments at once. Its performance follows when the service has timed it. */
export function isTimed(plan) {
  if (!plan.performance || plan.routine) return Boolean(plan.routine);
  const moves = plan.performance.steps.filter(
    ({ kind, reason }) => kind === "move" && reason !== "rest",
  );
  const listed = plan.segments.flatMap(({ actions }, index) => actions.map((id) => [index + 1, id]));
  return String(moves.map(({ segment, action }) => [segment, action])) === String(listed);
}

function keep(changes) {
  timing?.abort();
  rewind();
  update({ ...changes, sendError: null, timingError: null });
  inTab.set("plan", { plan: state.plan, plannedFrom: state.plannedFrom });
}

function keepAndTime(changes) {
  keep(changes);
  if (!isTimed(state.plan)) timeAgain();
}

export async function timeAgain() {
  timing?.abort();
  const { signal } = (timing = new AbortController());
  update({ timingError: null });
  try {
    const { plan } = state;
    keep({ plan: withOwners(await timed(plan, signal), ownersOf(plan)) });
  } catch (error) {
    if (!isAbort(error)) update({ timingError: error });
  }
}

export function showPlan(plan, plannedFrom = null) {
  request?.abort();
  keepAndTime({ plan, plannedFrom, edits: [], planError: null, planning: false, palette: null });
  // How the last show ended says nothing of this plan.
  update({ rehearsing: true, naming: null, ...(state.show?.ended_at && { show: null }) });
}

/** Whether a person has changed the plan's actions or its characters. */
export const isEdited = (plan) =>
  plan.characters_source === "operator" || plan.segments.some(({ source }) => source === "operator");

/** A new plan takes the place of a person's work, which a notice offers to bring back. */
function replacePlan(made, from) {
  const { plan, plannedFrom, edits, cast, standIns } = state;
  showPlan(made, from);
  if (!plan || !isEdited(plan)) return;
  notify("plan.replaced", {}, () => {
    keepAndTime({ plan, plannedFrom, edits });
    setChoices({ cast, standIns });
  });
}

export function restorePlan() {
  const { plan, plannedFrom } = inTab.get("plan") ?? {};
  const profile = profileNamed(plan?.profile);
  // Its profile may have changed since. The text is kept apart, and can be planned again.
  if (!profile || !plan.action_sequence.every((id) => actionOf(profile, id))) return;
  keepAndTime({ plan, plannedFrom });
  if (!state.service.robots) update({ profileName: plan.profile });
}

export async function makePlan(mode = state.mode) {
  const { text, robot, profileName, narrate } = state;
  if (!text.trim()) return update({ planError: new InputError("no_text") });
  if ([...text].length > MOST_CHARACTERS) {
    return update({ planError: new InputError("text_too_long") });
  }
  const body = {
    text,
    mode,
    narrate,
    max_seconds: Number(state.maxSeconds) || null,
    return_to_start: state.returnToStart,
    ...(robot?.profile === profileName ? { robot_id: robot.id } : { profile: profileName }),
  };
  const from = inputs();
  request?.abort();
  const { signal } = (request = new AbortController());
  update({ planning: true, planError: null });
  try {
    replacePlan(await call("POST", "v1/plans", { body, signal, timeout: PLAN_TIMEOUT_SECONDS }), from);
  } catch (error) {
    return isAbort(error) || update({ planning: false, planError: error });
  }
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (!calm && !state.casting && scoreOf(state.plan).seconds) play();
  return afterRender(() => document.getElementById("watch")?.scrollIntoView({ block: "nearest" }));
}

/** `change` alters the lists of {id, owner}, one for each segment, in place. */
export function editActions(change) {
  const before = state.plan;
  const owned = before.segments.map(({ actions }, number) =>
    actions.map((id, index) => ({ id, owner: ownersOf(before)[number][index] })),
  );
  change(owned);
  const [lists, owners] = ["id", "owner"].map((name) => owned.map((row) => row.map((one) => one[name])));
  const segments = before.segments.map((segment, index) => {
    const actions = lists[index];
    if (String(actions) === String(segment.actions)) return segment;
    return { ...segment, actions, source: "operator", repairs: [] };
  });
  const sequence = [...lists.flat(), restOf(profileNamed(before.profile)).id];
  const plan = { ...before, segments, action_sequence: sequence };
  editPlan(keepOwners(plan, owners));
}

/** `onUndo` takes back whatever else changed with it, while the edited plan is still shown. */
export function editPlan(plan, onUndo) {
  keep({ plan, edits: [...state.edits, { plan: state.plan, onUndo }] });
  timeAgain();
}

export function undoEdit() {
  const { plan, onUndo } = state.edits.at(-1);
  onUndo?.();
  keepAndTime({ plan, edits: state.edits.slice(0, -1), naming: null });
}
