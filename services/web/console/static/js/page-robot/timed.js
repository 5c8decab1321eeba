// A performance with words or pauses. Each step starts at its time, once those that were planned to
// end before it have really ended, so a slow voice holds the gestures back.

import { now, wait } from "../core/clock.js";
import { linesOf } from "../voice/lines.js";
import { fetchAhead } from "../voice/sounds.js";
import { speak } from "../voice/voice.js";

const GLANCE_SECONDS = 0.05;
// The service rounds its times.
const ROUNDING_SECONDS = 0.01;

/** Performs `job.command.performance`, which may still grow, from the step at `job.next`. Resolves
 * once all of it is over or the job is halted. `robot` journals and reports; see Agent. */
export async function performTimed(job, robot) {
  const { signal } = job.halt;
  const begun = [];
  let origin = -Infinity;
  while (!signal.aborted) {
    const { performance: steps, complete } = job.command;
    const [index, step] = [job.next, steps[job.next]];
    if (!step && complete) break;
    if (!step) {
      await wait(GLANCE_SECONDS, signal);
      continue;
    }
    const earlier = begun.filter(({ end }) => end <= step.at + ROUNDING_SECONDS);
    await Promise.all(earlier.map(({ over }) => over));
    await wait(Math.max(0, origin + step.at - now()), signal);
    await robot.standStill();
    if (signal.aborted) break;
    origin = Math.max(origin, now() - step.at);
    job.next += 1;
    const end = step.at + step.seconds;
    if (step.kind === "move") {
      begun.push({ end, over: robot.move(step) });
    } else if (robot.remember()) {
      const { sounding, over } = sayOrPause(steps, index, signal);
      const aloud = await sounding;
      if (!signal.aborted) robot.reportLine("started", index, aloud);
      // In a show, another robot waits for the line's end.
      if (step.report_end) over.then(() => signal.aborted || robot.reportLine("done", index, aloud));
      origin = Math.max(origin, now() - step.at);
      begun.push({ end, over });
    }
  }
  await Promise.all(begun.map(({ over }) => over));
}

/** `sounding` resolves to whether a voice has begun. Without one, the time passes in silence. */
function sayOrPause(steps, index, signal) {
  const [line, ...ahead] = linesOf(steps).filter((one) => one.index >= index);
  const { seconds } = steps[index];
  if (line?.index !== index || !seconds) return { sounding: false, over: wait(seconds, signal) };
  let said;
  const sounding = new Promise((resolve) => {
    said = speak(line, { signal, onStart: () => resolve(true) }).then(() => resolve(false));
  });
  fetchAhead(ahead);
  return { sounding, over: Promise.all([said, sounding.then(() => wait(seconds, signal))]) };
}
