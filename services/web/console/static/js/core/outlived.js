// An error that tells of a passing condition goes when the condition does.

import { notify } from "./notices.js";
import { onUpdate, state, update } from "./state.js";

// Where the answer to a button is kept: as an error, or as { error }.
const FIELDS = ["sendError", "planError", "scheduleError", "showError", "microphoneError", "notice", "trouble"];
const UNREACHED = ["offline", "store_unavailable"];
// Nobody knows whether these requests arrived.
const IN_DOUBT = ["unanswered", "scheduleUnanswered"];
const reconnected = [];
let wasAway = false;

/** Returns whether there was any. */
function forgetErrors(codes) {
  const outlived = FIELDS.filter((name) => codes.includes((state[name]?.error ?? state[name])?.code));
  for (const name of outlived) update({ [name]: null });
  return outlived.length > 0;
}

export const noteResumed = () => forgetErrors(["robot_stopped"]);

/** Runs `work` whenever the service is back after an outage. */
export const onReconnect = (work) => reconnected.push(work);

onUpdate(() => {
  const isBack = wasAway && !state.outage;
  wasAway = Boolean(state.outage);
  if (!isBack) return;
  forgetErrors(UNREACHED);
  if (forgetErrors(IN_DOUBT)) notify("outage.overInDoubt");
  for (const work of reconnected) work();
});
