import { ApiError, call, isAbort, randomHex, robotPath, sleep } from "../core/api.js";
import { attempt } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { refresh } from "./fleet.js";

const TRIES = 3;
let request = null;
// A submission that got no answer. Sending the same again reuses its key, so it is queued once.
let unanswered = null;

update({ sending: false });

export const abandonSubmission = () => request?.abort();

/** Resolves to the command's id, or to null if it was given up or another is under way. There is no
 * `profile` in the body, so that a plan for another model of robot is refused. */
export const submit = (robotId, plan, queue = "append") => submitBody(robotId, { plan, queue });

export async function submitBody(robotId, body) {
  if (state.sending) return null;
  const what = JSON.stringify([robotId, body]);
  if (unanswered?.what !== what) unanswered = { what, key: randomHex(16) };
  request = new AbortController();
  const headers = { "Idempotency-Key": unanswered.key };
  update({ sending: true });
  try {
    const receipt = await post(robotId, { body, headers, signal: request.signal });
    unanswered = null;
    refresh();
    return receipt.command_id;
  } catch (error) {
    if (!isAbort(error)) throw error.code === "offline" ? new ApiError("unanswered") : error;
    // A stop has cancelled it, if it arrived. The next send must be a new command.
    unanswered = null;
    return null;
  } finally {
    update({ sending: false });
  }
}

export const commandPath = (command) => robotPath(command.robot_id, `/commands/${command.command_id}`);

/** List the newest first: the robot would start what waits behind a command that is cancelled. */
export async function cancel(...commands) {
  await attempt(async () => {
    for (const command of commands) await call("DELETE", commandPath(command));
  });
  refresh();
}

async function post(robotId, options) {
  for (let tried = 1; ; tried += 1) {
    try {
      return await call("POST", robotPath(robotId, "/commands"), options);
    } catch (error) {
      if (error.code !== "offline" || tried === TRIES) throw error;
      await sleep(tried / 2);
    }
  }
}
