// What the library's and the classroom's buttons share: acting once, asking first, and failing.

import { call, randomHex } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { problem } from "../core/notices.js";
import { afterRender, state, update } from "../core/state.js";
import { button, note } from "../core/widgets.js";

const TIMEOUT_SECONDS = 40;
// Requests that got no answer. Sending one again reuses its key, so that it is done once.
const unanswered = new Map();

// `busy` names the button whose request is under way, and `trouble` is { place, error }.
update({ busy: null, trouble: null, asking: null });

export const storyPath = (id, rest = "") => `v1/stories/${encodeURIComponent(id)}${rest}`;

export async function postOnce(path, body) {
  const what = JSON.stringify([path, body]);
  const key = unanswered.get(what) ?? randomHex(16);
  unanswered.set(what, key);
  const headers = { "Idempotency-Key": key };
  const reply = await call("POST", path, { body, headers, timeout: TIMEOUT_SECONDS });
  unanswered.delete(what);
  return reply;
}

/** Does one piece of work at a time. Its failure shows at `place`, until the next begins. */
export async function act(place, name, work) {
  if (state.busy) return;
  update({ busy: name, trouble: null, asking: null });
  try {
    await work();
  } catch (error) {
    if (!error.code) throw error;
    update({ trouble: { place, error } });
  } finally {
    update({ busy: null });
  }
}

export const troubleAt = (place) => state.trouble?.place === place && problem(state.trouble.error);

export const focus = (id) => afterRender(() => document.getElementById(id)?.focus());

/** A button that shows when its own request is under way. */
export const busyButton = (id, label, work, props) => button(label, work, { id, "aria-busy": state.busy === id, ...props });

export function ask(id) {
  update({ asking: id });
  focus(`${id}-no`);
}

/** Shows after ask(id). It is in the page, since a dialog would put Stop out of reach. */
export function question(id, text, yes, work) {
  if (state.asking !== id) return null;
  const answer = (then) => () => {
    update({ asking: null });
    focus(id);
    then?.();
  };
  return h(
    "div",
    { role: "alert", onkeydown: (event) => event.key === "Escape" && answer()() },
    note(
      "warn",
      text,
      busyButton(`${id}-yes`, yes, answer(work)),
      busyButton(`${id}-no`, t("keep"), answer()),
    ),
  );
}
