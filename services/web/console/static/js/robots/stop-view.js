// The stop buttons, and the banners that say how far a stop has got.

import { h } from "../core/dom.js";
import { joined, listText, t, wordFor } from "../core/language.js";
import { state } from "../core/state.js";
import { button, icon, note } from "../core/widgets.js";
import { knownRobots, listedRobots } from "./fleet.js";
import { mayStillMove, robotName } from "./labels.js";
import { WHOLE_FLEET, resume, resumeAll, stopAll, stopSelected } from "./stop.js";

const MOST_NAMES = 3;

export function stopButtons() {
  if (!state.robotId) return null;
  const selected = robotName(state.robotId);
  const name = state.showRobots.length > 0 ? t("show.stop", { name: selected }) : selected;
  const label = (word, whom) => h("span", null, t(word), " ", h("small", null, whom));
  const props = (id, meaning, keys) => ({
    id,
    title: `${meaning} (${keys})`,
    "aria-keyshortcuts": keys,
    "data-repeats": true,
  });
  const fleet = knownRobots();
  const count = `${fleet.length}${state.more.robots ? "+" : ""}`;
  const all = fleet.length === 1 ? robotName(fleet[0].id) : t("stop.count", { n: count });
  return h(
    "div",
    { class: "stops" },
    button([icon("stop"), label("stop", name)], stopSelected, props("stop", t("stop.meaning", { name }), "Alt+S")),
    fleet.some((one) => one.id !== state.robotId) &&
      button(label("stop.all", all), stopAll, props("stop-all", t("stop.allMeaning"), "Alt+Shift+S")),
  );
}

const stoppedRobots = () => listedRobots().filter((one) => one.stopped);

const resumeAllButton = (id) => button(t("stop.resumeAll"), resumeAll, { id });

function resumeAllMeaning() {
  const names = namesOf(stoppedRobots().map(({ id }) => id));
  return t(state.more.robots ? "stop.resumeAllBeyond" : "stop.resumeAllMeaning", { names });
}

/** For the fleet. While the selected robot is stopped, the banner says this. */
export function stoppedNote() {
  const others = !state.robot?.stopped && stoppedRobots().length > 0;
  return others && note("warn", resumeAllMeaning(), resumeAllButton("resume-others"));
}

function namesOf(ids) {
  const more = ids.length - MOST_NAMES;
  const names = ids.slice(0, MOST_NAMES).map(robotName);
  return listText(more > 0 ? [...names, t("stop.more", { n: more })] : names);
}

function causeOf({ code, details }) {
  if (code === "offline") return t("stop.unanswered");
  if (code === "api_key_required") return t("stop.needsKey");
  if (code === "store_unavailable") return t(details.stop_pending ? "stop.kept" : "stop.unstored");
  return wordFor("error", code);
}

function undeliveredBanner() {
  const { stopping, stopTrouble } = state;
  if (!stopTrouble) return note("warn", t("stop.sending"));
  const headline =
    stopping.length === 1 && stopping[0] !== WHOLE_FLEET
      ? t("stop.failed", { name: robotName(stopping[0]) })
      : t("stop.failedSeveral");
  return h(
    "div",
    { id: "stop-undelivered", class: "note loud", role: "alert" },
    h("div", null, h("strong", null, headline), " ", joined(causeOf(stopTrouble), t("stop.power"))),
  );
}

function haltBanner(robot) {
  const { halt, stopped } = robot;
  if (!stopped && !mayStillMove(robot)) return null;
  const left = Math.ceil(halt?.seconds_left ?? 0);
  const progress = halt?.state === "finishing" && !left ? "overdue" : (halt?.state ?? "idle");
  const teacher = state.service.role === "teacher";
  const resumable = stopped && teacher;
  const several = resumable && stoppedRobots().length > 1;
  const resumeLabel = several ? t("stop.resumeOne", { name: robotName(robot.id) }) : t("stop.resume");
  return h(
    "div",
    { id: "halt", "data-halt": progress },
    note(
      mayStillMove(robot) ? "bad" : "warn",
      joined(
        t(`halt.${progress}`, { name: robotName(robot.id), n: left }),
        mayStillMove(robot) ? t("stop.power") : t(teacher ? "stop.latched" : "handIn.latched"),
        ...(robot.restored ? [t("stop.restored")] : []),
        ...(several ? [resumeAllMeaning()] : []),
      ),
      resumable && button(resumeLabel, () => resume([robot]), { id: "resume" }),
      several && resumeAllButton("resume-all"),
    ),
  );
}

export function stopBanners() {
  const { robot, robotId, stopping } = state;
  const others = listedRobots().filter(
    (one) => one.id !== robotId && one.stopped && mayStillMove(one),
  );
  const names = namesOf(others.map(({ id }) => id));
  return [
    stopping.length > 0 && undeliveredBanner(),
    robot && !stopping.includes(robotId) && haltBanner(robot),
    others.length > 0 && h("div", { id: "halt-others" }, note("bad", t("halt.others", { names }))),
  ];
}
