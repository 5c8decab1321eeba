// A plan's performance, in the form that the stage and the timeline draw.

import { actionOf, profileNamed } from "../core/profiles.js";
import { linesOf } from "../voice/lines.js";
import { scheduleOf } from "./routine.js";

const scores = new WeakMap();

/** {profile, beats, lines, passages, seconds, reach}. Segments are counted from 0.
 * A beat is what the body does: {action, at, seconds, place}, with a routine's `node`, or a move's
 * `index` among the steps, `segment`, `span`, `reason`, `role` and `character`.
 * A line is a `say` step with its `index` and `segment`. A passage is {segment, at}, for each segment that takes time.
 * A routine's score also has its `schedule`.
 * A show's score also has `figures`: {robotId, roles, colour, profile, beats, reach} for each robot. */
export function scoreOf(plan) {
  if (!scores.has(plan)) scores.set(plan, layOut(plan));
  return scores.get(plan);
}

export const endOf = (step) => step.at + step.seconds;

/** The beat or line under way. Where two meet, it is the later one. */
export const underWayAt = (steps, time) =>
  steps.findLast((step) => step.seconds > 0 && step.at <= time && time < endOf(step));

function layOut(plan) {
  const profile = modelOf(plan);
  if (plan.routine) return routineScore(plan.routine, profile);
  const steps = plan.performance?.steps ?? [];
  const figures = plan.parts?.map((part) => figureOf(part, steps));
  const beats =
    figures?.flatMap((figure) => figure.beats).sort((a, b) => a.index - b.index) ??
    moveBeats(steps, profile);
  const reach = figures ? 0 : placeBeats(beats);
  const lines = linesOf(steps).map((line) => ({ ...line, segment: segmentOf(plan, line) }));
  const passages = plan.segments.flatMap((_, segment) => {
    const isOwn = (step) => step.segment === segment && step.reason !== "rest";
    const first = lines.find(isOwn) ?? beats.find(isOwn);
    return first ? [{ segment, at: first.at }] : [];
  });
  return { profile, beats, lines, passages, seconds: plan.performance?.seconds ?? 0, reach, figures };
}

const modelOf = (plan) => profileNamed(plan.profile) ?? { actions: [], forbidden_neighbours: [] };

/** Notes where each of one robot's beats begins, and returns the furthest that it gets. */
function placeBeats(beats) {
  let [place, reach] = [0, 0];
  for (const beat of beats) {
    beat.place = place;
    place += beat.action?.moves ?? 0;
    reach = Math.max(reach, Math.abs(place));
  }
  return reach;
}

function figureOf({ robot_id: robotId, roles, colour, plan }, steps) {
  const profile = modelOf(plan);
  const beats = moveBeats(steps, profile).filter(({ role }) => roles.includes(role));
  return { robotId, roles, colour, profile, beats, reach: placeBeats(beats) };
}

function segmentOf({ segments }, line) {
  const found = segments.findLastIndex(({ span }) => span && line.span && span[0] <= line.span[0]);
  return Math.max(0, found);
}

function moveBeats(steps, profile) {
  return steps.flatMap(({ kind, action, at, seconds, segment, span, reason, role, character }, index) => {
    const beat = { at, seconds, index, span, reason, segment: segment ? segment - 1 : undefined };
    return kind === "move" ? [{ ...beat, role, character, action: actionOf(profile, action) }] : [];
  });
}

/** A routine may hold an action for another time than its own. */
export function actionAt(profile, node) {
  const action = actionOf(profile, node?.action);
  const share = action?.seconds ? node.seconds / action.seconds : 1;
  return action && { ...action, seconds: node.seconds, moves: action.moves * share };
}

function routineScore(tree, profile) {
  const schedule = scheduleOf(tree, (node) => actionAt(profile, node)?.moves ?? 0);
  const beats = schedule.steps.map(({ node, path, at, seconds, place }) => {
    return { action: actionAt(profile, node), node: path, isSkill: node.op === "skill", at, seconds, place };
  });
  const { seconds, reach } = schedule;
  return { profile, beats, lines: [], passages: [], seconds, reach: Math.ceil(reach), schedule };
}
