// The selected robot's memories. They are fetched only while their tab is on the screen.

import { call, isAbort } from "../core/api.js";
import { notify } from "../core/notices.js";
import { onUpdate, state, update } from "../core/state.js";

const REFRESH_SECONDS = 3;
const TIMEOUT_SECONDS = 20;
export const OPEN_MINUTES = 3;
let request = null;
let shownFor = null;
// Neither the password nor a private fact is ever put in the browser's storage.
let password = null;
let lockTimer;

// `memoryDrafts` has the new words of each memory that is being edited, by robot and id.
update({ remembered: null, memoriesError: null, memoryDrafts: {} });
update({ privateMemories: null, privateDrafts: {}, changingPassword: false });

function send(method, path, body, signal) {
  const query = new URLSearchParams({ robot_id: state.robotId });
  return call(method, `v1/${path}?${query}`, { body, signal, timeout: TIMEOUT_SECONDS });
}

async function reload() {
  request?.abort();
  const { signal } = (request = new AbortController());
  try {
    const remembered = await send("GET", "memories", undefined, signal);
    update({ remembered, memoriesError: null });
    if (password && !remembered.has_password) lock();
  } catch (error) {
    if (!isAbort(error)) update({ memoriesError: error });
  } finally {
    if (!signal.aborted) request = null;
  }
}

/** The change may have been made even if no answer came. */
async function change(method, path, body) {
  try {
    return await send(method, path, body);
  } finally {
    await reload();
  }
}

export function lock() {
  clearTimeout(lockTimer);
  password = null;
  update({ privateMemories: null, privateDrafts: {}, changingPassword: false });
}

function lockLater() {
  clearTimeout(lockTimer);
  lockTimer = setTimeout(lock, OPEN_MINUTES * 60_000);
}

export async function unlock(given) {
  const robotId = state.robotId;
  const found = await send("POST", "private-memories/read", { password: given });
  if (robotId !== shownFor) return;
  password = given;
  update({ privateMemories: found.private });
  lockLater();
}

/** Locks if the password has been changed elsewhere, so that it is not tried again. */
async function withPassword(method, path, body) {
  try {
    return await change(method, `private-memories/${path}`, { password, ...body });
  } catch (error) {
    if (["wrong_password", "no_password"].includes(error.code)) lock();
    throw error;
  }
}

export const draftsOf = (isPrivate) =>
  isPrivate ? state.privateDrafts : (state.memoryDrafts[state.robotId] ?? {});

/** A text of undefined ends the edit. */
export function setDraft(id, text, isPrivate) {
  const entries = Object.entries({ ...draftsOf(isPrivate), [id]: text });
  const drafts = Object.fromEntries(entries.filter(([, one]) => one !== undefined));
  if (!isPrivate) return update({ memoryDrafts: { ...state.memoryDrafts, [state.robotId]: drafts } });
  lockLater();
  return update({ privateDrafts: drafts });
}

export async function saveDraft(id, isPrivate) {
  const text = draftsOf(isPrivate)[id];
  if (isPrivate) {
    await withPassword("PATCH", id, { text });
    if (password) await unlock(password);
  } else {
    await change("PATCH", `memories/${id}`, { text });
  }
  if (draftsOf(isPrivate)[id] === text) setDraft(id, undefined, isPrivate);
  notify("memories.saved");
}

export async function remove(id, isPrivate) {
  const deleting = isPrivate ? withPassword("POST", `${id}/delete`) : change("DELETE", `memories/${id}`);
  await deleting.catch((error) => {
    if (error.code !== "not_found") throw error;
  });
  update({ privateMemories: state.privateMemories?.filter((one) => one.id !== id) ?? null });
  notify("memories.deleted");
}

export async function removeAll() {
  await change("DELETE", "memories");
  notify("memories.allDeleted");
}

export async function erasePrivate() {
  await change("DELETE", "private-memories");
  lock();
  notify("memories.erased");
}

export async function setPassword(given) {
  await withPassword("PUT", "password", { password: given, old_password: password });
  lock();
  notify("memories.passwordSet");
}

export const reopen = () => unlock(password);

export async function exportFile(withPrivate) {
  const name = `storymotion-memories-${state.robotId}-${new Date().toLocaleDateString("sv")}.json`;
  const found = await (withPrivate ? withPassword("POST", "export") : send("GET", "memories/export"));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(found, null, 2)]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function watchMemories() {
  onUpdate(() => {
    const before = shownFor;
    shownFor = state.phase === "ready" && state.hash === "#memories" ? state.robotId : null;
    if (shownFor === before) return;
    lock();
    request?.abort();
    update({ remembered: null, memoriesError: null, asking: null, trouble: null });
    if (shownFor) reload();
  });
  update({});
  setInterval(() => shownFor && !document.hidden && !request && reload(), REFRESH_SECONDS * 1000);
}
