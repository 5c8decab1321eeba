// The button that is held to talk, by a pointer or by a key.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { problem } from "../core/notices.js";
import { state } from "../core/state.js";
import { icon } from "../core/widgets.js";
import { abandon, press, release, whyNoMicrophone } from "./microphone.js";

const KEYS = [" ", "Enter"];

const HANDLERS = {
  onpointerdown(event) {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    press();
  },
  onpointerup: release,
  onpointercancel: abandon,
  oncontextmenu: (event) => event.preventDefault(),
  onkeydown(event) {
    if (event.key === "Escape") abandon();
    if (!KEYS.includes(event.key)) return;
    event.preventDefault();
    if (!event.repeat) press();
  },
  onkeyup(event) {
    if (!KEYS.includes(event.key)) return;
    event.preventDefault();
    release();
  },
  onblur: () => state.microphone === "recording" && abandon(),
  // A screen reader or a switch can only click: once to start, and once to end.
  onclick: ({ detail }) => detail === 0 && (state.microphone ? release() : press()),
};

function status() {
  if (state.microphone) return `talk.${state.microphone}`;
  return state.hearing ? "talk.hearing" : (whyNoMicrophone() ?? "talk.howToHold");
}

export function pushToTalk() {
  const { microphone, microphoneError } = state;
  const props = {
    id: "talk-hold",
    type: "button",
    "aria-pressed": microphone === "recording",
    "aria-disabled": Boolean(whyNoMicrophone()),
    "aria-describedby": "talk-microphone",
    ...HANDLERS,
  };
  return [
    h("button", props, icon("microphone"), t("talk.hold")),
    h("p", { id: "talk-microphone", class: "hint", role: "status" }, t(status())),
    microphoneError && problem(microphoneError),
  ];
}
