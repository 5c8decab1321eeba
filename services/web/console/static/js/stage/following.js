// Follows a robot through a performance with words, and says those that the robot does not.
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

// {id, plan, handled, ended, line, beat}. The last two are {index, since}, for the latest of each.
let followed = null;
let silence = new AbortController();
let queue = Promise.resolve();

export const latestCues = (commandId) => (followed?.id === commandId ? followed : {});

/** Takes each fresh copy of the running command. */
export function follow({ command_id: id, plan, progress }) {
  if (followed?.id !== id) {
    if (!followed?.ended) stopFollowing();
    followed = { id, handled: new Set(), ended: false };
    if (isNarrator() && !state.robot?.announced?.speaker) fetchAhead(scoreOf(plan).lines);
  }
  followed.plan = plan;
  for (const cue of progress.cues ?? []) takeCue(id, cue);
}

/** Returns false if the command has to be read again first. */
export function takeCue(commandId, cue) {
  if (followed?.id !== commandId || !followed.plan.performance?.steps[cue.index]) return false;
  if (!followed.ended && !followed.handled.has(cue.index)) {
    followed.handled.add(cue.index);
    begin(followed, cue, silence.signal);
  }
  return true;
}

/** A command that is done has its last line finished. */
export function noteState(commandId, commandState) {
  if (followed?.id !== commandId || ["queued", "running"].includes(commandState)) return;
  if (commandState === "done") followed.ended = true;
  else if (!followed.ended) stopFollowing();
}

/** Falls silent, and stays so for the rest of this command. */
export function stopFollowing() {
  if (followed) followed.ended = true;
  silence.abort();
  silence = new AbortController();
}

export function forgetFollowed() {
  stopFollowing();
  followed = null;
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
