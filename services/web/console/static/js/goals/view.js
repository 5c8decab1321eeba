// The studio in goal mode: there is no plan to rehearse, so the text goes straight to the robot.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { InputError } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { button, icon } from "../core/widgets.js";
import { isActive, robotName, stateBadge } from "../robots/labels.js";
import { cancel, submitBody } from "../robots/submit.js";
import { pause } from "../stage/player.js";
import { goalActivity, goalTimeline } from "./timeline.js";

export const offersGoals = () => state.service.robots && state.service.role === "teacher";

export const writesGoal = () => state.mode === "goal" && offersGoals();

export async function startGoal() {
  const { text, robotId, maxSeconds } = state;
  if (!text.trim()) return update({ planError: new InputError("no_text") });
  update({ planError: null });
  try {
    const body = { text, mode: "goal", max_seconds: Number(maxSeconds) || null };
    const opened = await submitBody(robotId, body);
    pause();
    return opened && robotId === state.robotId && update({ opened, rehearsing: false });
  } catch (error) {
    return update({ planError: error });
  }
}

export const goalButton = () =>
  button([icon("send"), t("goal.start", { name: robotName(state.robotId) })], startGoal, {
    id: "start-goal",
    class: "go",
    title: "Ctrl+Enter",
    "aria-busy": state.sending,
  });

const cancelButton = (goal) => button(t("history.cancel"), () => cancel(goal));

/** The goal that runs, else the one that was started or opened last. */
export function goalView() {
  const { live, opened, openedCommand } = state;
  const latest = openedCommand?.command_id === opened && openedCommand;
  const goal = [live, latest].find((command) => command?.kind === "goal");
  const card = (...content) => h("section", { id: "review", class: "card" }, ...content);
  if (!goal) return card(h("p", { class: "hint" }, t("goal.intro")));
  const activity = goal.state === "queued" ? t("goal.queued") : goalActivity(goal);
  return card(
    h("div", { class: "heading" }, h("h2", null, goal.title), isActive(goal) && cancelButton(goal)),
    h(
      "div",
      { id: "goal-state", class: "row", role: "status" },
      stateBadge(goal.state),
      isActive(goal) && !state.outage && h("span", { class: "hint" }, activity),
    ),
    goalTimeline(goal),
  );
}
