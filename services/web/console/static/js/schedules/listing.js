// The schedules. They are fetched only while their tab is on the screen.

import { ApiError, call, isAbort, randomHex } from "../core/api.js";
import { attempt, notify } from "../core/notices.js";
import { onUpdate, state, update } from "../core/state.js";
import { inTab } from "../core/storage.js";

const REFRESH_SECONDS = 3;
const PLANNING_SECONDS = 35;
let request = null;
let shown = false;
// One that got no answer. Sending the same again reuses its key, so it is made once.
let unanswered = null;

update({ schedules: null, schedulesError: null, scheduleText: inTab.get("scheduleText") ?? "" });
update({ scheduling: false, scheduled: null, scheduleError: null, removing: null });

export function setScheduleText(scheduleText) {
  inTab.set("scheduleText", scheduleText);
  update({ scheduleText, scheduleError: null });
}

export const browserZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Rows keep their places, so that none moves under a finger. New ones come first. */
function inPlace(found) {
  const places = new Map((state.schedules ?? []).map((one, index) => [one.schedule_id, index]));
  const place = (one) => places.get(one.schedule_id) ?? -1;
  return [...found].sort((one, other) => place(one) - place(other));
}

async function reload() {
  request?.abort();
  const { signal } = (request = new AbortController());
  try {
    const { schedules } = await call("GET", "v1/schedules", { signal });
    update({ schedules: inPlace(schedules), schedulesError: null });
  } catch (error) {
    if (!isAbort(error)) update({ schedulesError: error });
  } finally {
    if (!signal.aborted) request = null;
  }
}

export async function addSchedule() {
  if (state.scheduling) return;
  const body = { text: state.scheduleText, robot_id: state.robotId, timezone: browserZone() };
  const what = JSON.stringify(body);
  if (unanswered?.what !== what) unanswered = { what, key: randomHex(16) };
  const headers = { "Idempotency-Key": unanswered.key };
  update({ scheduling: true, scheduled: null, scheduleError: null });
  try {
    const made = await call("POST", "v1/schedules", { body, headers, timeout: PLANNING_SECONDS });
    unanswered = null;
    if (state.scheduleText === body.text) setScheduleText("");
    update({ scheduled: made.schedule_id });
  } catch (error) {
    const isLost = error.code === "offline";
    update({ scheduleError: isLost ? new ApiError("scheduleUnanswered") : error });
  }
  await reload();
  update({ scheduling: false });
}

/** Takes a text that was written in the studio to the form, for the person to confirm. */
export function offerToSchedule(text) {
  setScheduleText(text.trim());
  location.hash = "schedules";
}

export async function changeSchedule({ schedule_id: id }, verb) {
  await attempt(() => call("POST", `v1/schedules/${id}/${verb}`));
  update({ scheduled: null });
  await reload();
}

export async function removeSchedule({ schedule_id: id }) {
  if (await attempt(() => call("DELETE", `v1/schedules/${id}`))) notify("schedules.removed");
  update({ removing: null });
  await reload();
}

export function watchSchedules() {
  onUpdate(() => {
    const before = shown;
    shown = state.phase === "ready" && state.hash === "#schedules";
    if (!shown || before) return;
    update({ schedules: null, scheduled: null, removing: null });
    reload();
  });
  update({});
  setInterval(() => shown && !document.hidden && !request && reload(), REFRESH_SECONDS * 1000);
}
