// Draws the stages frame by frame, outside the views' own rendering.

import { h, render } from "../core/dom.js";
import { clockText } from "../core/language.js";
import { afterRender, onUpdate, state, update } from "../core/state.js";
import { liveShow, robotMoment, showsRobot, stagedMoment } from "./moment.js";
import { advance } from "./player.js";
import { scene } from "./scene.js";
import { fitCaption, followInList } from "./scrolling.js";

// Where the studio's stage and the selected robot have got to: {beat, line, segment, node}.
update({ onStage: {}, onRobot: {} });

const LONGEST_FRAME_SECONDS = 0.5;
const painted = new WeakMap();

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
    if (state.playing || state.live || liveShow()) ask();
    draw();
  }
  onUpdate(ask);
  addEventListener("resize", ask);
  ask();
}

function draw() {
  const [staged, robots] = [stagedMoment(), robotMoment()];
  paint("studio-stage", staged);
  paint("robot-stage", robots);
  showClock(staged.clock ?? 0);
  publish("onStage", staged);
  publish("onRobot", robots);
  afterRender(() => fitCaption(staged.shareSaid ?? 0));
}

function publish(name, { beat, line, segment, node }) {
  const position = { beat, line, segment, node };
  if (JSON.stringify(position) === JSON.stringify(state[name])) return;
  update({ [name]: position });
  if (name === "onStage" && (state.playing || showsRobot())) afterRender(followInList);
}

function paint(id, moment) {
  const host = document.getElementById(id);
  if (!host || !moment.profile) return;
  const look = ({ profile, action, time, place, reach, roles, colour, speaking }) =>
    [profile.name, action?.id, time, place, reach, roles, colour, speaking];
  const skills = moment.skills?.map(({ line, on }) => [line.text, on]);
  const picture = [state.language, moment.emotion, skills, (moment.figures ?? [moment]).map(look)].join();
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
