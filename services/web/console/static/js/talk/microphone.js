// Push-to-talk. The microphone is open only while the button is held, and its sound goes to the
// service's recogniser alone: the browser's own would send it to the browser's maker.

import { call } from "../core/api.js";
import { InputError } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { fallSilent, send } from "./conversation.js";
import { toWav } from "./wav.js";

const SHORTEST_SECONDS = 0.3;
const LONGEST_SECONDS = 28;
const TIMEOUT_SECONDS = 35;
// Resolves the press under way, to whether its recording is wanted.
let letGo = null;

// `microphone` is null, "opening" or "recording". `hearing` counts the sounds at the recogniser.
update({ microphone: null, hearing: 0, microphoneError: null });

/** Why nobody can talk here, as a word's key; or null. */
export function whyNoMicrophone() {
  const { recognizer, role } = state.service;
  if (!recognizer) return role === "pupil" ? "talk.noRecognizerForPupil" : "talk.noRecognizer";
  if (!isSecureContext) return "talk.notSecure";
  return navigator.mediaDevices && window.MediaRecorder ? null : "talk.oldBrowser";
}

export const release = () => letGo?.(true);

export const abandon = () => letGo?.(false);

export async function press() {
  if (state.microphone || whyNoMicrophone()) return;
  const { robotId } = state;
  fallSilent();
  update({ microphone: "opening", microphoneError: null });
  try {
    const recording = await record().finally(() => update({ microphone: null }));
    if (recording) send(robotId, await hear(robotId, recording), true);
  } catch (error) {
    update({ microphoneError: error });
  }
}

async function record() {
  const released = new Promise((resolve) => (letGo = resolve));
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(({ name }) => {
    throw name === "NotAllowedError" ? new InputError("micRefused") : new InputError("micMissing");
  });
  const timer = setTimeout(release, LONGEST_SECONDS * 1000);
  try {
    const recorder = new MediaRecorder(stream);
    const recorded = new Promise((resolve) => (recorder.ondataavailable = resolve));
    recorder.start();
    const began = performance.now();
    update({ microphone: "recording" });
    const wanted = await released;
    recorder.stop();
    if (!wanted) return null;
    if (performance.now() - began < SHORTEST_SECONDS * 1000) throw new InputError("micTooShort");
    return (await recorded).data;
  } finally {
    clearTimeout(timer);
    for (const track of stream.getTracks()) track.stop();
  }
}

async function hear(robotId, recording) {
  update({ hearing: state.hearing + 1 });
  try {
    const file = await toWav(recording).catch(() => Promise.reject(new InputError("micSilent")));
    const path = `v1/transcriptions?${new URLSearchParams({ robot_id: robotId })}`;
    const { text } = await call("POST", path, { file, timeout: TIMEOUT_SECONDS });
    if (!text) throw new InputError("micSilent");
    return text;
  } finally {
    update({ hearing: state.hearing - 1 });
  }
}

// No release would ever come.
addEventListener("hashchange", abandon);
addEventListener("blur", () => state.microphone === "recording" && abandon());
