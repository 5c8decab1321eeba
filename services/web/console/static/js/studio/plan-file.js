// A saved plan is the API's plan JSON, with what it was `made_from`. The service checks it, and times
// it again.

import { call } from "../core/api.js";
import { localized } from "../core/language.js";
import { InputError } from "../core/notices.js";
import { profileNamed } from "../core/profiles.js";
import { piecedTogether } from "../stage/passage.js";
import { MODES, inputsOf, settingsToSend } from "./work.js";

const FORMAT_VERSIONS = [1, 2];
const CHECK_TIMEOUT_SECONDS = 60;
const REFUSED = [400, 413, 422];

export function savePlanFile(plan, plannedFrom) {
  const isKnown = plannedFrom && !plannedFrom.pieced;
  const madeFrom = isKnown && { made_from: { text: plannedFrom.text, ...settingsToSend(plannedFrom) } };
  const link = document.createElement("a");
  const content = `${JSON.stringify({ ...plan, ...madeFrom }, null, 2)}\n`;
  const opening = (plan.segments[0]?.text || plannedFrom?.text)?.match(/[\p{L}\p{N}]+/gu) ?? ["plan"];
  link.download = `${[...opening.join("-")].slice(0, 24).join("")}.json`;
  link.href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The text, the model and the settings of the checked `plan`. A plan that was not saved here lacks
 * its text, which is then `pieced` together from its segments or its outline. */
export function inputsFor({ made_from: from }, plan) {
  const profileName = plan.profile;
  const isSound =
    typeof from?.text === "string" &&
    MODES.includes(from.mode) &&
    (from.max_seconds === null || (Number.isFinite(from.max_seconds) && from.max_seconds > 0)) &&
    [from.narrate, from.return_to_start].every((one) => typeof one === "boolean");
  if (isSound) return { ...inputsOf(from), profileName };
  const outline = plan.outline.map((line) => "  ".repeat(line.depth) + localized(line, "text")).join("\n");
  const isStory = plan.kind === "story";
  // An order that is repeated has a segment for each time.
  const texts = plan.segments.map(({ text }) => text);
  const text = outline || (isStory ? piecedTogether(texts) : texts.filter((one, n) => one && one !== texts[n - 1]).join("\n"));
  const narrate = plan.performance.steps.some(({ kind }) => kind === "say");
  return { text, profileName, mode: "auto", ...(isStory && { narrate }), pieced: true };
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
    const { made_from: _, ...plan } = found;
    return await timed(plan);
  } catch (error) {
    if (!REFUSED.includes(error.status)) throw error;
    throw new InputError("plan_damaged", { name }, error);
  }
}
