// Reaching the service: the first contact, the API key, and what shows while it is away.

import { call, hasKey, isPupilKey, setKey, setKeyOfTab, sleep } from "./core/api.js";
import { h } from "./core/dom.js";
import { t } from "./core/language.js";
import { problem } from "./core/notices.js";
import { state, update } from "./core/state.js";
import { inBrowser, inTab } from "./core/storage.js";
import { button, checkbox, field, note } from "./core/widgets.js";

update({ phase: "loading", outage: null, service: null, profiles: [] });

const KEY_IN_LINK = /#key=(pupil_\w*)/;
const otherTabs = new BroadcastChannel("storymotion.forgetKey");
const leaving = [];

/** Has `work` end or erase what was kept under the key, when that is forgotten. */
export const onForgetKey = (work) => leaving.push(work);

const forgottenAt = () => (isPupilKey() ? "pupilKeyForgotten" : "keyForgotten");

/** A pupil's link has the key after its #, which no request carries. It leaves the address at once. */
function takeKeyFromLink() {
  const key = KEY_IN_LINK.exec(location.hash)?.[1];
  if (!key) return false;
  history.replaceState(null, "", `${location.pathname}#studio`);
  // A teacher who tries the link keeps their own key in every other tab.
  const remembered = inBrowser.get("key");
  if (remembered && !isPupilKey(remembered)) setKeyOfTab(key);
  else setKey(key, true);
  return true;
}

takeKeyFromLink();
// This tab was closed, asleep or on another page when the key was forgotten.
if (inTab.get("key") && (inTab.get("keySince") ?? 0) < (inBrowser.get(forgottenAt()) ?? 0)) dropKey();
addEventListener("hashchange", () => takeKeyFromLink() && connect());

let connected;
export const firstContact = new Promise((resolve) => (connected = resolve));

export async function connect() {
  for (;;) {
    try {
      const service = await call("GET", "v1/service");
      const { profiles, default: usual } = await call("GET", "v1/profiles");
      const profileName = state.profileName ?? usual;
      update({ phase: "ready", outage: null, keyRefused: false, service, profiles, profileName });
      update({ defaultProfile: usual });
      return connected();
    } catch (error) {
      if (error.code === "api_key_required") return update({ outage: null, keyRefused: hasKey() });
      update({ outage: error });
      await sleep(2);
    }
  }
}

function submitKey(event) {
  event.preventDefault();
  const form = new FormData(event.target);
  const typed = form.get("key").normalize("NFKC").trim();
  const key = KEY_IN_LINK.exec(typed)?.[1] ?? typed;
  // Anything else cannot be put in a header.
  if (!/^[ -~]+$/.test(key)) return update({ keyRefused: true });
  setKey(key, form.has("remember"));
  update({ keyRefused: false });
  return connect();
}

export function keyView() {
  const input = { name: "key", type: "password", required: true, autofocus: true };
  const revoked = state.keyRefused && isPupilKey();
  const hints = ["key.where", "key.forPupils"].map((key) => h("p", { class: "hint" }, t(key)));
  return h(
    "form",
    { class: "card key-form", onsubmit: submitKey },
    h("h2", null, t(revoked ? "key.pupilTitle" : "key.title")),
    revoked ? note("warn", t("key.pupilRefused")) : hints,
    field(t("key.label"), h("input", { ...input, autocomplete: "off" })),
    state.keyRefused && !revoked && problem({ code: "api_key_required" }),
    checkbox(t("key.remember"), { name: "remember" }),
    h("button", { class: "primary" }, t("key.submit")),
  );
}

export function outageView() {
  const { outage } = state;
  if (!outage) return null;
  const shown = outage.code === "offline" ? note("warn", t("outage")) : problem(outage);
  return h("div", { id: "outage" }, shown);
}

/** The page starts anew, so that whoever comes next finds nothing that was read with the key. */
async function dropKey() {
  setKeyOfTab(null);
  update({ phase: "loading" });
  await sleep(0); // When the page is loading, the other modules have yet to add their work.
  await Promise.all(leaving.map((work) => work()));
  location.reload();
}

otherTabs.onmessage = ({ data: wasPupils }) => hasKey() && wasPupils === isPupilKey() && dropKey();

export function forgetKeyButton() {
  const forget = () => {
    inBrowser.set(forgottenAt(), Date.now());
    otherTabs.postMessage(isPupilKey());
    if (isPupilKey(inBrowser.get("key")) === isPupilKey()) inBrowser.set("key", null);
    dropKey();
  };
  return hasKey() && state.phase === "ready" && button(t("key.forget"), forget, { class: "link" });
}
