// A robot's queue and history, with each command's timeline.

import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { clockText, t, timeText, wordFor } from "../core/language.js";
import { degradedCause } from "../core/messages.js";
import { attempt, notify } from "../core/notices.js";
import { actionName } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { button, note } from "../core/widgets.js";
import { goalTimeline } from "../goals/timeline.js";
import { openPlan } from "../studio/opening.js";
import { outlineView } from "../studio/outline.js";
import { refresh, showMore } from "./fleet.js";
import { causeOf, isActive, progressView, stateBadge, titleOf } from "./labels.js";
import { readingsView } from "./readings.js";
import { originView, retryButton, retryFacts } from "./retry.js";
import { cancel, commandPath, submit } from "./submit.js";

function replay(command) {
  return attempt(async () => {
    const { plan } = await call("GET", commandPath(command));
    if (await submit(command.robot_id, plan)) notify("history.replayed");
  });
}

function openInStudio(command) {
  attempt(async () => {
    await openPlan(command.plan, titleOf(command));
    location.hash = "studio";
  });
}

function eventText(event, command) {
  if (event.type === "planned") return t("event.planned", { n: event.segments ?? 0 });
  if (event.type !== "step") return wordFor("state", event.type);
  const id = !command.plan.routine && command.action_sequence[event.step - 1];
  const name = Number.isInteger(id)
    ? actionName(command.profile, id)
    : wordFor("kind", command.kind);
  return t("event.step", { step: event.step, name, result: wordFor("result", event.result) });
}

function details(command) {
  if (!command) return h("p", { class: "hint" }, t("loading"));
  const { plan, timeline } = command;
  const readings = readingsView(command, { withTable: true });
  if (command.kind === "goal") {
    const id = h("code", null, command.command_id);
    return h("div", { class: "details" }, goalTimeline(command), readings, id);
  }
  const line = (event) =>
    h(
      "li",
      null,
      h("time", { datetime: event.at }, timeText(event.at)),
      h("span", null, eventText(event, command)),
      event.detail && h("span", { class: "specifics" }, causeOf(event, command.profile)),
    );
  const cause = h("p", { class: "specifics" }, degradedCause(plan));
  return h(
    "div",
    { class: "details" },
    command.state === "unconfirmed" && note("warn", t("history.unconfirmed")),
    plan.degraded && note("warn", [t("plan.degraded"), cause]),
    originView(command),
    readings,
    plan.routine && outlineView(plan),
    h("ol", { class: "events", tabindex: 0 }, timeline.filter(({ type }) => type !== "cue").map(line)),
    h(
      "div",
      { class: "row spread" },
      h("code", null, command.command_id),
      command.complete &&
        button(t("history.edit"), () => openInStudio(command), { class: "quiet" }),
    ),
  );
}

function commandItem(summary) {
  const id = summary.command_id;
  const command = state.live?.command_id === id && isActive(summary) ? state.live : summary;
  const open = state.opened === id;
  const toggle = () => {
    update({ opened: open ? null : id });
    refresh();
  };
  const time = clockText(command.seconds);
  const facts = [
    wordFor("kind", command.kind),
    command.kind !== "goal" && (command.kind === "routine" ? t("plan.atMost", { time }) : time),
    timeText(command.created_at),
    ...retryFacts(command),
  ].filter(Boolean);
  // A goal's steps suited that moment, and some of them may have failed.
  const replays = !isActive(command) && command.complete && command.kind !== "goal";
  return h(
    "li",
    { key: id, class: "command", "data-command": id },
    h(
      "div",
      { class: "row" },
      stateBadge(command.state),
      button(
        [h("b", null, titleOf(command)), h("small", null, facts.join(" · "))],
        toggle,
        { class: "title", "aria-expanded": open },
      ),
      isActive(command) && button(t("history.cancel"), () => cancel(command)),
      retryButton(command),
      replays && button(t("history.replay"), () => replay(command)),
    ),
    h("div", { class: "row progress" }, progressView(command)),
    open && details(state.openedCommand?.command_id === id && state.openedCommand),
  );
}

export function historyView() {
  const { commands, more } = state;
  const active = commands?.filter(isActive).reverse() ?? [];
  const ended = commands?.filter((command) => !isActive(command)) ?? [];
  return h(
    "section",
    { id: "history", class: "card" },
    h("h2", null, t("history.title")),
    !commands && h("p", { class: "hint" }, t("loading")),
    commands?.length === 0 && h("p", { class: "hint" }, t("history.empty")),
    h("ol", { class: "commands" }, [...active, ...ended].map(commandItem)),
    more.commands && button(t("more"), () => showMore("commands"), { class: "quiet" }),
  );
}
