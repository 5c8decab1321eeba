// The plan that is shown: making it and editing it.

import { keepOwners, ownersOf, withOwners } from "../cast/owners.js";
import { call, isAbort } from "../core/api.js";
import { InputError } from "../core/notices.js";
import { onReconnect } from "../core/outlived.js";
import { profileNamed, restOf } from "../core/profiles.js";
import { afterRender, state, update } from "../core/state.js";
import { pause, play, rewind } from "../stage/player.js";
import { scoreOf } from "../stage/score.js";
import { timed } from "./plan-file.js";
import { change, inputs, offerUndo, onChange, settingsToSend } from "./work.js";

export const MOST_CHARACTERS = 20_000;
const PLAN_TIMEOUT_SECONDS = 120;
let request = null;
let timing = null;

update({ planning: false, planError: null, timingError: null });

export const isOutdated = () =>
  Object.entries(inputs()).some(([name, value]) => (state.plannedFrom?.[name] ?? value) !== value);

/** The text that a plan's spans count in, if it is the shown plan and the page has that text. */
export const sourceOf = (plan) =>
  plan === state.plan && state.plannedFrom && !state.plannedFrom.pieced ? state.plannedFrom.text : null;

/** An edit changes the segments at once. Its performance follows when the service has timed it. */
export function isTimed(plan) {
  if (!plan.performance || plan.routine) return Boolean(plan.routine);
  const moves = plan.performance.steps.filter(
    ({ kind, reason }) => kind === "move" && reason !== "rest",
  );
  const listed = plan.segments.flatMap(({ actions }, index) => actions.map((id) => [index + 1, id]));
  return String(moves.map(({ segment, action }) => [segment, action])) === String(listed);
}

/** Whether a person has changed the plan's actions or its characters. */
export const isEdited = (plan) =>
  plan.characters_source === "operator" || plan.segments.some(({ source }) => source === "operator");

/** All that a person can change in a plan, to tell two apart. Null if they have changed nothing. */
export function editsOf(plan) {
  if (!plan || !isEdited(plan)) return null;
  const owners = ownersOf(plan).flat().filter(Boolean);
  return [plan.segments.map(({ actions }) => actions), plan.characters, plan.lines, owners];
}

// An edit changes `plan` alone. Another plan comes with its `plannedFrom`.
onChange((changes) => {
  update({ planError: null });
  // What is being planned would come too late, and take the place of newer work.
  if ("plan" in changes || "draftId" in changes) {
    request?.abort();
    update({ planning: false });
  }
  if (!("plan" in changes)) return;
  timing?.abort();
  update({ timingError: null, naming: null, palette: null });
  if ("plannedFrom" in changes) {
    rewind();
    update({ rehearsing: Boolean(state.plan) });
  }
  timeIfEdited();
});

export const timeIfEdited = () => state.plan && !isTimed(state.plan) && timeAgain();

onReconnect(() => state.timingError?.passing && timeAgain());

export async function timeAgain() {
  timing?.abort();
  const { signal } = (timing = new AbortController());
  update({ timingError: null });
  try {
    const { plan } = state;
    update({ plan: withOwners(await timed(plan, signal), ownersOf(plan)) });
  } catch (error) {
    if (isAbort(error)) return;
    pause();
    update({ timingError: error });
  }
}

/** `mode` is for this text alone. With the `deed` that brought the text, the two are one step. */
export async function makePlan({ mode = state.mode, deed } = {}) {
  const { text, robot, profileName } = state;
  if (!text.trim()) return update({ planError: new InputError("no_text") });
  if ([...text].length > MOST_CHARACTERS) {
    return update({ planError: new InputError("text_too_long") });
  }
  const body = {
    text,
    ...settingsToSend(),
    mode,
    ...(robot?.profile === profileName ? { robot_id: robot.id } : { profile: profileName }),
  };
  const plannedFrom = inputs();
  request?.abort();
  const { signal } = (request = new AbortController());
  update({ planning: true, planError: null });
  try {
    const plan = await call("POST", "v1/plans", { body, signal, timeout: PLAN_TIMEOUT_SECONDS });
    const hadEdits = editsOf(state.plan);
    change({ plan, plannedFrom }, deed);
    if (hadEdits) offerUndo("plan.replaced");
  } catch (error) {
    return isAbort(error) || update({ planning: false, planError: error });
  }
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (!calm && !state.casting && scoreOf(state.plan).seconds) play();
  return afterRender(() => document.getElementById("watch")?.scrollIntoView({ block: "nearest" }));
}

/** Makes a change and plans at once, as one step. */
export function planWith(changes) {
  const deed = Symbol("planWith");
  change(changes, deed);
  makePlan({ deed });
}

/** `edit` alters the lists of {id, owner}, one for each segment, in place. */
export function editActions(edit) {
  const before = state.plan;
  const owned = before.segments.map(({ actions }, number) =>
    actions.map((id, index) => ({ id, owner: ownersOf(before)[number][index] })),
  );
  edit(owned);
  const [lists, owners] = ["id", "owner"].map((name) => owned.map((row) => row.map((one) => one[name])));
  const segments = before.segments.map((segment, index) => {
    const actions = lists[index];
    if (String(actions) === String(segment.actions)) return segment;
    return { ...segment, actions, source: "operator", repairs: [] };
  });
  const sequence = [...lists.flat(), restOf(profileNamed(before.profile)).id];
  editPlan(keepOwners({ ...before, segments, action_sequence: sequence }, owners));
}

/** `others` are the fields of the work that change with it. */
export function editPlan(plan, others = {}) {
  change({ plan, ...others });
  // Its moves may be as they were, and its voices not.
  if (isTimed(plan)) timeAgain();
}
