// What is on stage now: the rehearsal's moment, or the selected robot's.

import { actionOf, profileNamed } from "../core/profiles.js";
import { state } from "../core/state.js";
import { playerTime } from "./player.js";
import { beatAt, nodeAt, scoreOf } from "./score.js";

let lastReport = { mark: null, at: 0 };

export const showsRobot = () => Boolean(state.live) && !state.rehearsing;

export const stagedPlan = () => (showsRobot() ? state.live.plan : state.plan);

export function stagedMoment() {
  if (showsRobot()) return robotMoment();
  if (!state.plan) return { profile: profileNamed(state.profileName) };
  const moment = momentAt(state.plan, playerTime());
  return moment.clock || state.playing ? moment : { profile: moment.profile, reach: moment.reach };
}

export function robotMoment() {
  const { live, robot } = state;
  if (!live) return { profile: profileNamed(robot?.profile ?? state.profileName) };
  const { current, done, node } = live.progress;
  const mark = [live.command_id, current, done, node, live.reports].join();
  if (mark !== lastReport.mark) lastReport = { mark, at: performance.now() };
  const elapsed = (performance.now() - lastReport.at) / 1000;
  const score = scoreOf(live.plan);
  // Classic firmware reports nothing until the end, so its place is worked out from the time.
  if (robot?.announced?.protocol === "classic") {
    return momentAt(live.plan, Math.min(elapsed, score.seconds));
  }
  if (live.plan.routine) {
    const action = actionOf(score.profile, nodeAt(live.plan.routine, node)?.action);
    return { profile: score.profile, action, node, time: Math.min(elapsed, action?.seconds ?? 0) };
  }
  const beat = score.beats[current ? current - 1 : done];
  if (!beat) return momentAt(live.plan, score.seconds);
  return momentAt(live.plan, beat.start + (current ? Math.min(elapsed, beat.seconds) : 0), beat);
}

function momentAt(plan, clock, beat = beatAt(scoreOf(plan), clock)) {
  const { profile, reach, beats } = scoreOf(plan);
  if (!beat) return { profile, clock };
  const { action, segment, node, place, start } = beat;
  const { emotion } = plan.segments[segment] ?? plan;
  const index = beats.indexOf(beat);
  return {
    profile,
    reach,
    action,
    segment,
    node,
    place,
    emotion,
    clock,
    index,
    time: clock - start,
  };
}
