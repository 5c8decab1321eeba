// Trying a command again from its first unfinished step.

import { call, robotPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { listText, nameOf, t, timeText } from "../core/language.js";
import { attempt, notify } from "../core/notices.js";
import { profileNamed } from "../core/profiles.js";
import { state } from "../core/state.js";
import { button } from "../core/widgets.js";
import { refresh } from "./fleet.js";

const CUT_SHORT = ["failed", "cancelled", "expired"];
const asking = new Set();

// The history is listed from its newest command, so a successor is on the page if its origin is.
const successorOf = ({ command_id: id }) => state.commands.find((one) => one.retry_of === id);

async function retry({ robot_id: robotId, command_id: id, profile }) {
  if (asking.has(id)) return;
  asking.add(id);
  await attempt(async () => {
    const receipt = await call("POST", robotPath(robotId, `/commands/${id}/retry`));
    const skills = profileNamed(profile)?.skills ?? [];
    const names = skills.filter(({ name }) => receipt.set_again.includes(name)).map(nameOf);
    if (names.length) notify("retry.setAgain", { names: listText(names) });
    else if (receipt.new) notify("retry.queued");
    // The button is about to go, and a keyboard would lose its place.
    document.querySelector(`[data-command="${id}"] .title`)?.focus();
  });
  asking.delete(id);
  refresh();
}

export function retryButton(command) {
  const isOwn = !command.show_id && command.kind !== "goal";
  // Until the robot confirms its halt, the service does not know which step was its last.
  const { online, halt } = state.robot ?? {};
  const isHalting = online && halt?.state === "sent" && halt.command_id === command.command_id;
  const offered = isOwn && !isHalting && command.complete && CUT_SHORT.includes(command.state);
  const props = { class: "retry", title: t("retry.meaning") };
  return offered && !successorOf(command) && button(t("retry"), () => retry(command), props);
}

/** How a command is linked to those before and after it, for its line of facts. */
export function retryFacts(command) {
  const origin = state.commands.find((one) => one.command_id === command.retry_of);
  const from = origin ? t("retry.of", { time: timeText(origin.created_at) }) : t("retry.ofEarlier");
  return [command.retry_of && from, successorOf(command) && t("retry.done")].filter(Boolean);
}

export function originView({ retry_of: origin }) {
  return origin && h("p", { class: "hint" }, t("retry.origin"), h("code", null, origin));
}
