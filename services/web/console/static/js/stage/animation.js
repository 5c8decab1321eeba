// Draws the stages for every frame, outside the views' own rendering.

import { h, render } from "../core/dom.js";
import { clockText } from "../core/language.js";
import { state, update } from "../core/state.js";
import { robotMoment, showsRobot, stagedMoment, stagedPlan } from "./moment.js";
import { advance } from "./player.js";
import { scene } from "./scene.js";
import { hush, say, wordsFor } from "./speech.js";

update({ cue: {} });

const LONGEST_FRAME_SECONDS = 0.5;
const painted = new WeakMap();
let spoken = null;

export const stage = (id) => h("div", { id, key: id, class: "stage", island: true });

export function animate() {
  let before = performance.now();
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    advance(Math.max(0, Math.min(LONGEST_FRAME_SECONDS, (now - before) / 1000)));
    before = now;
    const moment = stagedMoment();
    paint("studio-stage", moment);
    paint("robot-stage", robotMoment());
    showClock(moment.clock ?? 0);
    const cue = { index: moment.index, segment: moment.segment, node: moment.node };
    if (JSON.stringify(cue) !== JSON.stringify(state.cue)) update({ cue });
    readAloud(moment.segment);
  });
}

function paint(id, moment) {
  const host = document.getElementById(id);
  if (!host || !moment.profile) return;
  const { profile, action, time, emotion, place, reach } = moment;
  const picture = [state.language, profile.name, action?.id, time, emotion, place, reach].join();
  if (painted.get(host) !== picture) render(host, scene(moment));
  painted.set(host, picture);
}

function showClock(seconds) {
  const [slider, clock] = ["seek", "clock"].map((id) => document.getElementById(id));
  if (!slider || painted.get(slider) === `${seconds}/${slider.max}`) return;
  painted.set(slider, `${seconds}/${slider.max}`);
  slider.value = seconds;
  slider.setAttribute("aria-valuetext", clockText(seconds));
  slider.parentNode.style.setProperty("--played", seconds / slider.max || 0);
  clock.textContent = clockText(seconds);
}

function readAloud(segment) {
  const live = showsRobot();
  const wanted = state.readAloud && segment !== undefined && (live || state.playing);
  const passage = wanted ? `${live && state.live.command_id} ${segment}` : null;
  if (passage === spoken) return;
  spoken = passage;
  if (wanted) say(wordsFor(stagedPlan(), segment), live ? 1 : state.speed);
  else if (!state.readAloud) hush();
}
