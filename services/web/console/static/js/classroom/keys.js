// The teacher makes pupils' keys, shows each as a link and a QR code, and revokes them.

import { call, isAbort } from "../core/api.js";
import { h } from "../core/dom.js";
import { t, timeText } from "../core/language.js";
import { problem } from "../core/notices.js";
import { notify } from "../core/notices.js";
import { state, update } from "../core/state.js";
import { inTab } from "../core/storage.js";
import { field, note } from "../core/widgets.js";
import { act, ask, busyButton, focus, question, troubleAt } from "../library/requests.js";
import { copyable } from "../robots/copyable.js";
import { onForgetKey } from "../session.js";
import { qrCode } from "./qr.js";

const REFRESH_SECONDS = 4;
let request = null;
let timer = null;

// The service shows a key once, so `newKey` outlasts a reload, until the teacher puts it away.
update({ keys: null, keysError: null, keyName: "", newKey: inTab.get("newKey"), bigKey: false });

const nameOf = (key) => key.name || t("keys.unnamed");

function show(newKey) {
  inTab.set("newKey", newKey);
  update({ newKey, bigKey: false });
}

onForgetKey(() => show(null));

/** Goes on while the keys are on the screen, since one may be revoked from elsewhere. */
export async function loadKeys() {
  if (state.service.role !== "teacher") return;
  clearTimeout(timer);
  request?.abort();
  const { signal } = (request = new AbortController());
  const shown = state.newKey;
  try {
    const { keys } = await call("GET", "v1/keys", { signal });
    update({ keys, keysError: null });
    const revoked = shown && !keys.some(({ key_id }) => key_id === shown.key_id);
    if (revoked && shown === state.newKey) show(null);
  } catch (error) {
    if (isAbort(error)) return;
    update({ keysError: error });
  }
  timer = setTimeout(() => document.getElementById("keys") && loadKeys(), REFRESH_SECONDS * 1000);
}

function make() {
  const body = { role: "pupil", name: state.keyName, url: new URL(".", location.href).href };
  act("keys", "make-key", async () => {
    try {
      show(await call("POST", "v1/keys", { body }));
      update({ keyName: "" });
      focus("new-key");
    } finally {
      await loadKeys(); // It may have been made even if no answer came.
    }
  });
}

function revoke(key) {
  act("keys", `revoke-${key.key_id}`, async () => {
    await call("DELETE", `v1/keys/${key.key_id}`).catch((error) => {
      if (error.code !== "not_found") throw error;
    });
    await loadKeys();
    notify("keys.revoked", { name: nameOf(key) });
    focus("keys-title");
  });
}

function newKeyView(key) {
  const big = state.bigKey;
  const putAway = () => {
    show(null);
    focus("key-name");
  };
  return h(
    "div",
    {
      id: "new-key",
      class: big ? "stack big" : "stack",
      tabindex: -1,
      onkeydown: (event) => event.key === "Escape" && update({ bigKey: false }),
    },
    h("h3", null, t("keys.scan", { name: nameOf(key) })),
    key.warnings.map((warning) => note("bad", t(`keys.${warning}`))),
    qrCode(key.qr, t("keys.qr")),
    !big && [copyable("key-link", key.link), h("p", { class: "hint" }, t("keys.once"))],
    h(
      "div",
      { class: "row" },
      busyButton("big-key", t(big ? "keys.smaller" : "keys.larger"), () => update({ bigKey: !big })),
      !big && busyButton("key-done", t("keys.done"), putAway),
    ),
  );
}

function keyForm() {
  const name = h("input", {
    id: "key-name",
    maxlength: 60,
    autocomplete: "off",
    placeholder: t("keys.example"),
    value: state.keyName,
    oninput: ({ target }) => update({ keyName: target.value }),
    onkeydown: (event) => event.key === "Enter" && !event.isComposing && make(),
  });
  return h(
    "div",
    { class: "row key-maker" },
    field(t("keys.name"), name),
    busyButton("make-key", t("keys.make"), make, { class: "primary" }),
  );
}

function keyRow(key) {
  const id = `revoke-${key.key_id}`;
  const name = nameOf(key);
  return h(
    "li",
    { key: key.key_id, class: "stack" },
    h(
      "div",
      { class: "row" },
      h("b", { id: key.key_id }, name),
      h("span", { class: "specifics" }, timeText(key.created_at)),
      busyButton(id, t("keys.revoke"), () => ask(id), {
        class: "quiet",
        "aria-describedby": key.key_id,
      }),
    ),
    question(id, t("keys.revokeAsk", { name }), t("keys.revoke"), () => revoke(key)),
  );
}

export function keysView() {
  const { keys, keysError, newKey, outage } = state;
  return h(
    "section",
    { id: "keys", class: "card" },
    h("h2", { id: "keys-title", tabindex: -1 }, t("keys.title")),
    newKey ? newKeyView(newKey) : [h("p", { class: "hint" }, t("keys.about")), keyForm()],
    troubleAt("keys"),
    keysError && !outage && problem(keysError),
    keys?.length > 0 && h("ul", null, keys.map(keyRow)),
  );
}
