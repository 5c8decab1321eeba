// Several robots on one stage: a show's plan, and what each of its figures does at a moment.

import { NARRATOR } from "../cast/choices.js";
import { now } from "../core/clock.js";
import { endOf, scoreOf, underWayAt } from "./score.js";

const COLOURS = 6;
// When each member's move under way was first heard of.
const begun = new WeakMap();

/** A show's plan, in the shape of one robot's. `parts` tells it apart. */
export function ensembleOf({ performance, parts: given, characters }) {
  // By the character, so that it keeps its colour from the rehearsal to the show.
  const order = [...characters.map(({ name }) => name), NARRATOR];
  const parts = given.map((part) => ({ ...part, colour: order.indexOf(part.roles[0]) % COLOURS }));
  const plans = parts.map(({ plan }) => plan);
  const { segments } = plans.reduce((a, b) => (b.segments.length > a.segments.length ? b : a));
  const { profile, emotion } = plans[0];
  return { kind: "story", outline: [], profile, emotion, segments, performance, parts };
}

/** `poseOf(beats, robotId)` gives a robot's latest beat and the time since it began. */
function figuresOf(plan, line, poseOf) {
  return scoreOf(plan).figures.map(({ robotId, roles, colour, profile, reach, beats }) => {
    const { beat, time } = poseOf(beats, robotId);
    const moving = Boolean(beat) && time < Infinity;
    const place = (beat?.place ?? 0) + (moving ? 0 : (beat?.action?.moves ?? 0));
    const doing = moving ? { beat, action: beat.action, time } : { time: 0 };
    return { roles, colour, profile, reach, place, speaking: roles.includes(line?.role), ...doing };
  });
}

/** Of several beats under way, the one begun last is named on the stage. */
function withFigures(figures, rest) {
  const beats = figures.flatMap(({ beat }) => beat ?? []);
  return { figures, beat: beats.sort((a, b) => a.index - b.index).at(-1), ...rest };
}

export function rehearsedAt(plan, clock) {
  const line = clock === null ? undefined : underWayAt(scoreOf(plan).lines, clock);
  const figures = figuresOf(plan, line, (beats) => {
    if (clock === null) return {};
    const beat = underWayAt(beats, clock);
    if (beat) return { beat, time: clock - beat.at };
    return { beat: beats.findLast((one) => endOf(one) <= clock), time: Infinity };
  });
  return withFigures(figures, { clock, line });
}

/** Each member moves as it reports. `cue` is that of the latest line. */
export function performedAt({ ensemble, members }, cue) {
  if (!begun.has(ensemble)) begun.set(ensemble, new Map());
  const times = begun.get(ensemble);
  const lastLine = scoreOf(ensemble).lines.find(({ index }) => index === cue?.index);
  const lineTime = now() - cue?.since;
  const line = cue?.sounding || lineTime < lastLine?.seconds ? lastLine : undefined;
  const reached = (step, time) => (step ? step.at + Math.min(time, step.seconds) : 0);
  let clock = reached(lastLine, lineTime);
  const figures = figuresOf(ensemble, line, (beats, robotId) => {
    const { current, done } = members.find((one) => one.robot_id === robotId) ?? {};
    const moving = beats.find(({ index }) => index === current);
    if (moving && !times.has(current)) times.set(current, now());
    const beat = moving ?? beats[done - 1];
    const time = moving ? Math.min(now() - times.get(current), moving.seconds) : Infinity;
    clock = Math.max(clock, reached(beat, time));
    return { beat, time };
  });
  return withFigures(figures, { clock, line });
}
