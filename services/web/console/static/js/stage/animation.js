// Draws the stages frame by frame, outside the views' own rendering.

import { h, render } from "../core/dom.js";
import { clockText } from "../core/language.js";
import { onUpdate, state, update } from "../core/state.js";
import { robotMoment, showsRobot, stagedMoment, stagedPlan } from "./moment.js";
import { advance } from "./player.js";
import { scene } from "./scene.js";
import { hush, say, wordsFor } from "./speech.js";

update({ cue: {} });

const LONGEST_FRAME_SECONDS = 0.5;
const painted = new WeakMap();
let spoken = null;

export const stage = (id) => h("div", { id, key: id, class: "stage", island: true });

/** Frames are asked for after an update, and for as long as something moves. */
export function animate() {
  let asked = false;
  let before = null;
  const ask = () => {
    if (!asked) requestAnimationFrame(frame);
    asked = true;
  };
  function frame(now) {
    asked = false;
    advance(Math.min(LONGEST_FRAME_SECONDS, (now - (before ?? now)) / 1000));
    before = state.playing ? now : null;
    if (state.playing || state.live) ask();
    draw();
  }
  onUpdate(ask);
  ask();
}

function draw() {
  const moment = stagedMoment();
  paint("studio-stage", moment);
  paint("robot-stage", robotMoment());
  showClock(moment.clock ?? 0);
  const cue = { index: moment.index, segment: moment.segment, node: moment.node };
  if (JSON.stringify(cue) !== JSON.stringify(state.cue)) update({ cue });
  readAloud(moment.segment);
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
