// What is on stage now: the rehearsal's moment, a show's, or the selected robot's.

import { now } from "../core/clock.js";
import { profileNamed } from "../core/profiles.js";
import { onUpdate, state } from "../core/state.js";
import { isActive } from "../robots/labels.js";
import { performedAt, rehearsedAt } from "./ensemble.js";
import { latestCues, showFollower } from "./following.js";
import { playerTime, rehearsedPlan } from "./player.js";
import { nodeAt, skillsBefore } from "./routine.js";
import { actionAt, endOf, scoreOf, underWayAt } from "./score.js";

let lastReport = { mark: null, at: 0 };
// The latest use of each skill in the running routine. A frame would miss one that takes no time.
let used = { commandId: null, skills: new Map() };

onUpdate(() => {
  const { command_id: commandId, plan, progress } = state.live ?? {};
  if (commandId !== used.commandId) used = { commandId, skills: new Map() };
  for (const step of plan?.routine ? skillsBefore(plan.routine, progress.node) : []) {
    used.skills.set(step.node.name, step);
  }
});

/** The show that is under way, once its plan is known. */
export const liveShow = () => (state.show?.ensemble && isActive(state.show) ? state.show : null);

/** Whether the stage follows real robots: a show's, or else the selected one. */
export const showsRobot = () => Boolean(liveShow() ?? state.live) && !state.rehearsing;

export const stagedPlan = () =>
  showsRobot() ? (liveShow()?.ensemble ?? state.live.plan) : rehearsedPlan();

export function stagedMoment() {
  const [show, { ensemble, playing }] = [liveShow(), state];
  if (showsRobot() && show) {
    return momentOf(show.ensemble, performedAt(show, showFollower.latestCues(show.show_id).line));
  }
  if (showsRobot()) return robotMoment();
  if (ensemble) {
    if (playerTime() || playing) return momentOf(ensemble, rehearsedAt(ensemble, playerTime()));
    return { profile: scoreOf(ensemble).profile, figures: rehearsedAt(ensemble, null).figures };
  }
  if (!state.plan) return { profile: profileNamed(state.profileName) };
  const moment = momentAt(state.plan, playerTime());
  const isInstant = !scoreOf(state.plan).seconds;
  return moment.clock || state.playing || isInstant ? moment : { profile: moment.profile, reach: moment.reach };
}

export function robotMoment() {
  const { live, robot } = state;
  if (!live) return { profile: profileNamed(robot?.profile ?? state.profileName) };
  const { current, done, node } = live.progress;
  const mark = [live.command_id, current, done, node, live.reports].join();
  if (mark !== lastReport.mark) lastReport = { mark, at: now() };
  const elapsed = now() - lastReport.at;
  const score = scoreOf(live.plan);
  const classic = robot?.announced?.protocol === "classic";
  if (live.plan.format_version > 1 && !live.plan.routine) return cuedMoment(live, classic, elapsed);
  // Classic firmware reports nothing until the end, so its place is worked out from the time.
  if (classic) return momentAt(live.plan, Math.min(elapsed, score.seconds));
  if (live.plan.routine) {
    const action = actionAt(score.profile, nodeAt(live.plan.routine, node));
    const skills = skillsOf(live.plan, [...used.skills.values()]);
    return { profile: score.profile, action, node, skills, time: Math.min(elapsed, action?.seconds ?? 0) };
  }
  const beat = score.beats[current ? current - 1 : done];
  if (!beat) return momentAt(live.plan, score.seconds);
  const time = current ? Math.min(elapsed, beat.seconds) : 0;
  return momentOf(live.plan, { clock: beat.at + time, beat, time, place: beat.place });
}

/** The words and the body each go at their own pace. An agent reports its moves; classic firmware
 * has only the service's cues. */
function cuedMoment({ command_id, plan, progress }, classic, sinceReport) {
  const { beats, lines } = scoreOf(plan);
  const cues = latestCues(command_id);
  const lastLine = lines.find(({ index }) => index === cues.line?.index);
  const lineTime = now() - cues.line?.since;
  const lastBeat = classic
    ? beats.find(({ index }) => index === cues.beat?.index)
    : beats[(progress.current ?? progress.done) - 1];
  const reported = progress.current ? sinceReport : Infinity;
  const beatTime = classic ? now() - cues.beat?.since : reported;
  const moving = classic ? beatTime < lastBeat?.seconds : Boolean(progress.current);
  const reached = (step, time) => (step ? step.at + Math.min(time, step.seconds) : 0);
  return momentOf(plan, {
    clock: Math.max(reached(lastLine, lineTime), reached(lastBeat, beatTime)),
    line: cues.line?.sounding || lineTime < lastLine?.seconds ? lastLine : undefined,
    beat: moving ? lastBeat : undefined,
    time: moving ? Math.min(beatTime, lastBeat?.seconds) : 0,
    place: placeOf(lastBeat, moving),
  });
}

/** {line, on} for the latest use of each skill: its line in the outline, and whether it switched
 * something on or off, if it did. */
function skillsOf({ outline }, steps) {
  const latest = new Map(steps.filter(({ node }) => node.op === "skill").map((step) => [step.node.name, step]));
  return [...latest.values()].map(({ node, path }) => ({
    line: outline.find((one) => one.node === path),
    on: Object.values(node.arguments).find((value) => typeof value === "boolean"),
  }));
}

function routineMomentAt(plan, clock) {
  const { profile, reach, beats, schedule } = scoreOf(plan);
  const steps = schedule.stepsUpTo(clock);
  const { node, path, at = 0, place } = steps.at(-1) ?? {};
  const action = actionAt(profile, node);
  const beat = underWayAt(beats, clock);
  const doing = { action, time: action && clock - at, place, node: path, beat: beat && beats.indexOf(beat) };
  return { profile, reach, clock, ...doing, skills: skillsOf(plan, steps) };
}

function momentAt(plan, clock) {
  if (plan.routine) return routineMomentAt(plan, clock);
  const { beats, lines } = scoreOf(plan);
  const beat = underWayAt(beats, clock);
  const place = placeOf(beat ?? beats.findLast((one) => endOf(one) <= clock), Boolean(beat));
  const time = beat ? clock - beat.at : 0;
  return momentOf(plan, { clock, beat, time, place, line: underWayAt(lines, clock) });
}

/** Where the latest beat began, or where it has left the robot. */
const placeOf = (beat, moving) => (beat?.place ?? 0) + (moving ? 0 : (beat?.action?.moves ?? 0));

/** `beat` and `line` come back as their positions in the score. */
function momentOf(plan, { clock, beat, time, place, line, figures }) {
  const { profile, reach, beats, lines, passages, seconds } = scoreOf(plan);
  const passage = passages.findLast(({ at }) => at < clock) ?? passages[0];
  const segment = (lines.length ? line : beat)?.segment ?? passage?.segment;
  const end = passages.find(({ at }) => at > passage.at)?.at ?? seconds;
  return {
    profile,
    reach,
    clock,
    time,
    place,
    segment,
    figures,
    shareSaid: passage && (clock - passage.at) / (end - passage.at || 1),
    action: beat?.action,
    emotion: (plan.segments[segment] ?? plan).emotion,
    beat: beat && beats.indexOf(beat),
    line: line && lines.indexOf(line),
  };
}
