// A list of memories, open or private, in which each can be edited or deleted.

import { h } from "../core/dom.js";
import { t, timeText } from "../core/language.js";
import { state } from "../core/state.js";
import { button, field, note } from "../core/widgets.js";
import { act, ask, focus, question, troubleAt } from "../library/requests.js";
import { draftsOf, remove, saveDraft, setDraft } from "./keeping.js";

const LONGEST = 200;

const languageOf = (text) => (/\p{Script=Han}/u.test(text) ? "zh-CN" : "en");

function editor({ id, isGone }, isPrivate) {
  const close = () => {
    setDraft(id, undefined, isPrivate);
    focus(`edit-${id}`);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    act(id, `save-${id}`, async () => {
      await saveDraft(id, isPrivate);
      focus(`edit-${id}`);
    });
  };
  const words = h("input", {
    id: `words-${id}`,
    maxlength: LONGEST,
    required: true,
    autocomplete: "off",
    spellcheck: isPrivate && "false",
    value: draftsOf(isPrivate)[id],
    oninput: ({ target }) => setDraft(id, target.value, isPrivate),
    onkeydown: (event) => event.key === "Escape" && !event.isComposing && close(),
  });
  const busy = state.busy === `save-${id}`;
  return h(
    "form",
    { class: "stack", onsubmit },
    field(t("memories.words"), words),
    isGone && note("warn", t("memories.gone")),
    h(
      "div",
      { class: "row" },
      !isGone && h("button", { class: "primary", "aria-busy": busy }, t("memories.save")),
      button(t("memories.cancel"), close, { class: "quiet" }),
    ),
  );
}

function reader({ id, text, kind, kept_at }, isPrivate) {
  const about = { class: "quiet", "aria-describedby": `text-${id}` };
  const edit = () => {
    setDraft(id, text, isPrivate);
    focus(`words-${id}`);
  };
  const reallyRemove = () =>
    act(id, `delete-${id}`, async () => {
      await remove(id, isPrivate);
      focus(isPrivate ? "private-title" : "memories-title");
    });
  const facts = [kind && t(`memoryKind.${kind}`), timeText(kept_at)];
  return [
    h("b", { id: `text-${id}`, lang: languageOf(text) }, text),
    h(
      "div",
      { class: "row" },
      h("span", { class: "specifics" }, facts.filter(Boolean).join(" · ")),
      button(t("memories.edit"), edit, { id: `edit-${id}`, ...about }),
      button(t("memories.delete"), () => ask(`delete-${id}`), { id: `delete-${id}`, ...about }),
    ),
    question(`delete-${id}`, t("memories.deleteAsk"), t("memories.delete"), reallyRemove),
  ];
}

export function memoryList(memories, isPrivate) {
  const drafts = draftsOf(isPrivate);
  // What was typed stays, though its memory has been replaced or deleted meanwhile.
  const gone = Object.keys(drafts)
    .filter((id) => !memories.some((one) => one.id === id))
    .map((id) => ({ id, isGone: true }));
  const row = (memory) =>
    h(
      "li",
      { key: memory.id, class: "memory" },
      (memory.id in drafts ? editor : reader)(memory, isPrivate),
      troubleAt(memory.id),
    );
  return h("ul", null, [...gone, ...memories].map(row));
}
