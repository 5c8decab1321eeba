// The page's one voice: the service's sound if there is one, else the browser's own, else silence.

import { wait } from "../core/clock.js";
import { state, update } from "../core/state.js";
import { inBrowser } from "../core/storage.js";
import { soundAt } from "./sounds.js";

// Some of the browser's voices never report their start, or their end.
const LONGEST_START_SECONDS = 3;
const SLOWEST = 3;
const PITCHES = [1.4, 0.7, 1.8, 0.4, 1.2, 0.85, 1.6, 0.55];
const player = new Audio();
let speaking = null;

// `voiceTrouble` is "blocked" until the page has been clicked, or "missing" if there is no voice.
update({ soundOn: inBrowser.get("soundOn") ?? true, voiceTrouble: null });
// The first call only starts loading the list.
window.speechSynthesis?.getVoices();

for (const name of ["click", "keydown"]) {
  addEventListener(name, () => state.voiceTrouble === "blocked" && update({ voiceTrouble: null }));
}
// Safari lets an element play by itself only once it has been used during a click.
addEventListener("click", () => speaking || player.load(), { once: true, capture: true });

export function setSoundOn(soundOn) {
  inBrowser.set("soundOn", soundOn);
  if (!soundOn) hush();
  update({ soundOn, voiceTrouble: null });
}

export const hush = () => speaking?.abort();

/** Says a line {text, audio, seconds} from `from` seconds into it, in place of any other. Calls
 * `onStart` if it sounds, and resolves when it is over or cannot be said. After `patience` seconds
 * without the service's sound, the browser's voice stands in. */
export async function speak(line, { signal, from = 0, rate = 1, patience = 10, onStart }) {
  if (!state.soundOn || signal.aborted) return;
  hush();
  const turn = (speaking = new AbortController());
  const end = () => turn.abort();
  signal.addEventListener("abort", end);
  const started = () => {
    if (turn.signal.aborted) return;
    if (state.voiceTrouble) update({ voiceTrouble: null });
    onStart?.();
  };
  const how = { signal: turn.signal, from, rate, started };
  const sound = await Promise.race([soundAt(line.audio), wait(patience, turn.signal)]);
  let trouble = sound && !turn.signal.aborted ? await playSound(sound, line, how) : "missing";
  if (trouble === "missing" && !turn.signal.aborted) trouble = await sayInBrowser(line, how);
  if (trouble && !turn.signal.aborted) update({ voiceTrouble: trouble });
  signal.removeEventListener("abort", end);
  end();
  if (speaking === turn) speaking = null;
}

/** Both of these resolve to the trouble, if any. */
function playSound(sound, line, { signal, from, rate, started }) {
  return new Promise((resolve) => {
    URL.revokeObjectURL(player.src);
    player.src = URL.createObjectURL(sound);
    Object.assign(player, { currentTime: from, playbackRate: rate, onended: () => resolve(null) });
    signal.addEventListener("abort", () => player.pause());
    player.play().then(started, ({ name }) => {
      resolve(name === "NotAllowedError" ? "blocked" : "missing");
    });
    wait(LONGEST_START_SECONDS + line.seconds / rate, signal).then(() => resolve(null));
  });
}

function sayInBrowser({ text, seconds, language, voice: number = 0 }, { signal, from, rate, started }) {
  const voice = voiceFor(language, number);
  if (!voice) return "missing";
  // The browser's voice cannot seek, so the words that are past are left out.
  const past = Math.floor((text.length * from) / seconds);
  const words = new Intl.Segmenter(language, { granularity: "word" }).segment(text);
  const utterance = new SpeechSynthesisUtterance(text.slice(words.containing(past)?.index));
  return new Promise((resolve) => {
    let sounded = false;
    Object.assign(utterance, {
      voice,
      lang: voice.lang,
      rate,
      pitch: pitchOf(number),
      onstart: () => {
        sounded = true;
        started();
      },
      onend: () => resolve(null),
      onerror: ({ error }) => resolve(error === "not-allowed" ? "blocked" : "missing"),
    });
    signal.addEventListener("abort", () => speechSynthesis.cancel());
    speechSynthesis.speak(utterance);
    wait(LONGEST_START_SECONDS, signal)
      .then(() => sounded && wait((SLOWEST * seconds) / rate, signal))
      .then(() => resolve(sounded ? null : "missing"));
  });
}

/** A character's voice has a number: 0 is the narrator's, odd ones are higher and even ones lower. */
const pitchOf = (number) => (number ? PITCHES[(number - 1) % PITCHES.length] : 1);

/** A voice on this device is best: it needs no Wi-Fi, and the story goes nowhere else. Online
 * voices may ignore the pitch, so where there are only those, each character takes another. */
function voiceFor(language, number) {
  // Voices for Hong Kong speak Cantonese.
  const speaksIt = ({ lang }) => lang.startsWith(language) && !/^zh.HK/.test(lang);
  const merit = (voice) =>
    4 * voice.localService + 2 * voice.default + /^(zh.CN|en.US)/.test(voice.lang);
  const voices = window.speechSynthesis?.getVoices().filter(speaksIt) ?? [];
  voices.sort((a, b) => merit(b) - merit(a));
  return voices[voices[0]?.localService ? 0 : number % voices.length];
}
