// Follows a robot or a show through a performance with words, and says those that no robot does.
// The service's cues say when each step starts. The page never goes on by its own clock.

import { now, wait } from "../core/clock.js";
import { state } from "../core/state.js";
import { inBrowser } from "../core/storage.js";
import { holdsStream } from "../robots/events.js";
import { fetchAhead } from "../voice/sounds.js";
import { speak } from "../voice/voice.js";
import { scoreOf } from "./score.js";

// A line that is heard of later than this is joined where it has got to, and not from its start.
const LATE_SECONDS = 1.5;
const PATIENCE_SECONDS = 2;
const LINES_REMEMBERED = 100;

let queue = Promise.resolve();

class Follower {
  // {id, plan, handled, ended, line, beat}. The last two are {index, since}, for the latest of each.
  #followed = null;
  #silence = new AbortController();

  latestCues(id) {
    return this.#followed?.id === id ? this.#followed : {};
  }

  /** Takes each fresh copy of what is running. `hasSpeaker`: the page will have nothing to say. */
  follow(id, plan, cues, hasSpeaker = false) {
    if (this.#followed?.id !== id) {
      if (!this.#followed?.ended) this.stop();
      this.#followed = { id, handled: new Set(), ended: false };
      if (isNarrator() && !hasSpeaker) fetchAhead(scoreOf(plan).lines);
    }
    this.#followed.plan = plan;
    for (const cue of cues ?? []) this.takeCue(id, cue);
  }

  /** Returns false if the command has to be read again first. */
  takeCue(id, cue) {
    const followed = this.#followed;
    if (followed?.id !== id || !followed.plan.performance?.steps[cue.index]) return false;
    if (!followed.ended && !followed.handled.has(cue.index)) {
      followed.handled.add(cue.index);
      begin(followed, cue, this.#silence.signal);
    }
    return true;
  }

  /** What is done has its last line finished. */
  noteState(id, latest) {
    if (this.#followed?.id !== id || ["queued", "running"].includes(latest)) return;
    if (latest === "done") this.#followed.ended = true;
    else if (!this.#followed.ended) this.stop();
  }

  /** Falls silent, and stays so for the rest of this performance. */
  stop() {
    if (this.#followed) this.#followed.ended = true;
    this.#silence.abort();
    this.#silence = new AbortController();
  }

  forget() {
    this.stop();
    this.#followed = null;
  }
}

const [robotFollower, showFollower] = [new Follower(), new Follower()];

export { showFollower };

export const latestCues = (commandId) => robotFollower.latestCues(commandId);

export const follow = ({ command_id: id, plan, progress }) =>
  robotFollower.follow(id, plan, progress.cues, state.robot?.announced?.speaker);

export const takeCue = (commandId, cue) => robotFollower.takeCue(commandId, cue);

export const noteState = (commandId, latest) => robotFollower.noteState(commandId, latest);

export const forgetFollowed = () => robotFollower.forget();

export function stopFollowing() {
  robotFollower.stop();
  showFollower.stop();
}

// Only one tab holds the stream, so only one speaks.
const isNarrator = () => holdsStream() && state.soundOn && !state.stopping.includes(state.robotId);

async function begin(command, { index, delay, aloud }, signal) {
  await wait(Math.max(0, delay), signal);
  if (signal.aborted) return;
  const late = Math.max(0, -delay);
  const { lines, beats } = scoreOf(command.plan);
  const line = lines.find((one) => one.index === index);
  if (beats.some((beat) => beat.index === index)) mark(command, "beat", index, late);
  if (!line) return;
  const from = late > LATE_SECONDS ? late : 0;
  if (aloud || from >= line.seconds || !isNarrator() || !claim(`${command.id} ${index}`)) {
    mark(command, "line", index, late);
    return;
  }
  queue = queue.then(async () => {
    const marked = mark(command, "line", index, from);
    marked.sounding = true;
    const said = speak(line, { signal, from, patience: PATIENCE_SECONDS });
    fetchAhead(lines.filter((one) => one.index > index));
    await said;
    marked.sounding = false;
  });
}

function mark(command, kind, index, elapsed) {
  const marked = { index, since: now() - elapsed };
  if (!(command[kind]?.index > index)) command[kind] = marked;
  return marked;
}

/** Notes a line before it is said, so that neither a reload nor another tab says it again. */
function claim(name) {
  const said = inBrowser.get("said") ?? [];
  if (said.includes(name)) return false;
  inBrowser.set("said", [...said, name].slice(-LINES_REMEMBERED));
  return true;
}
