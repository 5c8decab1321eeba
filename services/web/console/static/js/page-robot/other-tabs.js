// A browser's tabs share one journal, so a tab that took it up during a step would fail that step.

import { inBrowser } from "../core/storage.js";

const PATIENCE_SECONDS = 3;
const channel = new BroadcastChannel("storymotion.whoIsTheRobot");

/** The mark spares a tab from waiting for an answer when no other can be the robot. */
export const markTaken = (taken) => inBrowser.set("robotTaken", taken || null);

/** `status()` is "busy" or "idle" while this tab is the robot, else null. */
export function answerOtherTabs(status) {
  channel.onmessage = ({ data }) => data === "who" && status() && channel.postMessage(status());
}

/** Resolves to the status of the tab that is the robot, or to null if there is none. */
export function askOtherTabs() {
  if (!inBrowser.get("robotTaken")) return Promise.resolve(null);
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
    signal.onabort = () => resolve(null);
    channel.addEventListener("message", ({ data }) => data === "who" || resolve(data), { signal });
    channel.postMessage("who");
  });
}
