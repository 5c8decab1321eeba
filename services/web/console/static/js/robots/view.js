import { h } from "../core/dom.js";
import { t, timeText } from "../core/language.js";
import { profileTitle } from "../core/profiles.js";
import { state } from "../core/state.js";
import { button, note } from "../core/widgets.js";
import { goalTimeline } from "../goals/timeline.js";
import { becomeRobotButton, retireButton, sensorInputs } from "../page-robot/control.js";
import { isPageRobot } from "../page-robot/journal.js";
import { stage } from "../stage/animation.js";
import { passageView } from "../stage/passage.js";
import { runningOutline } from "../studio/outline.js";
import { voiceNote } from "../voice/view.js";
import { connectView } from "./connect.js";
import { devicesView } from "./devices.js";
import { knownRobots, selectRobot, showMore } from "./fleet.js";
import { historyView } from "./history.js";
import { isOutOfTouch, isPresent, presenceOf, progressView, robotName, titleOf } from "./labels.js";
import { readingsView } from "./readings.js";
import { settingsView } from "./settings.js";
import { stoppedNote } from "./stop-view.js";

function presence(robot) {
  const word = presenceOf(robot);
  return h("span", { class: "presence", "data-presence": word.split(".")[1] }, t(word));
}

function fleetView() {
  const item = (robot) => {
    const facts = [profileTitle(robot.profile), robot.queued && t("fleet.queued", robot)];
    return h(
      "li",
      { key: robot.id },
      button(
        [
          h("b", null, robotName(robot.id)),
          presence(robot),
          h("small", null, facts.filter(Boolean).join(" · ")),
          robot.clash && h("small", { class: "clash" }, t("fleet.clash")),
        ],
        () => selectRobot(robot.id),
        { "aria-pressed": robot.id === state.robotId, "data-robot": robot.id },
      ),
    );
  };
  const { pageRobotId } = state;
  const robots = knownRobots();
  return h(
    "section",
    { id: "fleet", class: "card" },
    h("h2", null, t("nav.robots")),
    h("ul", null, robots.map(item)),
    state.robot && robots.length === 0 && h("p", { class: "hint" }, t("fleet.none")),
    state.more.robots && button(t("more"), () => showMore("robots"), { class: "quiet" }),
    robots.length > 1 && h("p", { class: "hint" }, t("stop.allMeaning")),
    stoppedNote(),
    h(
      "p",
      { class: "hint" },
      pageRobotId ? t("pageRobot.on", { id: pageRobotId }) : t("pageRobot.offer"),
    ),
    pageRobotId ? retireButton() : becomeRobotButton({ class: "primary" }),
  );
}

function passage(command) {
  const { plan } = command;
  return plan.segments[state.onRobot.segment]?.text ? passageView(plan, state.onRobot) : titleOf(command);
}

function clashView({ id, clash }) {
  const text = t("fleet.clashDetail", { id, ...clash });
  return h("div", { id: "clash", role: "alert" }, note("bad", text));
}

/** Why it performs nothing. */
function idleText(robot) {
  if (state.outage) return t("fleet.unknown");
  if (!robot.online) return t(isPageRobot(robot.id) ? "fleet.pageAbsent" : "fleet.absent");
  if (robot.stopped) return t("stop.latched");
  return t(robot.queued > 0 || robot.running ? "fleet.starting" : "fleet.idle");
}

function nowView(robot) {
  const { live } = state;
  const facts = [
    profileTitle(robot.profile),
    robot.announced && t(`protocol.${robot.announced.protocol}`),
    !robot.online && robot.last_seen && t("fleet.lastSeen", { time: timeText(robot.last_seen) }),
  ];
  return h(
    "section",
    { id: "now", class: "card" },
    h("div", { class: "theatre" }, stage("robot-stage")),
    h(
      "div",
      { class: "stack" },
      h("div", { class: "heading" }, h("h2", null, robotName(robot.id)), presence(robot)),
      h("p", { class: "hint" }, facts.filter(Boolean).join(" · ")),
      robot.clash && clashView(robot),
      h("p", { class: "words" }, live ? passage(live) : idleText(robot)),
      live && isOutOfTouch() && note("warn", t("fleet.lastHeard")),
      live && live.kind !== "routine" && h("div", { class: "row" }, progressView(live)),
      live?.kind === "routine" && runningOutline(live),
      live?.kind === "goal" && goalTimeline(live),
      live && readingsView(live),
      live && voiceNote(live.plan),
      sensorInputs(),
    ),
  );
}

export function robotsView() {
  const { robot } = state;
  const absent = robot && !isPresent(robot) && !isPageRobot(robot.id);
  return h(
    "div",
    { class: "robots", key: "robots" },
    fleetView(),
    h(
      "div",
      { class: "stack" },
      robot ? nowView(robot) : h("p", { class: "card hint" }, t("loading")),
      absent && connectView(),
      robot && devicesView(robot),
      historyView(),
      robot && settingsView(robot),
      robot && !absent && connectView(),
    ),
  );
}
