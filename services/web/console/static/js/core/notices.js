// Problems in words, and the short-lived notice at the foot of the page.

import { isAbort } from "./api.js";
import { h } from "./dom.js";
import { WORDS, t } from "./language.js";
import { worded } from "./messages.js";
import { state, update } from "./state.js";
import { button, iconButton } from "./widgets.js";

// The service's own message for these adds nothing to our wording.
const SELF_EXPLAINED = new Set(["api_key_required", "robot_stopped", "stale_stop"]);
const NOTICE_SECONDS = 7;
let timer;

/** A fault in what the user gave us, worded when it is shown. `refusal` is the service's, if it found it. */
export class InputError extends Error {
  constructor(code, values = {}, refusal = {}) {
    super(refusal.message);
    this.code = code;
    this.values = values;
    this.details = refusal.details;
  }
}

const wordedError = ({ message, details }) => worded(message, details?.message_code, details?.params);

export function problem(error, ...extra) {
  const key = `error.${error.code}`;
  const specifics = !SELF_EXPLAINED.has(error.code) && error.message;
  return h(
    "div",
    { class: "note bad", role: "alert" },
    h(
      "div",
      null,
      h("strong", null, t(WORDS.has(key) ? key : "error.unknown", error.values)),
      specifics && h("p", { class: "specifics" }, wordedError(error)),
    ),
    extra,
  );
}

export function notify(key, values, undo) {
  clearTimeout(timer);
  update({ notice: { key, values, undo } });
  timer = setTimeout(dismiss, NOTICE_SECONDS * (undo ? 2000 : 1000));
}

export const dismiss = () => update({ notice: null });

/** Runs what a button asked for, and shows its failure until that is dismissed. */
export async function attempt(work) {
  try {
    return await work();
  } catch (error) {
    if (isAbort(error)) return undefined;
    if (!error.code) throw error;
    clearTimeout(timer);
    update({ notice: { error } });
    return undefined;
  }
}

export function noticeView() {
  const { key, values, undo, error } = state.notice ?? {};
  const close = iconButton("close", t("dismiss"), dismiss);
  const takeBack = () => {
    dismiss();
    undo();
  };
  return h(
    "div",
    { class: "notice", role: "status" },
    error && problem(error, close),
    key &&
      h(
        "div",
        { class: "note good" },
        h("div", null, t(key, values)),
        undo && button(t("undo"), takeBack),
        close,
      ),
  );
}
