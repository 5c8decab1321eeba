// Keeps the fleet, and the selected robot's commands, up to date. It makes one request at a time.

import { call, isAbort, robotPath, sleep } from "../core/api.js";
import { noteResumed } from "../core/outlived.js";
import { state, update } from "../core/state.js";
import { inBrowser, inTab } from "../core/storage.js";
import { isPageRobot } from "../page-robot/journal.js";
import { connect } from "../session.js";
import { follow, forgetFollowed, noteState, takeCue } from "../stage/following.js";
import { hasDevices } from "./devices.js";
import { claimStream, followEvents } from "./events.js";
import { isActive } from "./labels.js";

const REFRESH_SECONDS = 3;
const LARGEST_PAGE = 200;
const MOST_READINGS = 5000;
const PAGE = { robots: 50, commands: 20 };
const wanted = { ...PAGE };
let round = null;
let again = false;

// All that belongs to the selected robot. None of it may be shown, or saved, for the next one.
const UNSELECTED = {
  robot: null,
  commands: null,
  live: null,
  devices: null,
  opened: null,
  sendError: null,
  draft: {},
  afterSave: null,
  confirming: null,
  board: {},
};

update({ robots: [], robotId: null, more: {}, ...UNSELECTED });

/** The fleet, with the selected robot even if the service has never seen it. */
export function listedRobots() {
  const { robots, robot, robotId } = state;
  const selected = robot ?? robots.find((one) => one.id === robotId) ?? { id: robotId };
  const listed = robots.map((one) => (one.id === robotId ? selected : one));
  return listed.includes(selected) ? listed : [selected, ...listed];
}

export const knownRobots = () => listedRobots().filter((one) => one.known);

export function selectRobot(robotId) {
  for (const shelf of [inTab, inBrowser]) shelf.set("robot", robotId);
  show(robotId);
}

/** Leaves a robot that was forgotten. */
export function selectAnother(forgottenId) {
  const robots = state.robots.filter((one) => one.id !== forgottenId);
  update({ robots });
  for (const shelf of [inTab, inBrowser]) if (shelf.get("robot") === forgottenId) shelf.set("robot", null);
  if (state.robotId !== forgottenId) return;
  show((robots.find((one) => one.online) ?? robots[0])?.id ?? state.service.default_robot_id);
}

function show(robotId) {
  if (robotId === state.robotId) return;
  wanted.commands = PAGE.commands;
  forgetFollowed();
  update({ robotId, ...UNSELECTED });
  followEvents(robotId, onEvent);
  restartRefresh();
}

export function showMore(list) {
  wanted[list] = Math.max(wanted[list], state[list].length) + PAGE[list];
  refresh();
}

export function watchFleet() {
  show(inTab.get("robot") ?? inBrowser.get("robot") ?? state.service.default_robot_id);
  const attend = () => {
    claimStream();
    if (!document.hidden) refresh();
  };
  for (const name of ["focus", "online", "visibilitychange"]) addEventListener(name, attend);
  claimStream();
  setInterval(() => document.hidden || round || refresh(), REFRESH_SECONDS * 1000);
}

/** Gives up what is being fetched, which frees its connection. */
export function restartRefresh() {
  round?.abort();
  refresh();
}

export async function refresh() {
  again = true;
  if (round) return;
  while (again && state.phase === "ready") {
    again = false;
    round = new AbortController();
    try {
      await fetchAll(round.signal);
    } catch (error) {
      if (!error.code) reportError(error);
      else if (!isAbort(error)) update({ outage: error.status === 401 ? null : error });
    }
    await sleep(0.1);
  }
  round = null;
}

