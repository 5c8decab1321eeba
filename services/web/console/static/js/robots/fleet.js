// Keeps the fleet, and the selected robot's commands, up to date. It makes one request at a time.

import { call, isAbort, robotPath, sleep } from "../core/api.js";
import { state, update } from "../core/state.js";
import { inBrowser, inTab } from "../core/storage.js";
import { PAGE_ROBOT_PREFIX } from "../page-robot/journal.js";
import { connect } from "../session.js";
import { follow, forgetFollowed, noteState, takeCue } from "../stage/following.js";
import { hasDevices } from "./devices.js";
import { claimStream, followEvents } from "./events.js";

const REFRESH_SECONDS = 3;
const LARGEST_PAGE = 200;
const MOST_READINGS = 5000;
const PAGE = { robots: 50, commands: 20 };
const wanted = { ...PAGE };
let round = null;
let again = false;

update({ robots: [], robotId: null, robot: null, commands: null, live: null, more: {} });

/** The fleet, with the selected robot even if the service has never seen it. */
export function listedRobots() {
  const { robots, robot, robotId } = state;
  const selected = robot ?? robots.find((one) => one.id === robotId) ?? { id: robotId };
  const listed = robots.map((one) => (one.id === robotId ? selected : one));
  return listed.includes(selected) ? listed : [selected, ...listed];
}

export function selectRobot(robotId) {
  for (const shelf of [inTab, inBrowser]) shelf.set("robot", robotId);
  show(robotId);
}

function show(robotId) {
  if (robotId === state.robotId) return;
  wanted.commands = PAGE.commands;
  forgetFollowed();
  update({ robotId, robot: null, commands: null, live: null, opened: null, sendError: null });
  update({ devices: null });
  followEvents(robotId, onEvent);
  restartRefresh();
}

export function showMore(list) {
  wanted[list] += PAGE[list];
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
  const changedModel = robot.profile !== state.robot?.profile;
  // The service may have been restarted, with other settings.
  if (state.outage) connect();
  update({ robot, outage: null, ...(changedModel && { profileName: robot.profile }) });

  // A pupil sees the robots, to stop them, but not what others have sent.
  const moreCommands = state.service.role === "teacher" && (await fetchCommands(get, robot));
  const fleet = await pages(get, "v1/robots", "robots", "after", wanted.robots);
  update({ robots: fleet.items, more: { robots: fleet.more, commands: moreCommands } });
  // A newcomer should not have to find the robot that has just connected. A page is not theirs.
  const present = fleet.items.find((one) => one.online && !one.id.startsWith(PAGE_ROBOT_PREFIX));
  if (present && !robot.known && !inTab.get("robot")) show(present.id);
}

/** Resolves to whether the history has more. */
async function fetchCommands(get, robot) {
  const { robotId, opened } = state;
  const commandAt = (id) => fetchCommand(get, robotId, id).catch(unlessForgotten);
  const running = robot.running && (await commandAt(robot.running));
  const count = Math.max(wanted.commands, robot.queued + 1);
  if (running?.state === "running") showRunning(running);
  const history = await pages(get, robotPath(robotId, "/commands"), "commands", "before", count);
  update({ commands: history.items, ...(running?.state !== "running" && { live: null }) });
  for (const command of history.items) noteState(command.command_id, command.state);
  if (opened) update({ openedCommand: await commandAt(opened) });
  if (hasDevices(robot)) {
    update({ devices: { ...(await get(robotPath(robotId, "/devices"))), fetchedAt: Date.now() } });
  }
  return history.more;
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
  const progress = { ...live.progress, node: event.node, detail: event.detail };
  const details = { ...live.details, [event.node]: event.detail };
  return update({ live: { ...live, progress, details, reports: live.reports + 1 } });
}
