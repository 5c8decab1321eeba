// Starts a show, and follows it until it ends.

import { ApiError, call, isAbort, sleep } from "../core/api.js";
import { onUpdate, state, update } from "../core/state.js";
import { inBrowser } from "../core/storage.js";
import { postOnce } from "../library/requests.js";
import { SILENCE_SECONDS, holdsStream, readEvents } from "../robots/events.js";
import { refresh } from "../robots/fleet.js";
import { isActive } from "../robots/labels.js";
import { ensembleOf } from "../stage/ensemble.js";
import { showFollower } from "../stage/following.js";
import { rewind } from "../stage/player.js";
import { onChange } from "../studio/work.js";

const RETRY_SECONDS = 2;
const otherTabs = new BroadcastChannel("storymotion.show");
const seen = new Set();
let following = null;

// `show` is the service's summary, with its `ensemble`. `showRobots` are those that a show may be
// moving, from the moment that it is asked for. `showLost`: the latest news may be out of date.
update({ show: null, showRobots: [], showLost: false, showError: null });

// How the last show ended, or why it was refused, says nothing of another plan.
onChange((changes) => update({ showError: null, ...("plan" in changes && state.show?.ended_at && { show: null }) }));

const showPath = (id, rest = "") => `v1/shows/${encodeURIComponent(id)}${rest}`;

/** Posts to a route that answers with a show, in which `robotIds` take part. Resolves to its id. */
export async function startShow(path, body, robotIds) {
  const before = state.showRobots;
  update({ showRobots: [...new Set([...before, ...robotIds])] });
  try {
    const { show_id: id } = await postOnce(path, body);
    const known = { id, robotIds: [...new Set(robotIds)] };
    inBrowser.set("show", known);
    otherTabs.postMessage(known);
    rewind();
    follow(known);
    return id;
  } catch (error) {
    // With no answer it may have begun, so Stop goes on covering its robots.
    if (error.code === "offline") throw new ApiError("unanswered");
    update({ showRobots: state.show && isActive(state.show) ? before : [] });
    throw error;
  } finally {
    refresh();
  }
}

export const cancelShow = async () => take(await call("DELETE", showPath(state.show.show_id)));

export const dismissShow = () => update({ show: null });

function take(summary) {
  const { show } = state;
  // A reply may be overtaken by the stream.
  if (show?.show_id !== summary.show_id || (isActive(summary) && !isActive(show))) return;
  const { plan, ...news } = summary;
  const ensemble = show.ensemble ?? (plan && ensembleOf(plan));
  const active = isActive(summary);
  const showRobots = active ? summary.members.map(({ robot_id: id }) => id) : [];
  update({ show: { ...news, ensemble }, showRobots, showLost: false });
  const { show_id: id, progress } = summary;
  if (active && ensemble) showFollower.follow(id, ensemble, progress.cues);
  showFollower.noteState(id, summary.state);
  if (active) return;
  forget(id);
  refresh();
}

function forget(id) {
  if (inBrowser.get("show")?.id === id) inBrowser.set("show", null);
}

/** Only the tab that holds the robot's stream holds the show's. The others ask now and then. */
async function listen(id, signal) {
  const lost = new AbortController();
  const leave = () => lost.abort();
  const onEvent = (event) => (event.show_id && event.members ? take(event) : showFollower.takeCue(id, event));
  const read = (reply, renew) => readEvents(reply, () => (holdsStream() ? renew() : leave()), onEvent);
  signal.addEventListener("abort", leave, { signal: lost.signal });
  const options = { signal: lost.signal, read, timeout: SILENCE_SECONDS };
  await call("GET", showPath(id, "/events"), options).finally(leave);
}

async function follow({ id, robotIds }) {
  if (seen.has(id)) return;
  seen.add(id);
  following?.abort();
  const { signal } = (following = new AbortController());
  const show = { show_id: id, state: "queued", members: [] };
  update({ show, showRobots: robotIds, showLost: false, rehearsing: state.playing });
  const goesOn = () => !signal.aborted && state.show && [state.show, ...state.show.members].some(isActive);
  while (goesOn()) {
    try {
      take(await call("GET", showPath(id), { signal }));
      if (goesOn() && isActive(state.show) && holdsStream()) await listen(id, signal);
    } catch (error) {
      if (!error.code) throw error;
      if (error.code === "not_found") {
        forget(id);
        showFollower.stop();
        update({ show: null, showRobots: [] });
      } else if (!isAbort(error)) update({ showLost: true });
    }
    await sleep(RETRY_SECONDS);
  }
}

/** Takes up a show of this browser's, and any that the selected robot is in. */
export function watchShows() {
  otherTabs.onmessage = ({ data }) => follow(data);
  const known = inBrowser.get("show");
  if (known) follow(known);
  onUpdate(() => {
    const id = state.commands?.find((one) => one.show_id && isActive(one))?.show_id;
    if (id && !(state.show && isActive(state.show))) follow({ id, robotIds: [state.robotId] });
  });
}