async function fetchAll(signal) {
  const get = (path) => call("GET", path, { signal });
  const robot = await get(robotPath(state.robotId));
  const wasForgotten = state.robot?.known && !robot.known;
  if (state.robot?.stopped && !robot.stopped) noteResumed();
  // The service may have been restarted, with other settings.
  if (state.outage) connect();
  update({ robot, outage: null });
  if (wasForgotten) selectAnother(robot.id);

  // A pupil sees the robots, to stop them, but not what others have sent.
  const moreCommands = state.service.role === "teacher" && (await fetchCommands(get, robot));
  const fleet = await pages(get, "v1/robots", "robots", "after", wanted.robots);
  const stopped = new Set(state.robots.filter((one) => one.stopped).map((one) => one.id));
  if (fleet.items.some((one) => stopped.has(one.id) && !one.stopped)) noteResumed();
  update({ robots: fleet.items, more: { robots: fleet.more, commands: moreCommands } });
  // A newcomer should not have to find the robot that has just connected. A page is not theirs.
  const present = fleet.items.find((one) => one.online && !isPageRobot(one.id));
  if (present && !robot.known && !inTab.get("robot")) show(present.id);
}

/** Resolves to whether the history has more. */
async function fetchCommands(get, robot) {
  const { robotId, opened } = state;
  const commandAt = (id) => fetchCommand(get, robotId, id).catch(unlessForgotten);
  const running = robot.running && (await commandAt(robot.running));
  if (running?.state === "running") showRunning(running);
  const history = await fetchHistory(get, robot);
  update({ commands: history.items, ...(running?.state !== "running" && { live: null }) });
  for (const command of history.items) noteState(command.command_id, command.state);
  if (opened) update({ openedCommand: await commandAt(opened) });
  if (hasDevices(robot)) {
    update({ devices: { ...(await get(robotPath(robotId, "/devices"))), fetchedAt: Date.now() } });
  }
  return history.more;
}

/** The newest commands, and as many more as it takes to reach the running one and all that wait. */
export async function fetchHistory(get, robot, least = wanted.commands) {
  const path = robotPath(robot.id, "/commands");
  const active = robot.queued + Boolean(robot.running);
  for (let count = Math.max(least, active); ; count *= 2) {
    const history = await pages(get, path, "commands", "before", count);
    const isWhole = history.items.filter(isActive).length >= active;
    // `robot` may be out of date, but nothing waits that is older than a command that is done.
    if (isWhole || !history.more || history.items.some((one) => one.state === "done")) return history;
  }
}

/** It asks only for the readings that the page lacks. */
async function fetchCommand(get, robotId, id) {
  const had = [state.live, state.openedCommand].find((one) => one?.command_id === id)?.readings;
  const query = had?.length ? `?readings_after=${had.at(-1).number}` : "";
  const command = await get(robotPath(robotId, `/commands/${id}${query}`));
  if (!had) return command;
  const news = command.readings;
  const readings = news.length ? [...had, ...news].slice(-MOST_READINGS) : had;
  return { ...command, readings };
}

/** `reports` counts a routine's reports, and `details` has the latest of each of its nodes. */
function showRunning(command) {
  const { live, playing } = state;
  if (live?.command_id === command.command_id) update({ live: { ...live, ...command } });
  else update({ live: { ...command, reports: 0, details: {} }, rehearsing: playing });
  follow(command);
}

function unlessForgotten(error) {
  if (error.code !== "not_found") throw error;
  return null;
}

export async function pages(get, path, list, cursorName, count = Infinity) {
  const items = [];
  let cursor = null;
  do {
    const query = new URLSearchParams({ limit: Math.min(LARGEST_PAGE, count - items.length) });
    if (cursor !== null) query.set(cursorName, cursor);
    const page = await get(`${path}?${query}`);
    items.push(...page[list]);
    cursor = page.next;
  } while (cursor !== null && items.length < count);
  return { items, more: cursor !== null };
}

function onEvent(event) {
  const { live } = state;
  if (event.type === "cue" && takeCue(event.command_id, event)) return undefined;
  if (event.state) noteState(event.command_id, event.state);
  if (event.type !== "progress" || event.command_id !== live?.command_id) return refresh();
  const { node, detail, code, params } = event;
  const progress = { ...live.progress, node, detail, code, params };
  const details = { ...live.details, [node]: event };
  return update({ live: { ...live, progress, details, reports: live.reports + 1 } });
}
