// Keeps the work: in the tab for a reload, and in the browser as a draft for each story of each tab.
// No tab writes over another's draft.

import { randomHex } from "../core/api.js";
import { actionOf, profileNamed } from "../core/profiles.js";
import { onUpdate, state, update } from "../core/state.js";
import { inBrowser, inTab } from "../core/storage.js";
import { offersGoals } from "../goals/view.js";
import { editsOf, timeAgain, timeIfEdited } from "./plan.js";
import { isOwnText } from "./samples.js";
import { BLANK_INPUTS, WORK, anotherStory, change, offerUndo, pick } from "./work.js";

const PREFIX = "draft.";
const MOST_DRAFTS = 20;
// What is shorter is the last of a text that was being deleted.
const SHORTEST_TEXT = 5;
// In characters. Stops and the page robot's journal need room in the same storage.
const ROOM = 1_000_000;
const IN_TAB = [...WORK, "followedModel"];
// Whoever opens the next tab must not save over the story that this one has from the library.
const IN_DRAFT = IN_TAB.filter((name) => !["held", "draftId"].includes(name));

// It is in the tab only between two loads, so a tab that is duplicated gets another id.
const handedOn = inTab.get("handedOn");
const tab = handedOn?.tab ?? randomHex(4);
let kept = {};

// Each is {name, at, work}, and the latest is the first.
update({ drafts: [] });

const ownName = () => `${PREFIX}${tab}.${state.draftId}`;
const sizeOf = (value) => JSON.stringify(value).length;
const gist = ({ text, plan }) => JSON.stringify([text, editsOf(plan)]);
const isWorthKeeping = ({ text, plan }) => (isOwnText(text) && text.length >= SHORTEST_TEXT) || Boolean(editsOf(plan));

function readDrafts() {
  const drafts = inBrowser.names(PREFIX).map((name) => ({ name, ...inBrowser.get(name) }));
  update({ drafts: drafts.filter(({ work }) => work).sort((a, b) => b.at - a.at) });
}

/** Those that hold something else than the studio does. */
export function otherDrafts() {
  const seen = new Set([gist(state)]);
  const isNew = (one) => !seen.has(one) && seen.add(one);
  return state.drafts.filter(({ name, work }) => name !== ownName() && isWorthKeeping(work) && isNew(gist(work)));
}

/** A profile may have changed, or gone, since the work was kept. */
const fits = ({ plan, profileName }) =>
  (!profileName || profileNamed(profileName)) &&
  (!plan || (profileNamed(plan.profile) && plan.action_sequence.every((id) => actionOf(profileNamed(plan.profile), id))));

/** Without its plan, the text can still be planned again. */
const usable = (work) => ({
  ...work,
  ...(!fits(work) && { plan: null, plannedFrom: null, profileName: state.profileName }),
  ...(work.mode === "goal" && !offersGoals() && { mode: "auto" }),
});

/** The sounds of an old plan may have left the service's cache. */
const renewPlan = () => (state.plan?.performance?.steps.some(({ audio }) => audio) ? timeAgain() : timeIfEdited());

export function openDraft({ work }) {
  const { followedModel: _, ...own } = usable(work);
  change({ ...anotherStory(), ...own });
  renewPlan();
  offerUndo("drafts.opened");
}

export function discardDraft({ work }) {
  for (const one of state.drafts) if (gist(one.work) === gist(work)) inBrowser.set(one.name, null);
  readDrafts();
}

function makeRoom() {
  let [count, size] = [0, 0];
  for (const { name, work } of state.drafts) {
    const stays = isWorthKeeping(work) && (count += 1) < MOST_DRAFTS && (size += sizeOf(work)) < ROOM;
    if (!stays) inBrowser.set(name, null);
  }
}

function keepDraft() {
  const work = pick(IN_DRAFT);
  const isFirst = !state.drafts.some(({ name }) => name === ownName());
  // A tab that has only been opened adds no copy of the draft that it began with.
  if (isFirst && isWorthKeeping(work) && state.drafts.some((one) => gist(one.work) === gist(work))) return;
  if (isFirst) makeRoom();
  const draft = (more) => inBrowser.set(ownName(), { at: Date.now(), work: { ...work, ...more } });
  if (sizeOf(work) > ROOM / 2 || !draft()) draft({ plan: null, plannedFrom: null });
  if (isFirst) readDrafts();
}

function keep() {
  if (IN_TAB.every((name) => state[name] === kept[name])) return;
  const isAnother = state.draftId !== kept.draftId;
  kept = pick(IN_TAB);
  if (!inTab.set("work", kept)) inTab.set("work", { ...kept, plan: null, plannedFrom: null });
  if (isAnother) readDrafts();
  keepDraft();
}

function handOn() {
  const latest = (steps) => {
    let size = 0;
    return steps.slice(steps.findLastIndex((step) => (size += sizeOf(step)) > ROOM / 2) + 1);
  };
  inTab.set("handedOn", { tab, past: latest(state.past), future: latest(state.future) });
  // Another tab may have changed or dropped the only draft that held this.
  readDrafts();
  if (isWorthKeeping(state)) keepDraft();
}

/** The first release kept one text for the browser, and a plan with a list of its inputs. */
function releasedWork() {
  const { plan = null, plannedFrom: listed } = inTab.get("plan") ?? {};
  const names = Object.keys(BLANK_INPUTS).filter((name) => name !== "narrate");
  const values = listed && JSON.parse(listed);
  const plannedFrom = values ? Object.fromEntries(names.map((name, index) => [name, values[index]])) : null;
  return { ...plannedFrom, text: inBrowser.get("text") ?? "", plan, plannedFrom };
}

/** Takes up the tab's own work, or else a copy of the latest draft. It needs the profiles. */
export function restoreWork() {
  readDrafts();
  const released = (inTab.get("plan") || !state.drafts.length) && releasedWork();
  const { past = [], future = [] } = handedOn ?? {};
  const own = inTab.get("work");
  update(usable(own ?? (released || state.drafts[0].work)));
  if ([...past, ...future].every(fits)) update({ past, future });
  (own ? timeIfEdited : renewPlan)();
  const takeUp = () => inTab.set("handedOn", null);
  takeUp();
  onUpdate(keep);
  addEventListener("pagehide", handOn);
  addEventListener("pageshow", takeUp);
  addEventListener("storage", ({ key }) => key?.includes(PREFIX) && readDrafts());
}
