// The rehearsal's clock: play, pause, seek and speed. It keeps in step with the voice.

import { onUpdate, state, update } from "../core/state.js";
import { fetchAhead } from "../voice/sounds.js";
import { speak } from "../voice/voice.js";
import { endOf, scoreOf, underWayAt } from "./score.js";

const FASTEST_SPEECH = 2;
const INSTANT = 0.001;

update({ playing: false, speed: 1, rehearsing: false });

// It changes with every frame, so it is no part of the state.
let time = 0;
// {line, rate, phase, silence}. The phase goes from "loading" through "sounding" to "over".
let voiced = null;

export const playerTime = () => time;

/** The studio's plan, or while it is being cast, what the cast makes of it. */
export const rehearsedPlan = () => state.ensemble ?? state.plan;

// After an edit, the rehearsal goes on from as far into the same passage.
let rehearsed = null;

onUpdate(() => {
  const before = rehearsed;
  rehearsed = rehearsedPlan();
  if (!before || !rehearsed || before === rehearsed || !time) return;
  const { passages, lines, seconds } = scoreOf(rehearsed);
  const was = scoreOf(before).passages.findLast(({ at }) => at <= time);
  const index = passages.findIndex(({ segment }) => segment >= was?.segment);
  const end = index < 0 ? seconds : (passages[index + 1]?.at ?? seconds + INSTANT) - INSTANT;
  time = Math.min(end, index < 0 ? time : time - was.at + passages[index].at);
  // The line that is being said is not begun again.
  const line = underWayAt(lines, time);
  if (voiced && line?.text === voiced.line.text) voiced.line = line;
});

export function play() {
  if (time >= scoreOf(rehearsedPlan()).seconds) time = 0;
  update({ playing: true, rehearsing: true });
}

export function pause() {
  fallSilent();
  update({ playing: false });
}

export function seek(seconds) {
  fallSilent();
  time = seconds;
  update({ rehearsing: true });
}

export function rewind() {
  pause();
  time = 0;
}

export function advance(elapsed) {
  if (!state.playing) return;
  const { lines, seconds } = scoreOf(rehearsedPlan());
  const ahead = lines.filter((line) => line.at > time && line.seconds > 0);
  voice(underWayAt(lines, time), ahead);
  if (voiced?.phase === "loading") return;
  // The clock waits for a slow voice, and a long frame skips no line.
  const limit = voiced?.phase === "sounding" ? endOf(voiced.line) - INSTANT : ahead[0]?.at;
  time = Math.max(time, Math.min(limit ?? seconds, seconds, time + elapsed * state.speed));
  if (time >= seconds) pause();
}

function voice(line, ahead) {
  const { speed: rate, soundOn, voiceTrouble, live, show } = state;
  // A robot or a show that is telling its story has the voice.
  const told = [live?.plan, show?.state === "running" && show.ensemble];
  const taken = told.some((plan) => plan && scoreOf(plan).lines.length > 0);
  if (!line || !soundOn || voiceTrouble === "blocked" || rate > FASTEST_SPEECH || taken) {
    return fallSilent();
  }
  if (line === voiced?.line && rate === voiced.rate) return;
  fallSilent();
  const mine = (voiced = { line, rate, phase: "loading", silence: new AbortController() });
  const onStart = () => (mine.phase = "sounding");
  const how = { signal: mine.silence.signal, from: time - line.at, rate, onStart };
  speak(line, how).then(() => (mine.phase = "over"));
  fetchAhead(ahead);
}

function fallSilent() {
  voiced?.silence.abort();
  voiced = null;
}
