// A saved plan is the API's plan JSON. The service checks it again when it is sent.

import { InputError } from "../core/notices.js";
import { actionOf, profileNamed, restOf } from "../core/profiles.js";
import { scoreOf } from "../stage/score.js";

const FORMAT_VERSION = 1;
const MOST_ACTIONS = 200;
const SEGMENT = { text: "", emotion: "calm", intensity: 1, source: "operator", repairs: [] };
const PLAN = { kind: "story", emotion: "calm", degraded: false, segments: [], outline: [] };

const isText = (value) => typeof value === "string";
const listOf = (value, holds) => Array.isArray(value) && value.every((one) => one && holds(one));

export function savePlanFile(plan) {
  const link = document.createElement("a");
  const content = `${JSON.stringify(plan, null, 2)}\n`;
  const opening = plan.segments[0]?.text.match(/[\p{L}\p{N}]+/gu) ?? ["plan"];
  link.download = `${[...opening.join("-")].slice(0, 24).join("")}.json`;
  link.href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function parsePlan(text, name) {
  let found;
  try {
    found = JSON.parse(text);
  } catch {
    throw new InputError("not_a_plan", { name });
  }
  return checkPlan(found, name);
}

export function checkPlan(found, name) {
  if (!Number.isInteger(found?.format_version) || !isText(found.profile)) {
    throw new InputError("not_a_plan", { name });
  }
  if (found.format_version !== FORMAT_VERSION) {
    throw new InputError("plan_version", { name, version: found.format_version });
  }
  const profile = profileNamed(found.profile);
  if (!profile) throw new InputError("plan_profile", { name, profile: found.profile });
  const demand = (holds, field) => {
    if (!holds) throw new InputError("plan_damaged", { name, field });
  };
  const known = (ids) =>
    Array.isArray(ids) &&
    ids.length <= MOST_ACTIONS + 1 &&
    ids.every((id) => actionOf(profile, id));

  const plan = { ...PLAN, ...found };
  demand(known(plan.action_sequence), "action_sequence");
  demand(
    listOf(plan.segments, (one) => known(one.actions)),
    "segments",
  );
  demand(isText(plan.kind) && isText(plan.emotion), "kind, emotion");
  demand(Number.isFinite(plan.seconds), "seconds");
  demand(
    [plan.degraded_cause, plan.classic_refusal].every((one) => isText(one ?? "")),
    "cause",
  );
  demand(
    listOf(plan.outline, (one) => [one.node, one.text, one.text_zh].every(isText)),
    "outline",
  );
  plan.segments = plan.segments.map((segment) => ({ ...SEGMENT, ...segment }));
  demand(plan.segments.length <= MOST_ACTIONS && plan.segments.every(isSound), "segments");
  if (plan.routine) {
    demand(plan.routine.version === 1 && canBeLaidOut(plan), "routine");
    demand(plan.outline.length > 0, "outline");
    return plan;
  }
  const rest = restOf(profile).id;
  const sequence = plan.action_sequence;
  const gestures = sequence.at(-1) === rest ? sequence.slice(0, -1) : sequence;
  if (!plan.segments.length && gestures.length) plan.segments = [{ ...SEGMENT, actions: gestures }];
  const listed = plan.segments.flatMap((segment) => segment.actions);
  demand(String(listed) === String(gestures), "action_sequence ≠ segments");
  return plan;
}

function isSound({ text, emotion, source, intensity, repairs }) {
  return (
    [text, emotion, source].every(isText) &&
    [1, 2, 3].includes(intensity) &&
    listOf(repairs, (repair) => [repair.rule, repair.change, repair.detail].every(isText))
  );
}

function canBeLaidOut(plan) {
  try {
    return Number.isFinite(scoreOf(plan).seconds);
  } catch {
    return false;
  }
}
