// The selected robot's server-sent events. EventSource cannot send the key in a header.

import { call, robotPath, sleep } from "../core/api.js";
import { state } from "../core/state.js";
import { soleTab } from "../core/tabs.js";

// The service sends a comment every ten seconds.
export const SILENCE_SECONDS = 25;
let stream = null;
let follow = () => {};

const tab = soleTab("events", () => stream?.abort());

export const holdsStream = () => tab.mine;

/** Tabs without the stream still refresh on a timer. */
export function claimStream() {
  if (tab.mine || document.hidden) return;
  tab.claim();
  follow();
}

export function followEvents(robotId, onEvent) {
  follow = async () => {
    stream?.abort();
    const { signal } = (stream = new AbortController());
    const read = (reply, renew) => readEvents(reply, renew, onEvent);
    while (tab.mine && !signal.aborted) {
      if (state.phase === "ready" && !state.outage && state.service.role === "teacher") {
        const options = { signal, read, timeout: SILENCE_SECONDS };
        // The timed refresh is what tells the user of an outage.
        await call("GET", robotPath(robotId, "/events"), options).catch(() => {});
      }
      await sleep(2);
    }
  };
  follow();
}

export async function readEvents(reply, renew, onEvent) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    renew();
    const lines = (unfinished + part.value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) if (line.startsWith("data:")) onEvent(JSON.parse(line.slice(5)));
  }
}
