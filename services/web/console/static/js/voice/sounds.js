// The service's sounds. They are fetched one at a time, to leave a stop its connection.

import { call } from "../core/api.js";

const SOUND_PATH = /^\/v1\/audio\/[\w-]+\.wav$/;
const LINES_AHEAD = 3;
const SOUNDS_KEPT = 8;
const TIMEOUT_SECONDS = 30;
const sounds = new Map();
let queue = Promise.resolve();

/** Resolves to a Blob, or to null if there is none to be had. */
export function soundAt(path) {
  if (!SOUND_PATH.test(path)) return Promise.resolve(null);
  if (!sounds.has(path)) {
    queue = queue.then(() => download(path));
    sounds.set(path, queue);
    if (sounds.size > SOUNDS_KEPT) sounds.delete(sounds.keys().next().value);
  }
  return sounds.get(path);
}

export function fetchAhead(lines) {
  for (const { audio } of lines.slice(0, LINES_AHEAD)) soundAt(audio);
}

async function download(path) {
  if (!sounds.has(path)) return null; // Others have pushed it out while it waited.
  const options = { read: (reply) => reply.blob(), timeout: TIMEOUT_SECONDS };
  const sound = await call("GET", path.slice(1), options).catch(() => null);
  if (!sound) sounds.delete(path);
  return sound;
}
