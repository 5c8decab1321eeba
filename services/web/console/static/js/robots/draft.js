// Changes to the selected robot's settings. They stay in `state.draft` until they are saved.

import { call, robotPath } from "../core/api.js";
import { notify } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { remodelPageRobot } from "../page-robot/control.js";
import { fetchHistory, restartRefresh } from "./fleet.js";
import { isActive } from "./labels.js";

// The service holds a command to these when it is sent, and not again.
const LIMITS = ["stage", "max_seconds", "return_to_start"];

export const edit = (changes) => update({ draft: { ...state.draft, ...changes } });

/** A model that was only looked at must not be saved later, along with something else. */
export function dropChosenModel() {
  const { profile: _, ...draft } = state.draft;
  update({ draft });
}

/** As the form holds them. */
export const savedSettings = (robot) => ({
  profile: robot.profile_source === "set" ? robot.profile : "",
  stage: robot.stage,
  max_seconds: String(robot.max_seconds ?? ""),
  return_to_start: robot.return_to_start,
  redeliver: robot.redeliver,
});

const savedDisabled = (robot, model) =>
  model === robot.profile ? robot.disabled_actions : (robot.disabled_by_profile[model] ?? []);

export const disabledFor = (robot, model) => state.draft.disabled?.[model] ?? savedDisabled(robot, model);

/** Only what differs, so that saving undoes nothing that was changed elsewhere meanwhile. */
export function changesTo(robot) {
  const { disabled = {}, ...others } = state.draft;
  const saved = savedSettings(robot);
  const changes = Object.fromEntries(Object.entries(others).filter(([name, value]) => value !== saved[name]));
  const sorted = (ids) => String([...ids].sort());
  const lists = Object.entries(disabled).filter(([model, ids]) => sorted(ids) !== sorted(savedDisabled(robot, model)));
  // With no list in it, this still ties the present list to the present model.
  if (lists.length > 0 || "profile" in changes) changes.disabled_by_profile = Object.fromEntries(lists);
  return changes;
}

export async function saveDraft(robot) {
  const { draft } = state;
  const body = changesTo(robot);
  if ("profile" in body) body.profile ||= null;
  if ("max_seconds" in body) body.max_seconds = Number(body.max_seconds) || null;
  const listed = state.commands ?? [];
  const waiting = new Set(listed.filter(isActive).map((one) => one.command_id));
  const saved = await call("PATCH", robotPath(robot.id), { body });
  remodelPageRobot(robot.id, saved.profile);
  notify("settings.saved");
  if (state.robotId !== robot.id) return;
  restartRefresh();
  update({ robot: saved, ...(state.draft === draft && { draft: {} }) });
  const { items } = await fetchHistory((path) => call("GET", path), saved, listed.length + 1);
  const failed = items.filter((one) => waiting.has(one.command_id) && one.state === "failed").length;
  const unlimited = LIMITS.some((name) => name in body) ? items.filter(isActive) : [];
  if (state.robotId === robot.id) update({ afterSave: { failed, unlimited } });
}
