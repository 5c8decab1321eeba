// A saved plan is the API's plan JSON. The service checks it, and times it again.

import { call } from "../core/api.js";
import { InputError } from "../core/notices.js";
import { profileNamed } from "../core/profiles.js";

const FORMAT_VERSIONS = [1, 2];
const CHECK_TIMEOUT_SECONDS = 60;
const REFUSED = [400, 413, 422];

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
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError("not_a_plan", { name });
  }
}

/** Resolves to the plan with a fresh performance. */
export function timed(plan, signal) {
  return call("POST", "v1/plans", { body: { plan }, signal, timeout: CHECK_TIMEOUT_SECONDS });
}

/** The same, for a plan from elsewhere, whose `name` is in any error. */
export async function checkPlan(found, name) {
  const { format_version: version, profile } = found ?? {};
  if (!Number.isInteger(version) || typeof profile !== "string") {
    throw new InputError("not_a_plan", { name });
  }
  if (!FORMAT_VERSIONS.includes(version)) throw new InputError("plan_version", { name, version });
  if (!profileNamed(profile)) throw new InputError("plan_profile", { name, profile });
  try {
    return await timed(found);
  } catch (error) {
    if (!REFUSED.includes(error.status)) throw error;
    throw new InputError("plan_damaged", { name }, error.message);
  }
}
