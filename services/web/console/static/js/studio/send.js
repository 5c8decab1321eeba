import { isCasting } from "../cast/choices.js";
import { runView } from "../cast/show-view.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { problem } from "../core/notices.js";
import { profileTitle } from "../core/profiles.js";
import { state, update } from "../core/state.js";
import { button, icon, note } from "../core/widgets.js";
import { writesGoal } from "../goals/view.js";
import { handInView } from "../library/saving.js";
import { becomeRobotButton, sensorInputs } from "../page-robot/control.js";
import { progressView, robotName, stateBadge } from "../robots/labels.js";
import { submit } from "../robots/submit.js";
import { showsRobot } from "../stage/moment.js";
import { rewind } from "../stage/player.js";
import { isOutdated, makePlan } from "./plan.js";
import { onChange } from "./work.js";

// Counts the plans that were shown. How one was sent says nothing of the next, nor of an edit.
let planNumber = 0;

onChange((changes) => {
  if (!("plan" in changes)) return;
  planNumber += 1;
  update({ sentId: null, sendError: null });
});

async function send(queue) {
  const { plan, robotId } = state;
  const sentNumber = planNumber;
  update({ sendError: null });
  try {
    const commandId = await submit(robotId, plan, queue);
    if (!commandId || sentNumber !== planNumber) return;
    rewind();
    update({ sentId: commandId, rehearsing: false });
  } catch (error) {
    update({ sendError: error });
  }
}

function obstacle(robot, plan) {
  const name = robotName(robot.id);
  if (!robot.online && robot.id !== state.pageRobotId) {
    return note(
      "info",
      t("send.absent", { name }),
      !state.pageRobotId && becomeRobotButton(),
      h("a", { href: "#robots" }, t("connect.title")),
    );
  }
  if (!plan || plan.profile === robot.profile) return null;
  const models = { own: profileTitle(robot.profile), planned: profileTitle(plan.profile) };
  return note("warn", t("send.otherModel", { name, ...models }));
}

export function sendView() {
  if (!state.service.robots) return h("p", { class: "hint send" }, t("send.previewOnly"));
  if (state.service.role === "pupil") return handInView();
  if (writesGoal()) {
    return h("div", { class: "send" }, state.robot && obstacle(state.robot), sensorInputs());
  }
  if (isCasting()) return runView();
  const { robot, plan, sending, sendError, sentId, commands, live } = state;
  if (!robot) return null;
  const command = commands?.find((one) => one.command_id === sentId);
  const running = live && (live.command_id === sentId || showsRobot()) && live;
  const shown = command && (command.state !== "running" || !running) ? command : running;
  const busy = robot.running || robot.queued > 0;
  const props = { disabled: !plan, "aria-busy": sending };
  const outdated = isOutdated();
  const usual = busy ? "send.queue" : "send.to";
  const label = t(sending ? "send.sending" : outdated ? "send.earlier" : usual, {
    name: robotName(robot.id),
  });
  const look = outdated ? "" : "go";
  return h(
    "div",
    { class: "send" },
    h(
      "div",
      { class: "row" },
      h(
        "div",
        { id: "sent", role: "status" },
        shown && [stateBadge(shown.state), progressView(shown)],
      ),
      outdated && button(t("plan.again"), makePlan, { class: "go" }),
      busy && !outdated && button(t("send.replace"), () => send("replace"), props),
      button([icon("send"), label], () => send("append"), { id: "send", class: look, ...props }),
    ),
    sendError && problem(sendError),
    obstacle(robot, plan),
    sensorInputs(),
  );
}
