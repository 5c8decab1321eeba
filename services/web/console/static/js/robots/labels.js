// How robots and commands are named, wherever they show.

import { h } from "../core/dom.js";
import { localized, t, wordFor } from "../core/language.js";
import { detailOf, thingNamed } from "../core/messages.js";
import { actionName } from "../core/profiles.js";
import { state } from "../core/state.js";
import { goalActivity } from "../goals/timeline.js";

export const isActive = (command) => ["queued", "running"].includes(command.state);

export const robotName = (id) => (id === state.pageRobotId ? t("pageRobot.name") : id);

/** Its command was withdrawn, and it has not said that it is at rest. */
export const mayStillMove = (robot) => ["sent", "finishing"].includes(robot.halt?.state);

/** Classic firmware does not poll while it performs. */
export const isPresent = (robot) => robot.online || (Boolean(robot.running) && robot.announced?.protocol === "classic");

/** Whether what the page shows of the selected robot is only the last that it heard. */
export const isOutOfTouch = () => Boolean(state.outage) || (state.robot !== null && !isPresent(state.robot));

export function presenceOf(robot) {
  if (state.outage) return "presence.unknown";
  if (robot.stopped) return mayStillMove(robot) ? "presence.stopping" : "presence.stopped";
  if (isPresent(robot)) return robot.running ? "presence.busy" : "presence.online";
  return robot.last_seen ? "presence.offline" : "presence.never";
}

export function stateBadge(name) {
  const word = wordFor("state", name);
  const isOld = Boolean(state.outage) && isActive({ state: name });
  return h("span", { class: "badge", "data-state": name, "data-old": isOld }, isOld ? t("state.old", { word }) : word);
}

/** One that was sent as ids has no words, so its actions name it: "wave ×3 → bow". */
export function titleOf(command) {
  const { title, kind, profile, action_sequence: ids } = command;
  if (title) return localized(command, "title");
  if (kind === "stop" || ids.length === 0) return wordFor("kind", kind);
  const runs = [];
  for (const id of ids.length > 1 ? ids.slice(0, -1) : ids) {
    if (runs.at(-1)?.id === id) runs.at(-1).times += 1;
    else runs.push({ id, times: 1 });
  }
  return runs.map(({ id, times }) => actionName(profile, id) + (times > 1 ? ` ×${times}` : "")).join(" → ");
}

/** The service knows a disabled action by its id alone. */
export function causeOf(ending, profile) {
  if (ending.code !== "ends.action_disabled") return detailOf(ending);
  return t("history.disabled", { name: actionName(profile, ending.params.action) });
}

export function progressView(command) {
  const { state: now, progress, kind, detail, complete, plan } = command;
  if (now !== "running") return detail && h("span", { class: "specifics" }, causeOf(command, command.profile));
  if (kind === "goal") return h("span", { class: "hint" }, goalActivity(command));
  if (kind === "routine") {
    // Only a reading says more than the outline does. A report without a code is the step's name.
    const line = plan?.outline.find((one) => one.node === progress.node);
    const told = line && progress.code !== "agent.reading";
    const report = progress.code === "common.outside" ? thingNamed(progress.detail) : detailOf(progress);
    return h("span", { class: "specifics" }, told ? localized(line, "text") : report);
  }
  const step = Math.min(progress.current ?? progress.done + 1, progress.steps);
  if (state.robot?.announced?.protocol === "classic") {
    return !(plan?.format_version > 1) && h("span", { class: "hint" }, t("progress.classic"));
  }
  const text = t(complete ? "progress" : "progress.planning", { step, steps: progress.steps });
  return [
    h("progress", { max: progress.steps || 1, value: progress.done, "aria-label": text }),
    h("span", { class: "hint" }, text),
  ];
}
