// Stop, stop all and resume. A stop is repeated until the service has stored it, also after a reload.

import { call, robotPath, sleep } from "../core/api.js";
import { attempt } from "../core/notices.js";
import { noteResumed } from "../core/outlived.js";
import { state, update } from "../core/state.js";
import { inTab } from "../core/storage.js";
import { holdPageRobot, releasePageRobot } from "../page-robot/control.js";
import { stopFollowing } from "../stage/following.js";
import { pause } from "../stage/player.js";
import { listedRobots, pages, refresh, restartRefresh } from "./fleet.js";
import { abandonSubmission } from "./submit.js";

/** Stands for the robots that Stop all has yet to list. No robot can have it as its id. */
export const WHOLE_FLEET = "*";
const STOP_TIMEOUT_SECONDS = 3;
const AT_ONCE = 4;
const underWay = new Set();

// `stopping` has the ids whose stop is not stored yet, and `stopTrouble` the latest reason why.
update({ stopping: [], stopTrouble: null });

function setStopping(ids) {
  const stopping = [...new Set(ids)];
  inTab.set("stopping", stopping);
  update({ stopping, ...(!stopping.length && { stopTrouble: null }) });
}

const settle = (id) => setStopping(state.stopping.filter((one) => one !== id));

async function insist(method, path) {
  for (;;) {
    try {
      return await call(method, path, { timeout: STOP_TIMEOUT_SECONDS });
    } catch (error) {
      update({ stopTrouble: error });
      await sleep(0.5);
    }
  }
}

async function stopEach(ids) {
  setStopping([...state.stopping, ...ids]);
  ids.forEach(holdPageRobot);
  const waiting = [...ids];
  const work = async () => {
    for (let id = waiting.shift(); id; id = waiting.shift()) {
      if (underWay.has(id) || !state.stopping.includes(id)) continue;
      underWay.add(id);
      const { halt } = await insist("POST", robotPath(id, "/stop"));
      underWay.delete(id);
      settle(id);
      releasePageRobot(id, halt);
      restartRefresh();
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

async function stop(ids) {
  abandonSubmission();
  pause();
  stopFollowing();
  restartRefresh();
  setStopping([...state.stopping, ...ids]);
  await stopEach(ids.filter((id) => id !== WHOLE_FLEET));
  if (!ids.includes(WHOLE_FLEET)) return;
  const { items } = await pages((path) => insist("GET", path), "v1/robots", "robots", "after");
  const rest = stopEach(mostUrgentFirst(items).filter((id) => !ids.includes(id)));
  settle(WHOLE_FLEET);
  await rest;
}

function mostUrgentFirst(robots) {
  const urgency = (robot) => 2 * Boolean(robot.running) + Boolean(robot.online);
  return robots.sort((a, b) => urgency(b) - urgency(a)).map(({ id }) => id);
}

/** A show ends with the first of its robots to be stopped, but each is told, in case one stop is lost. */
export const stopSelected = () => stop([...new Set([state.robotId, ...state.showRobots])]);

export function stopAll() {
  const known = listedRobots().filter((one) => one.known !== false || one.id === state.pageRobotId);
  return stop([...mostUrgentFirst(known), WHOLE_FLEET]);
}

/** Takes up the stops that a reload interrupted. */
export function resumeStopping() {
  const ids = inTab.get("stopping");
  if (ids?.length) stop(ids);
}

export async function resume(robots) {
  await attempt(async () => {
    for (const { id, stop_id } of robots) {
      await call("POST", robotPath(id, "/resume"), { body: { stop_id } });
    }
    noteResumed();
  });
  refresh();
}

export async function resumeAll() {
  const get = (path) => call("GET", path);
  const fleet = await attempt(() => pages(get, "v1/robots", "robots", "after"));
  if (fleet) await resume(fleet.items.filter((robot) => robot.stopped));
}

addEventListener("keydown", (event) => {
  if (!event.altKey || event.ctrlKey || event.code !== "KeyS" || !state.robotId) return;
  event.preventDefault();
  if (event.shiftKey) stopAll();
  else stopSelected();
});
