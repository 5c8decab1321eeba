// The list of stories. It is fetched only while the library is on the screen.

import { call, isAbort } from "../core/api.js";
import { onUpdate, state, update } from "../core/state.js";
import { pages } from "../robots/fleet.js";

const REFRESH_SECONDS = 4;
const TYPING_SECONDS = 0.2;
const PAGE = 50;
let wanted = PAGE;
let request = null;
let typing = null;
let shown = false;

// `news` counts what the list does not show yet: a row must not move under a finger on its way to
// Perform, nor change after the teacher has read it.
update({ stories: null, moreStories: false, search: "", origin: "", news: 0, listError: null });

async function fetchStories() {
  request?.abort();
  const { signal } = (request = new AbortController());
  const { search: q, origin } = state;
  const filter = new URLSearchParams({ q, ...(origin && { origin }) });
  const get = (path) => call("GET", `${path}&${filter}`, { signal });
  try {
    const found = await pages(get, "v1/stories", "stories", "after", wanted);
    update({ listError: null });
    return found;
  } catch (error) {
    if (!isAbort(error)) update({ listError: error });
    return null;
  } finally {
    if (!signal.aborted) request = null;
  }
}

export async function reload() {
  const found = await fetchStories();
  if (found) update({ stories: found.items, moreStories: found.more, news: 0 });
}

async function lookForNews() {
  if (!state.stories || state.listError) return reload();
  const found = await fetchStories();
  if (!found) return undefined;
  const latest = new Map(found.items.map((one) => [one.story_id, one]));
  const versions = new Map(state.stories.map((one) => [one.story_id, one.version]));
  const isKnown = (one) => versions.get(one?.story_id) === one?.version && one;
  const gone = found.more ? [] : state.stories.filter((one) => !latest.has(one.story_id));
  return update({
    stories: state.stories.map((one) => isKnown(latest.get(one.story_id)) || one),
    news: found.items.filter((one) => !isKnown(one)).length + gone.length,
  });
}

export function filterBy(changes) {
  wanted = PAGE;
  typing = null;
  update(changes);
  reload();
}

export function searchFor(search) {
  update({ search });
  clearTimeout(typing);
  typing = setTimeout(filterBy, TYPING_SECONDS * 1000, {});
}

export function showMoreStories() {
  wanted += PAGE;
  reload();
}

export function watchLibrary(onShow) {
  onUpdate(() => {
    const before = shown;
    shown = state.phase === "ready" && state.hash === "#library";
    if (!shown || before) return;
    update({ stories: null, trouble: null, asking: null });
    reload();
    onShow();
  });
  update({});
  const isQuiet = () => shown && !document.hidden && !request && !typing;
  setInterval(() => isQuiet() && lookForNews(), REFRESH_SECONDS * 1000);
}
