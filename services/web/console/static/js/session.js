// Reaching the service: the first contact, the API key, and what shows while it is away.

import { call, hasKey, setKey, sleep } from "./core/api.js";
import { h } from "./core/dom.js";
import { t } from "./core/language.js";
import { problem } from "./core/notices.js";
import { state, update } from "./core/state.js";
import { button, checkbox, field, note } from "./core/widgets.js";

update({ phase: "loading", outage: null, service: null, profiles: [] });

let connected;
export const firstContact = new Promise((resolve) => (connected = resolve));

export async function connect() {
  for (;;) {
    try {
      const service = await call("GET", "v1/service");
      const { profiles, default: usual } = await call("GET", "v1/profiles");
      const profileName = state.profileName ?? usual;
      update({ phase: "ready", outage: null, keyRefused: false, service, profiles, profileName });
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
  const key = form.get("key").normalize("NFKC").trim();
  // Anything else cannot be put in a header.
  if (!/^[ -~]+$/.test(key)) return update({ keyRefused: true });
  setKey(key, form.has("remember"));
  update({ keyRefused: false });
  return connect();
}

export function keyView() {
  const input = { name: "key", type: "password", required: true, autofocus: true };
  return h(
    "form",
    { class: "card key-form", onsubmit: submitKey },
    h("h2", null, t("key.title")),
    h("p", { class: "hint" }, t("key.where")),
    field(t("key.label"), h("input", { ...input, autocomplete: "off" })),
    state.keyRefused && problem({ code: "api_key_required" }),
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

export function forgetKeyButton() {
  const forget = () => {
    setKey(null, false);
    update({ phase: "key", keyRefused: false });
  };
  return hasKey() && state.phase === "ready" && button(t("key.forget"), forget, { class: "link" });
}
