// Stop, stop all and resume. A stop that gets no answer is repeated until it does.

import { call, robotPath, sleep } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { attempt } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { button, icon, note } from "../core/widgets.js";
import { haltPageRobot } from "../page-robot/control.js";
import { pause } from "../stage/player.js";
import { listedRobots, pages, refresh, restartRefresh } from "./fleet.js";
import { robotName } from "./labels.js";
import { abandonSubmission } from "./submit.js";

const STOP_TIMEOUT_SECONDS = 3;
const AT_ONCE = 4;
const underWay = new Set();

update({ stopsUnanswered: 0 });

async function insist(method, path) {
  let counted = 0;
  try {
    for (;;) {
      try {
        return await call(method, path, { timeout: STOP_TIMEOUT_SECONDS });
      } catch (error) {
        if (!error.passing) throw error;
        update({ stopsUnanswered: state.stopsUnanswered + 1 - counted });
        counted = 1;
        await sleep(0.5);
      }
    }
  } finally {
    update({ stopsUnanswered: state.stopsUnanswered - counted });
  }
}

async function stopEach(ids) {
  ids.forEach(haltPageRobot);
  const waiting = [...ids];
  const work = async () => {
    for (let id = waiting.shift(); id; id = waiting.shift()) {
      if (underWay.has(id)) continue;
      underWay.add(id);
      // One robot's refusal must not keep the others going.
      await attempt(() => insist("POST", robotPath(id, "/stop")));
      underWay.delete(id);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

function stopping(work) {
  abandonSubmission();
  pause();
  restartRefresh();
  return attempt(work).then(refresh);
}

const stopSelected = () => stopping(() => stopEach([state.robotId]));

function stopAll() {
  const urgency = (robot) => 2 * Boolean(robot.running) + Boolean(robot.online);
  const idsOf = (robots) => robots.sort((a, b) => urgency(b) - urgency(a)).map(({ id }) => id);
  return stopping(async () => {
    const listed = new Set(idsOf(listedRobots().filter((robot) => robot.known !== false)));
    await stopEach([...listed]);
    const get = (path) => insist("GET", path);
    const { items } = await pages(get, "v1/robots", "robots", "after", Infinity);
    await stopEach(idsOf(items).filter((id) => !listed.has(id)));
  });
}

async function resume(robots) {
  await attempt(async () => {
    for (const { id, stop_id } of robots) {
      await call("POST", robotPath(id, "/resume"), { body: { stop_id } });
    }
    update({ sendError: null });
  });
  refresh();
}

async function resumeAll() {
  const get = (path) => call("GET", path);
  const fleet = await attempt(() => pages(get, "v1/robots", "robots", "after", Infinity));
  if (fleet) await resume(fleet.items.filter((robot) => robot.stopped));
}

addEventListener("keydown", (event) => {
  if (!event.altKey || event.ctrlKey || event.code !== "KeyS" || !state.robotId) return;
  event.preventDefault();
  if (event.shiftKey) stopAll();
  else stopSelected();
});

export function stopButtons() {
  if (!state.robotId) return null;
  const name = robotName(state.robotId);
  const label = [icon("stop"), h("span", null, t("stop"), h("small", null, name))];
  const keys = (shortcut) => ({ title: shortcut, "aria-keyshortcuts": shortcut });
  return h(
    "div",
    { class: "stops" },
    button(label, stopSelected, { id: "stop", ...keys("Alt+S") }),
    listedRobots().length > 1 &&
      button(t("stop.all"), stopAll, { id: "stop-all", ...keys("Alt+Shift+S") }),
  );
}

export function stopBanners() {
  const { robot, stopsUnanswered } = state;
  const several = robot?.stopped && listedRobots().filter((one) => one.stopped).length > 1;
  const classic = robot?.announced?.protocol === "classic";
  return [
    stopsUnanswered > 0 && h("div", { id: "stop-unanswered" }, note("bad", t("stop.unanswered"))),
    robot?.stopped &&
      note(
        "warn",
        t(classic ? "stop.latchedClassic" : "stop.latched", { name: robotName(robot.id) }),
        button(t("stop.resume"), () => resume([robot]), { id: "resume" }),
        several && button(t("stop.resumeAll"), resumeAll, { id: "resume-all" }),
      ),
  ];
}
