// What is on stage now: the rehearsal's moment, a show's, or the selected robot's.

import { now } from "../core/clock.js";
import { actionOf, profileNamed } from "../core/profiles.js";
import { state } from "../core/state.js";
import { isActive } from "../robots/labels.js";
import { performedAt, rehearsedAt } from "./ensemble.js";
import { latestCues, showFollower } from "./following.js";
import { playerTime, rehearsedPlan } from "./player.js";
import { endOf, nodeAt, scoreOf, underWayAt } from "./score.js";

let lastReport = { mark: null, at: 0 };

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
  return moment.clock || state.playing ? moment : { profile: moment.profile, reach: moment.reach };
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
    const action = actionOf(score.profile, nodeAt(live.plan.routine, node)?.action);
    return { profile: score.profile, action, node, time: Math.min(elapsed, action?.seconds ?? 0) };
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

function momentAt(plan, clock) {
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
  const { profile, reach, beats, lines, passages } = scoreOf(plan);
  const passage = passages.findLast(({ at }) => at < clock) ?? passages[0];
  const segment = (lines.length ? line : beat)?.segment ?? passage?.segment;
  return {
    profile,
    reach,
    clock,
    time,
    place,
    segment,
    figures,
    action: beat?.action,
    node: beat?.node,
    emotion: (plan.segments[segment] ?? plan).emotion,
    beat: beat && beats.indexOf(beat),
    line: line && lines.indexOf(line),
  };
}
