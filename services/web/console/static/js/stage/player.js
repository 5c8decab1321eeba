// The rehearsal's clock: play, pause, seek and speed.

import { state, update } from "../core/state.js";
import { beatAt, scoreOf } from "./score.js";
import { hush, speaking } from "./speech.js";

update({ playing: false, speed: 1, readAloud: false, rehearsing: false });

// It changes with every frame, so it is no part of the state.
let time = 0;

export const playerTime = () => time;

export function play() {
  if (time >= scoreOf(state.plan).seconds) time = 0;
  update({ playing: true, rehearsing: true });
}

export function pause() {
  hush();
  update({ playing: false });
}

export function seek(seconds) {
  hush();
  time = seconds;
  update({ rehearsing: true });
}

export function rewind() {
  pause();
  time = 0;
}

export function advance(elapsed) {
  if (!state.playing) return;
  const score = scoreOf(state.plan);
  const next = Math.min(score.seconds, time + elapsed * state.speed);
  // The next segment waits for this one's words, so that its own start with its gestures.
  if (speaking() && beatAt(score, next)?.segment !== beatAt(score, time)?.segment) return;
  time = next;
  if (time === score.seconds && !speaking()) update({ playing: false });
}
