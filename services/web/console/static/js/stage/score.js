// A plan laid out in time.

import { actionOf, profileNamed } from "../core/profiles.js";
import { walkRoutine } from "../page-robot/routine.js";

const MOST_ROUTINE_BEATS = 200;
const MOST_ROUTINE_TURNS = 100_000;
// A skill takes no time, and would not be seen.
const SKILL_SECONDS = 0.8;
const scores = new WeakMap();

/** {profile, beats, seconds, reach}. A beat is {action, segment, node, start, seconds, place}. */
export function scoreOf(plan) {
  if (!scores.has(plan)) scores.set(plan, layOut(plan));
  return scores.get(plan);
}

export const nodeAt = (tree, path) => path?.split(".").reduce((part, name) => part?.[name], tree);

export function beatAt(score, time) {
  return score.beats.find((beat) => time < beat.start + beat.seconds) ?? score.beats.at(-1);
}

function layOut(plan) {
  const profile = profileNamed(plan.profile) ?? { actions: [] };
  const beats = plan.routine ? routineBeats(plan.routine, profile) : storyBeats(plan, profile);
  let [seconds, place, reach] = [0, 0, 0];
  for (const beat of beats) {
    Object.assign(beat, { start: seconds, place });
    seconds += beat.seconds;
    place += beat.action?.moves ?? 0;
    reach = Math.max(reach, Math.abs(place));
  }
  return { profile, beats, seconds, reach };
}

function storyBeats(plan, profile) {
  return plan.segments.flatMap(({ actions }, segment) =>
    actions.map((id) => {
      const action = actionOf(profile, id);
      return { action, segment, seconds: action?.seconds ?? 0 };
    }),
  );
}

/** What a routine does after a reading is unknown until it runs, so such a one has no beats. */
function routineBeats(tree, profile) {
  const beats = [];
  let clock = 0;
  let turns = 0;
  const now = () => {
    // A damaged file may hold a loop that does nothing, without end.
    if ((turns += 1) > MOST_ROUTINE_TURNS) throw new RangeError("The routine gets nowhere.");
    return clock;
  };
  for (const { node, path, seconds } of walkRoutine(tree, now)) {
    if (node.op === "read") return [];
    if (beats.length === MOST_ROUTINE_BEATS) break;
    clock += seconds;
    const shown = node.op === "skill" ? Math.max(seconds, SKILL_SECONDS) : seconds;
    beats.push({ action: actionOf(profile, node.action), node: path, seconds: shown });
  }
  return beats;
}
