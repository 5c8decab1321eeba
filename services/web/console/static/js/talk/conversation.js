// The conversation with each robot. It lives in this page's memory alone, never in its storage.

import { ApiError, call, isAbort, randomHex, robotPath } from "../core/api.js";
import { onUpdate, state, update } from "../core/state.js";
import { refresh } from "../robots/fleet.js";
import { browserZone } from "../schedules/listing.js";
import { speak } from "../voice/voice.js";

const PRIVATE_SECONDS = 10;
const TIMEOUT_SECONDS = 120;
const MOST_TURNS = 100;
// A slow model must hold up neither a "stop" nor the stop button, which needs a connection too.
const MOST_WAITING = 2;
const waiting = [];
let saying = new AbortController();

// By robot: {id, turns, asksPassword, typed}.
// A turn is {key, said, heard, secret, answer, error, masked}.
update({ talks: new Map() });

export function talkWith(robotId) {
  if (!state.talks.has(robotId)) {
    const id = `conv_${randomHex(16)}`;
    state.talks.set(robotId, { id, turns: [], asksPassword: false, typed: "" });
  }
  return state.talks.get(robotId);
}

export const fallSilent = () => saying.abort();

onUpdate(() => state.stopping?.length && fallSilent());

/** The next conversation has another id, so what a password opened is closed to it. */
export function startAnew() {
  fallSilent();
  state.talks.delete(state.robotId);
  update({});
}

export const setTyped = (typed) => change(talkWith(state.robotId), { typed });

export function sendTyped() {
  const said = talkWith(state.robotId).typed.trim();
  setTyped("");
  if (said) send(state.robotId, said, false);
}

export function send(robotId, said, heard) {
  const talk = talkWith(robotId);
  const turn = { key: randomHex(16), said, heard, secret: talk.asksPassword };
  talk.turns = [...talk.turns, turn].slice(-MOST_TURNS);
  return deliver(robotId, turn);
}

/** A turn keeps its key, so however often it is sent, it is acted on once. */
export async function deliver(robotId, turn) {
  const talk = talkWith(robotId);
  const request = new AbortController();
  if (waiting.push(request) > MOST_WAITING) waiting.shift().abort();
  fallSilent();
  change(turn, { error: null });
  try {
    const answer = await call("POST", robotPath(robotId, "/messages"), {
      body: { text: turn.said, heard: turn.heard, conversation: talk.id, timezone: browserZone() },
      headers: { "Idempotency-Key": turn.key },
      signal: request.signal,
      timeout: TIMEOUT_SECONDS,
    });
    takeAnswer(talk, turn, answer);
  } catch (error) {
    const lost = isAbort(error) || error.code === "offline";
    change(turn, { error: lost ? new ApiError("talkUnanswered") : error });
  } finally {
    if (waiting.includes(request)) waiting.splice(waiting.indexOf(request), 1);
  }
}

function change(what, changes) {
  Object.assign(what, changes);
  update({});
}

function takeAnswer(talk, turn, answer) {
  change(turn, { answer, ...(turn.secret && { said: "" }) });
  if (answer.private) setTimeout(() => mask(turn), PRIVATE_SECONDS * 1000);
  refresh();
  if (turn !== talk.turns.at(-1)) return;
  if (talk.asksPassword && !answer.asks_password) talk.typed = "";
  talk.asksPassword = answer.asks_password;
  // A private fact has no seconds, and neither has a story, which is narrated as it is performed.
  if (answer.spoken || !answer.seconds || talk !== state.talks.get(state.robotId)) return;
  saying = new AbortController();
  const { reply: text, audio, seconds, language } = answer;
  speak({ text, audio, seconds, language }, { signal: saying.signal });
}

/** The words are dropped, not hidden. */
export const mask = (turn) => change(turn, { said: "", answer: {}, masked: true });
