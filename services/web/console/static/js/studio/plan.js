// The plan that is shown: making it, loading it and editing it.

import { call, isAbort } from "../core/api.js";
import { InputError } from "../core/notices.js";
import { actionOf, profileNamed, restOf } from "../core/profiles.js";
import { afterRender, state, update } from "../core/state.js";
import { inTab } from "../core/storage.js";
import { play, rewind } from "../stage/player.js";
import { scoreOf } from "../stage/score.js";
import { checkPlan } from "./plan-file.js";

export const MOST_CHARACTERS = 20_000;
const PLAN_TIMEOUT_SECONDS = 120;
let request = null;

update({ plan: null, plannedFrom: null, edits: [], planning: false, planError: null });

const inputs = () =>
  JSON.stringify([
    state.text,
    state.mode,
    state.maxSeconds,
    state.returnToStart,
    state.profileName,
  ]);

export const isOutdated = () => state.plannedFrom !== null && state.plannedFrom !== inputs();

function keep(changes) {
  rewind();
  update({ ...changes, sendError: null });
  inTab.set("plan", { plan: state.plan, plannedFrom: state.plannedFrom });
}

export function showPlan(plan, plannedFrom = null) {
  request?.abort();
  keep({ plan, plannedFrom, edits: [], planError: null, planning: false, palette: null });
  update({ rehearsing: true });
}

export function restorePlan() {
  const kept = inTab.get("plan");
  if (!kept?.plan) return;
  try {
    keep({ plan: checkPlan(kept.plan, ""), plannedFrom: kept.plannedFrom });
    if (!state.service.robots) update({ profileName: kept.plan.profile });
  } catch (error) {
    // Its profile may have changed since. The text is kept apart, and can be planned again.
    if (!(error instanceof InputError)) throw error;
  }
}

export async function makePlan(mode = state.mode) {
  const { text, robot, profileName } = state;
  if (!text.trim()) return update({ planError: new InputError("no_text") });
  if ([...text].length > MOST_CHARACTERS) {
    return update({ planError: new InputError("text_too_long") });
  }
  const body = {
    text,
    mode,
    max_seconds: Number(state.maxSeconds) || null,
    return_to_start: state.returnToStart,
    ...(robot?.profile === profileName ? { robot_id: robot.id } : { profile: profileName }),
  };
  const from = inputs();
  request?.abort();
  const { signal } = (request = new AbortController());
  update({ planning: true, planError: null });
  try {
    showPlan(await call("POST", "v1/plans", { body, signal, timeout: PLAN_TIMEOUT_SECONDS }), from);
  } catch (error) {
    return isAbort(error) || update({ planning: false, planError: error });
  }
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (!calm && scoreOf(state.plan).seconds) play();
  return afterRender(() => document.getElementById("watch")?.scrollIntoView({ block: "nearest" }));
}

/** `change` alters the lists of actions, one for each segment, in place. */
export function editActions(change) {
  const before = state.plan;
  const profile = profileNamed(before.profile);
  const lists = before.segments.map((segment) => [...segment.actions]);
  change(lists);
  const secondsOf = (ids) =>
    Math.round(ids.reduce((sum, id) => sum + actionOf(profile, id).seconds, 0) * 100) / 100;
  const segments = before.segments.map((segment, index) => {
    const actions = lists[index];
    if (String(actions) === String(segment.actions)) return segment;
    return { ...segment, actions, seconds: secondsOf(actions), source: "operator", repairs: [] };
  });
  const sequence = [...lists.flat(), restOf(profile).id];
  const plan = { ...before, segments, action_sequence: sequence, seconds: secondsOf(sequence) };
  keep({ plan, edits: [...state.edits, before] });
}

export function undoEdit() {
  keep({ plan: state.edits.at(-1), edits: state.edits.slice(0, -1) });
}
