// While casting, the stage rehearses what the service plans for this cast.

import { call, isAbort } from "../core/api.js";
import { onReconnect } from "../core/outlived.js";
import { onUpdate, state, update } from "../core/state.js";
import { ensembleOf } from "../stage/ensemble.js";
import { isTimed, sourceOf } from "../studio/plan.js";
import { isCasting, players } from "./choices.js";

const TIMEOUT_SECONDS = 120;
const SETTLE_SECONDS = 0.15;
// What the latest request was made from.
let asked = [];
let request = null;
let timer;

// `ensemble` is what the stage rehearses in the plan's place. It is out of date while `dealing`.
update({ ensemble: null, dealing: false, dealError: null });

export const standInId = (index) => `stand-in-${index + 1}`;

/** The shown plan and its settings, as both a rehearsal and a show take them. */
export const storyFields = () => ({
  plan: state.plan,
  text: sourceOf(state.plan),
  max_seconds: Number(state.maxSeconds) || null,
  return_to_start: state.returnToStart,
});

function castFields() {
  const played = players()
    .map((one, index) => ({ ...one, id: one.robotId ?? standInId(index) }))
    .filter(({ robotId, model }) => robotId || model);
  const standIns = played.filter(({ model }) => model);
  return {
    cast: Object.fromEntries(played.map(({ role, id }) => [role, id])),
    profiles: Object.fromEntries(standIns.map(({ id, model }) => [id, model])),
  };
}

export function dealAgain() {
  asked = [];
  update({});
}

async function deal(body) {
  const { signal } = (request = new AbortController());
  try {
    const show = await call("POST", "v1/show-plans", { body, signal, timeout: TIMEOUT_SECONDS });
    update({ ensemble: ensembleOf(show), dealing: false });
  } catch (error) {
    if (!isAbort(error)) update({ ensemble: null, dealing: false, dealError: error });
  }
}

onReconnect(() => state.dealError?.passing && dealAgain());

onUpdate(() => {
  const fields = state.phase === "ready" && isCasting() && castFields();
  const ids = fields ? Object.values(fields.cast) : [];
  // A robot's settings decide its part.
  const robots = (state.robots ?? []).filter(({ id }) => ids.includes(id));
  const settings = robots.map(({ profile, limits, disabled_actions: off }) => [profile, limits, off]);
  const choices = JSON.stringify([fields, settings, state.maxSeconds, state.returnToStart]);
  const from = ids.length > 0 ? [state.plan, choices] : [null, null];
  if (from.every((one, index) => one === asked[index])) return;
  const wanted = from[0] && isTimed(state.plan);
  asked = from;
  clearTimeout(timer);
  request?.abort();
  update({ dealing: Boolean(wanted), dealError: null, ...(!from[0] && { ensemble: null }) });
  if (wanted) timer = setTimeout(deal, SETTLE_SECONDS * 1000, { ...storyFields(), ...fields });
});
